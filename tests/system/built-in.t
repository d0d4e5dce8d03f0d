#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# CONFIG_XEN_MSRSHIM=y. KERNEL names another kernel to try.
. "${0%/*}/requests.sh"

kernel=${KERNEL:-6.12+y}
cured="0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"
before_init='dmesg | sed "/Run .init as init/q" | sed -n "s/.*xen-msrshim: //p"'

boot linux="$kernel" linux_args=xen_msrshim.rules=0x1a2=stub:5,0x606=stub:7,0x639=fail,0xce=stub:0
is "built in, on stock Xen, 4 of 4 are cured" "$(writes)" "$cured"
says_like "built in, the cure comes before init, and a rule that cannot apply is only logged" "$before_init" \
	'^rule 0xce=stub:0 dropped: reads of this MSR do not fault.*hook paravirt, 5 rules: pCPUs: 4 cleared'
says_like "built in, ACPI's reads get the stub" 'grep reads: $DEBUG/summary' ' [1-9][0-9]* stubbed'
says "built in, the command line's rules work in any context" \
	'for c in safe unsafe irqoff nmi; do probe $c 0x606; done | xargs; probe safe 0x1b0' $'0x7 0x7 0x7 0x7\n0x6'
is "built in, the whole boot has no fault on an MSR that has a stub" "$(traps 0x19a) $(traps 0x1b0) $(traps 0x1a2)" "0 0 0"
trapped=$(traps 0x639)
is "built in, a fail rule fails without entering Xen" "$(dom0 probe safe 0x639) $(traps 0x639)" "fault $trapped"
says "built in, raw reads and reads through another CPU are audited without ftrace" \
	'echo >$DEBUG/faults; probe raw 0x19a; taskset 1 sh -c ". /etc/functions; probe read_on 0x34 1"
	awk "/^0x/ { print \$1, \$5 }" $DEBUG/faults | xargs' $'fault\nfault\n0x34 probe_read_on 0x19a probe_raw'
answers_in_caller "built in" dom0

boot vcpus=1 linux="$kernel" xen=patched power_on="$THROTTLED all:0x1b0=9" \
	linux_args="xen_msrshim.rules=0x1b0=stub:1,efer=stub:0 xen_msrshim.watch=soon xen_msrshim.epb=power xen_msrshim.enforce = Y"
says "built in, a switch with no value is N" 'get $PARAM/enforce' N
is "built in, on patched Xen, 4 of 4 are cured and get the command line's energy bias" \
	"$(registers 0x19a), $(registers 0x1b0)" "0x0 0x0 0x0 0x0, 0xf 0xf 0xf 0xf"
says_like "built in, bad parameters are logged and don't stop the cure" "$before_init" \
	'^rules unchanged: "efer=stub:0": protected.*watch unchanged: .*hook paravirt, 2 rules: pCPUs: 4 repaired'
says "built in, a bad rule leaves the defaults, and there are temperatures" 'probe safe 0x1b0; cat /sys/class/hwmon/*/name' $'0xf\ncoretemp'

boot icount=yes vcpus=2 linux="$kernel" xen=patched cpu=hybrid dom0=pvh power_on="$THROTTLED all:0x1b0=9" linux_args=xen_msrshim.rules=epb=forward
says "built in, a PVH dom0 is cured, and its reads are forwarded" 'states; get $SHIM/hook; probe unsafe 0x1b0' \
	$'repaired repaired repaired repaired\nparavirt\n0x9'
is "built in, a PVH dom0's forwarded read does not fault" "$(traps 0x1b0)" 0
trapped=$(traps 0x611)
like "built in, a storm ends in a PVH dom0 on AMD" "$(dom0 poll-msr 0 5000 0 0x611) $(($(traps 0x611) - trapped))" \
	'^5000 reads failed 2[0-4][0-9]$'
answers_in_caller "built in, PVH" dom0

boot linux="$kernel" xen=none smp=1 power_on="$THROTTLED all:0x1b0=9" linux_args=xen_msrshim.rules=0x1b0=stub:1
says "built in, on bare metal, the driver does nothing" 'probe safe 0x1a2; ls /sys/hypervisor; dmesg | grep -c xen-msrshim' $'0x641400\n0'
is "built in, on bare metal, reads reach the CPU" "$(dom0 probe safe 0x1b0)" "$(registers 0x1b0)"

done_testing
