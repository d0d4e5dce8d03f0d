#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A PVH dom0, as a module: it needs the hypercall, and answers after the fault.
. "${0%/*}/../rig/rig.sh"

# Under icount a second vCPU, even an idle one, takes up to a sixth of the time from a measured loop.
boot icount=yes vcpus=1 cpu=hybrid dom0=pvh xen=patched linux=6.12 power_on="$THROTTLED all:0x1b0=9"
before=$(work)
must modprobe xen-msrshim rules=0x1b0=forward,0x606=stub:0x1122334455667788
is "with the hypercall a PVH dom0 cures 4 of 4" "$(writes)" "0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"
faster "each pCPU does more work after a PVH dom0's repair" "$before" "$(work)"
says "a PVH dom0 says that it repaired them, and hooks by fixup" 'states; cd $SHIM; get status hook' $'repaired repaired repaired repaired\nok fixup'
says "a PVH dom0's ruled reads are answered in any context" 'for c in safe unsafe irqoff nmi; do probe $c 0x1b0; done | xargs; probe unsafe 0x606' \
	$'0x9 0x9 0x9 0x9\n0x1122334455667788'
says "a PVH dom0's unruled reads are refused, and audited" 'echo >$DEBUG/faults; probe safe 0x606; probe safe 0x34; grep ^0x $DEBUG/faults | xargs' \
	$'0x1122334455667788\nfault\n0x34 MSR_SMI_COUNT read 1 probe_safe [rig_probe]'
says "a PVH dom0's rule can be rewritten" 'put 0x606=stub:2 $PARAM/rules; probe safe 0x606' $'ok\n0x2'

boot icount=yes vcpus=1 cpu=hybrid dom0=pvh
must modprobe xen-msrshim
says "on stock Xen a PVH dom0 can't repair, and says so" 'states; get $SHIM/status; put 1 $SHIM/repair' \
	$'unreachable unreachable unreachable unreachable\ndegraded\nInput/output error'
says_like "the log says why a PVH dom0 can't repair" last_log 'a PVH dom0 needs a Xen with XENPF_msr_op'
is "on stock Xen a PVH dom0 writes nothing" "$(writes)" ""

done_testing
