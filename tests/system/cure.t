#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The original bug and its cure: stock Xen, an unpinned dom0 of 2 vCPUs, 4 throttled pCPUs.
. "${0%/*}/../rig/rig.sh"

boot icount=yes with=xl
affinity=$(dom0 affinity)
holds "ACPI's reads of 0x19a faulted during the boot" "$(traps 0x19a) > 0"
says "without the module both reads fault" 'probe safe 0x19a; probe safe 0x1b0' $'fault\nfault'
is "and dom0 has cured nothing" "$(registers 0x19a) $(writes)" "0x10 0x10 0x10 0x10 "
before=$(work)

must modprobe xen-msrshim repair=N
trapped=$(traps 0x19a)
says "with repair=N the stub answers" 'probe safe 0x19a; probe safe 0x1b0' $'0x0\n0x6'
is "and nothing faults" "$(traps 0x19a)" "$trapped"
is "but nothing is written" "$(writes)" ""
stubbed=$(work)
says "and the states don't claim so" 'states; cd $SHIM; get status repairs' $'unknown unknown unknown unknown\ndegraded 0'
must rmmod xen-msrshim

must modprobe xen-msrshim
is "loading writes 0 once to each pCPU" "$(writes)" "0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"
cured=$(work)
faster "and each does more work" "$before" "$cured"
faster "than with the stub alone, too" "$stubbed" "$cured"
says "sysfs says it was blind" 'states; cd $SHIM; get hook hypercall status repairs' \
	$'cleared cleared cleared cleared\nftrace 0 unverified 4'
says_like "so does one log line" last_log '^hook ftrace, 2 rules: pCPUs: 4 cleared; status unverified'
says_like "and the summary" 'cat $DEBUG/summary' \
	'rules: +0x19a=forward:0,0x1b0=forward:6.*temperatures: none: .*3 +cleared'
says "dom0's affinity is as before" affinity "$affinity"
says "what can't be read is an error, not a stub" 'cd $SHIM/pcpu1; get clock_modulation energy_perf_bias' \
	"[Operation not supported] [Operation not supported]"
says "there is no temperature device" 'ls /sys/class/hwmon' ""

done_testing
