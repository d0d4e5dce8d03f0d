#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# CONFIG_XEN_MSRSHIM=y. KERNEL names another kernel to try.
. "${0%/*}/../rig/rig.sh"

kernel=${KERNEL:-6.12+y}
cured="0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"
before_init='dmesg | sed "/Run .init as init/q" | sed -n "s/.*xen-msrshim: //p"'

boot linux="$kernel" linux_args=xen_msrshim.rules=0x1a2=stub:5,0x606=stub:7
is "stock Xen: 4 of 4 are cured" "$(writes)" "$cured"
says_like "before init" "$before_init" '^hook paravirt, 4 rules: pCPUs: 4 cleared'
says_like "ACPI's reads got the stub" 'grep reads: $DEBUG/summary' ' [1-9][0-9]* stubbed'
says "the command line's rules work, in any context" \
	'for c in safe unsafe irqoff nmi; do probe $c 0x606; done | xargs; probe safe 0x1b0' $'0x7 0x7 0x7 0x7\n0x6'
is "the whole boot had no fault on a default rule's MSR" "$(traps 0x19a) $(traps 0x1b0) $(traps 0x1a2)" "0 0 0"
says "a raw read still faults, and is audited without ftrace" \
	'echo >$DEBUG/faults; probe raw 0x19a; probe safe 0x34; grep ^0x $DEBUG/faults | cut -c1-10,58- | xargs' \
	$'fault\nfault\n0x34 probe_safe [rig_probe] 0x19a probe_raw [rig_probe]'

boot linux="$kernel" xen=patched power_on="$THROTTLED all:0x1b0=9" linux_args=xen_msrshim.rules=0x1b0=stub:1,efer=stub:0
is "patched Xen: 4 of 4 are cured" "$(writes)" "$cured"
says_like "a bad rule is logged" "$before_init" \
	'^rules unchanged: "efer=stub:0": protected.*hook paravirt, 2 rules: pCPUs: 4 repaired'
says "and leaves the defaults" 'probe safe 0x1b0; cat /sys/class/hwmon/*/name' $'0x9\ncoretemp'

boot linux="$kernel" xen=patched cpu=hybrid dom0=pvh power_on="$THROTTLED all:0x1b0=9" linux_args=xen_msrshim.rules=epb=forward
says "a PVH dom0 is cured, and its reads forwarded" 'states; get $SHIM/hook; probe unsafe 0x1b0' \
	$'repaired repaired repaired repaired\nparavirt\n0x9'
is "without a fault" "$(traps 0x1b0)" 0

boot linux="$kernel" xen=none smp=1 power_on="$THROTTLED all:0x1b0=9" linux_args=xen_msrshim.rules=0x1b0=stub:1
says "on bare metal it does nothing" 'probe safe 0x1a2; ls /sys/hypervisor; dmesg | grep -c xen-msrshim' $'0x641400\n0'
is "and reads reach the CPU" "$(dom0 probe safe 0x1b0)" "$(registers 0x1b0)"

done_testing
