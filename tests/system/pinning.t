#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Stock Xen: a pinned dom0, core scheduling, and parked siblings.
. "${0%/*}/../rig/rig.sh"

boot icount=yes with=xl xen_args="dom0_vcpus_pin dom0=msr-relaxed"
affinity=$(dom0 affinity)
before=$(work)
must modprobe xen-msrshim
is "a pinned dom0 cures 4 of 4" "$(writes)" "0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"
faster "and each does more work" "$before" "$(work)"
says "with true states" states "cleared cleared cleared cleared"
like "dom0 was pinned" "$affinity" '0 / .*1 / '
poke 3:0x19a=0x10
faster "speed is the pCPU's own, outside dom0's affinity too" \
	"$(slowed dom0 'get $SHIM/pcpu3/speed')" "$(slowed dom0 'get $SHIM/pcpu2/speed')"
says "and dom0 is still pinned" affinity "$affinity"
says_like "under msr-relaxed other rules are refused" 'put 0x606=stub:1 $PARAM/rules; last_log' \
	'^Operation not supported.*msr-relaxed'
model_set ahead '"1:10000000000"'
faster "speed is the pCPU's own when the reader's pCPU has a clock that is ahead" \
	"$(slowed dom0 'taskset 2 cat $SHIM/pcpu3/speed')" "$(slowed dom0 'get $SHIM/pcpu2/speed')"

boot icount=yes xen=4.20 smp=4,cores=2,threads=2 xen_args=sched-gran=core
must modprobe xen-msrshim
says "core scheduling puts second threads out of reach" 'states; get $SHIM/status' \
	$'cleared unreachable cleared unreachable\ndegraded'
is "as the CPUs confirm" "$(registers 0x19a)" "0x0 0x10 0x0 0x10"

boot smp=4,cores=2,threads=2 xen_args=smt=0
must modprobe xen-msrshim
says_like "parked siblings are mentioned" 'states; last_log' '^cleared offline cleared offline.*parked siblings'

done_testing
