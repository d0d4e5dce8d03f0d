#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A Xen with graft-xen --cure needs no module. With the hypercall and the module too, all still works.
. "${0%/*}/../rig/rig.sh"

xen_said() { tr -d '\r' <"$RUN/console" | sed -n 's/^(XEN) Clock modulation: //p'; }
await_lines() { must "await sh -c '[ \$(xl dmesg | grep -c Clock.modulation) = $1 ]'"; }
all_written="0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"

# make stress and make bench boot the cure alone. Here one Xen serves, with its hypercall switched off.
xen=${XEN_WITH_CURE:-both}

boot xen="$xen" smp=4,threads=2 xen_args="smt=0 msr-op=off" with=xl
expect_message '\(XEN\) Clock modulation'
is "under smt=0 Xen cures every thread, the parked ones too" "$(writes), $(dom0 xl info nr_cpus)" "$all_written, 2"
is "Xen logs one line for the boot" "$(xen_said)" "cleared on CPUs {0-3}"
says "dom0's read of the register still faults" 'probe safe 0x19a' fault
suspend_and_wake
await_lines 2
is "after S3 Xen cures every thread again, and logs one line" "$(writes), $(xen_said | tail -n +2)" \
	"$all_written, cleared on CPUs {0-3}"
says "the check has no word about parked threads that Xen has cured" \
	'modprobe xen-msrshim; xen-msrshim-check --plugin | sed "1s/\. .*//; 2q"' \
	$'OK: All 2 online pCPUs had clock modulation switched off\nNext: Nothing to do.'
must rmmod xen-msrshim

writes >/dev/null
poke 1:0x19a=0x10 3:0x19a=0x18
must 'notified xen-hptool smt-enable'
await_lines 3
is "at a hotplug Xen clears the reserved level, and leaves a chosen one" "$(writes), $(registers 0x19a)" \
	"1:0x19a=0x0, 0x0 0x0 0x0 0x18"
is "Xen logs the level that it leaves, in the same line" "$(xen_said | tail -n +3)" \
	"cleared on CPUs {1} left on CPUs {3} at {8}/16"

boot xen=both icount=yes cpu=hybrid dom0=pvh smp=2 vcpus=1
is "Xen cures the host of a PVH dom0" "$(registers 0x19a)" "0x0 0x0"
poke 1:0x19a=0x10
says "with both patches the module repairs what comes back" 'modprobe xen-msrshim; states' "ok repaired"

boot xen="$xen" icount=yes smp=1 xen_args=clock-modulation=keep
is "with clock-modulation=keep Xen leaves the register alone" "$(reads 0x19a) reads, $(writes)$(xen_said)$(registers 0x19a)" "0 reads, 0x10"

boot xen="$xen" icount=yes smp=1 cpu=amd
is "on a CPU without the register Xen touches nothing" "$(reads 0x19a) reads, $(writes)$(xen_said)" "0 reads, "

done_testing
