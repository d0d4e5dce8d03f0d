#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The original bug and its cure: stock Xen with its default dom0, and 4 throttled pCPUs.
. "${0%/*}/../rig/rig.sh"

cleared="0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"

boot icount=yes with=xl linux="${KERNEL:-6.1}"
affinity=$(dom0 affinity)
holds "ACPI's reads of 0x19a faulted during the boot" "$(traps 0x19a) > 0"
says "without the module, reads of 0x19a and 0x1b0 fault" 'probe safe 0x19a; probe safe 0x1b0' $'fault\nfault'
is "without the module, dom0 cures no pCPU" "$(registers 0x19a) $(writes)" "0x10 0x10 0x10 0x10 "
before=$(work)

must modprobe xen-msrshim repair=N
trapped=$(traps 0x19a)
says "with repair=N no stub hides the throttling" 'probe safe 0x19a; probe safe 0x1b0; get $SHIM/rules' \
	$'fault\n0x6\n0x19a=fail,0x1b0=forward:6'
is "the read that fails does not enter Xen" "$(traps 0x19a)" "$trapped"
is "with repair=N a load writes nothing, and does not pause dom0" "$(writes) $(dom0 pauses)" " 0"
stubbed=$(work)
says "with repair=N the states claim no cure" 'states; cd $SHIM; get status repairs' $'unknown unknown unknown unknown\ndegraded 0'
says "until root asks for an energy bias, there is none to show" 'get $SHIM/energy_perf_bias' "[No data available]"
must 'echo Y >$PARAM/repair'
is "switching repair on repairs at once" "$(writes)" "$cleared"
is "once each pCPU is cleared, 0x19a reads as 0 without entering Xen" "$(dom0 probe safe 0x19a) $(traps 0x19a)" "0x0 $trapped"
poke "$THROTTLED"

must 'rmmod xen-msrshim; modprobe xen-msrshim repair=N epb=Balance_Performance'
is "epb= sets every pCPU at load, even with repair=N" "$(writes)" "0:0x1b0=0x4 1:0x1b0=0x4 2:0x1b0=0x4 3:0x1b0=0x4"
says "root can see that energy bias, and dom0's stub gives it" 'get $SHIM/energy_perf_bias $PARAM/epb; probe safe 0x1b0' $'4 4\n0x4'
says "the stub follows a later energy bias for all pCPUs, and not one for a single pCPU" \
	'echo power >$SHIM/energy_perf_bias; echo 1 >$SHIM/pcpu2/energy_perf_bias; probe safe 0x1b0; get $SHIM/rules
	awk "/^[0-9] / { print \$NF }" $DEBUG/summary | xargs' $'0xf\n0x19a=fail,0x1b0=forward:0xf\n15 15 1 15'
writes >/dev/null

must 'rmmod xen-msrshim; modprobe xen-msrshim'
is "a load writes 0 once to each pCPU" "$(writes)" "$cleared"
holds "those writes pause dom0" "$(dom0 pauses) >= 4"
cured=$(work)
faster "each pCPU does more work after the load" "$before" "$cured"
faster "each pCPU does more work than with the stub alone" "$stubbed" "$cured"
says "sysfs says that the repair could not be read back" 'states; cd $SHIM; get hook hypercall status repairs' \
	$'cleared cleared cleared cleared\nftrace 0 unverified 4'
says_like "the last log line says that the repair could not be read back" last_log '^hook ftrace, 2 rules: pCPUs: 4 cleared; status unverified'
says_like "the summary has the rules and the states" 'cat $DEBUG/summary' \
	'rules: +0x19a=forward:0,0x1b0=forward:6.*temperatures: none: .*3 +cleared'
says "dom0's affinity is the same after a repair" affinity "$affinity"
says "a register that can't be read gives an error in sysfs, not a stub" 'cd $SHIM/pcpu1; get clock_modulation energy_perf_bias' \
	"[Operation not supported] [Operation not supported]"
says "stock Xen gets no temperature device" 'ls /sys/class/hwmon' ""
says "a rescan that finds nothing new logs nothing" 'forget_log; put Y $SHIM/rescan; driver_log' ok
is "a rescan that finds nothing new writes nothing" "$(writes)" ""

done_testing
