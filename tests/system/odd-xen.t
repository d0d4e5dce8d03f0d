#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A Xen whose default scheduler is null, which its command line does not show, and that drops pinned writes.
. "${0%/*}/../rig/rig.sh"

boot xen=odd xen_args=msr-op=off smp=2 with=xl
says "this Xen runs the null scheduler" 'xl info xen_scheduler; xl info xen_commandline | grep -o sched=' null
says_like "under null a load ends, makes no pin, and says why" 'modprobe xen-msrshim; get $SHIM/pinning $SHIM/pcpu1/speed; states; last_log' \
	"^unsafe-scheduler .Operation not supported..unreachable unreachable.*pinning may be unsafe with this Xen scheduler"
says_like "the check names the scheduler" xen-msrshim-check 'scheduler is not known to be safe for pinning dom0'

boot xen=odd xen_args=sched=credit2 smp=2 icount=yes
slow_down
says "where Xen drops a pinned write, the hypercall cures the reserved level" 'modprobe xen-msrshim; get $SHIM/pinning; states' \
	$'allowed\nrepaired repaired'
is "the hypercall's writes reach the CPUs" "$(writes)" "0:0x19a=0x0 1:0x19a=0x0"
near "a timing around the hypercall's write gives the gain" "$(dom0 'get $SHIM/pcpu*/speedup')" "200 200"

done_testing
