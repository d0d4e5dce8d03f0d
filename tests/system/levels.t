#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A load leaves throttling that may be deliberate, or that may be protecting a hot CPU.
. "${0%/*}/../rig/rig.sh"

hot=0x88000001 prochot=0x88020004 cool=0x883c0000

# pCPU 1 has no throttling objects in ACPI.
boot vcpus=1 xen=patched tpc_only=1 power_on="all:0x19a=0x14 0:0x19a=0x10 0:0x19c=$hot 3:0x19c=$prochot"
expect_message 'xen-msrshim: pCPU [13] is throttled'
must modprobe xen-msrshim watch=0
is "a load clears the reserved level, even if hot, and a level that ACPI describes, if cool" "$(registers 0x19a)" "0x0 0x14 0x0 0x14"
says_like "the log says why each of the other two stays" driver_log \
	'pCPU 1 is throttled \(0x19a is 0x14\); someone may have chosen.*pCPU 3 is at a thermal limit or under PROCHOT'
says "dom0 reads the level that stays" 'probe read_at 0x19a 1; states' $'0x14\nrepaired throttled repaired throttled'

poke 3:0x19c=$cool
must 'echo 1 >$PARAM/watch; await has $SHIM/pcpu3/state repaired; echo 0 >$PARAM/watch; echo 1 >$SHIM/hotplug'
is "the watch repairs the pCPU that has cooled, and a hotplug leaves the deliberate level" "$(registers 0x19a)" "0x0 0x14 0x0 0x0"
suspend_and_wake
is "a resume leaves the deliberate level" "$(registers 0x19a | cut -d' ' -f1-3)" "0x0 0x14 0x0"
must 'rmmod xen-msrshim; modprobe xen-msrshim enforce=Y watch=0'
is "with enforce=Y a load clears it" "$(registers 0x19a | cut -d' ' -f2)" 0x0

done_testing
