#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Stock Xen: pCPUs that are offline, in another pool, held by ACPI, or asleep.
# dom0 has 2 vCPUs here, so that Linux's own ACPI driver knows only half of the pCPUs.
. "${0%/*}/../rig/rig.sh"

all_cleared="0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"

boot vcpus=2 with="xl udev" tpc_only=2
must 'pcpu 1 0; xl cpupool-cpu-remove Pool-0 3; xl cpupool-create name=\"other\" cpus=\"3\"'
affinity=$(dom0 affinity)
must modprobe xen-msrshim watch=0
says "an offline pCPU and one in another pool have their own states" 'states; get $SHIM/status' \
	$'cleared offline cleared unreachable\ndegraded'
is "only the pCPUs within reach are written" "$(writes)" "0:0x19a=0x0 2:0x19a=0x0"
says "a request that misses a pCPU fails" 'put 1 $SHIM/repair' "Input/output error"
says "EPB and speed tell an offline pCPU from one in another pool" \
	'cd $SHIM; put 4 pcpu1/energy_perf_bias; put 4 pcpu3/energy_perf_bias; get pcpu[13]/speed' \
	$'No such device\nNo route to host\n[No such device] [No route to host]'
says "dom0's affinity survives failed pins" affinity "$affinity"
must 'xl cpupool-cpu-remove other 3; xl cpupool-destroy other; xl cpupool-cpu-add Pool-0 3'
says "a pCPU that is back in dom0's pool is reached" 'put 1 $SHIM/repair; states' $'ok\ncleared offline cleared cleared'

writes >/dev/null
must 'start_udev; pcpu 1 1; await has $SHIM/pcpu1/state cleared; udevadm control --exit'
is "udev gets a pCPU cured as it comes online" "$(writes)" "1:0x19a=0x0"
must 'pcpu 1 0; echo 1 >$SHIM/hotplug; pcpu 1 1; rm /run/systemd-udevd; start_udev
	for device in /sys/bus/xen_cpu/devices/*; do echo remove >$device/uevent; done; udevadm settle; udevadm control --exit'
is "when Linux loses an event and drops its devices, only the pCPU that arrived is written" "$(writes)" "1:0x19a=0x0"
says "the core of a pCPU that came online is found" 'awk "\$1 == 1 { print \$6 }" $DEBUG/summary' 1
must 'pcpu 1 0; echo 1 >$SHIM/hotplug; pcpu 1 1'
says "without udev, a pCPU that came online is unknown" states "cleared unknown cleared cleared"
must 'echo 1 >$PARAM/watch; await has $SHIM/pcpu1/state cleared; sleep 2.5; echo 0 >$PARAM/watch'
is "the watch cures a pCPU that came online, and writes no other" "$(writes)" "1:0x19a=0x0"

says "another driver's pin fails a request, and is left alone" "on_vcpu 0 'probe pin 2; put 1 \$SHIM/repair; probe pin -1'" \
	$'0\nInput/output error\n0'
is "during another driver's pin nothing is written" "$(writes)" ""
says "a request that fails leaves what was known" states "cleared cleared cleared cleared"
must 'n=$(get $SHIM/repairs); echo 1 >$PARAM/watch; await has $SHIM/repairs $((n + 4)); echo 0 >$PARAM/watch'
is "the watch finishes a request that failed" "$(writes)" "$all_cleared"

must "rmmod xen-msrshim; on_vcpu 0 'probe pin 2; modprobe xen-msrshim watch=0; probe pin -1'"
says "a load during another driver's pin leaves the states unknown, and 0x19a unreadable" 'states; probe safe 0x19a' \
	$'unknown unknown unknown unknown\nfault'
must 'echo 1 >$PARAM/watch; await has $SHIM/status unverified; echo 0 >$PARAM/watch'
is "the watch finishes a repair that met EBUSY" "$(writes)" "$all_cleared"
says "once the watch has cleared each pCPU, 0x19a reads as 0" 'probe safe 0x19a' 0x0
must "rmmod xen-msrshim; on_vcpu 0 'probe pin 2; modprobe xen-msrshim watch=0 repair=N epb=8; probe pin -1'"
says "the stub does not follow an energy bias that is still due" 'probe safe 0x1b0' 0x6
must 'echo 1 >$PARAM/watch; sleep 2.5; echo 0 >$PARAM/watch; get $SHIM/status'
is "the watch finishes an EPB write that met EBUSY" "$(writes)" "0:0x1b0=0x8 1:0x1b0=0x8 2:0x1b0=0x8 3:0x1b0=0x8"
says "the stub follows the energy bias that the watch has set" 'probe safe 0x1b0' 0x8
must "on_vcpu 0 'probe pin 2; put 1 \$SHIM/repair; probe pin -1'"
says_like "a failed request under repair=N is not put down to repair=N" last_log 'status degraded \(dom0 can switch throttling off, but cannot read the setting back'
must 'echo Y >$PARAM/repair'

expect_message 'xen-msrshim: (energy_perf_bias|repair) takes'
says "EPB takes numbers and words as people type them, and nothing else" 'cd $SHIM
	for text in "Performance" "balance_performance " " NORMAL\r\n"; do put "$text" energy_perf_bias; done
	put "15\n" pcpu2/energy_perf_bias; put 16 energy_perf_bias; put fast pcpu0/energy_perf_bias' \
	$'ok\nok\nok\nok\nInvalid argument\nInvalid argument'
is "EPB reaches each pCPU" "$(registers 0x1b0)" "0x6 0x6 0xf 0x6"
says "the repair file takes Y and CRLF, but not 0 or 10" 'for text in Y "1\r\n" 0 10; do put $text $SHIM/repair; done' \
	$'ok\nok\nInvalid argument\nInvalid argument'

poke "$THROTTLED"
set_tpc 0xd
says "_TPC holds a pCPU, even one that dom0 has no vCPU for, but only beside _PTC and _TSS" \
	'put 1 $SHIM/repair; states; get $SHIM/status' $'ok\nheld cleared cleared held\ndegraded'
says "beside a held pCPU 0x19a does not read as 0" 'probe safe 0x19a' fault
is "a held pCPU stays throttled" "$(registers 0x19a)" "0x10 0x0 0x0 0x10"
set_tpc 0xff
says "a user's read of the states runs no firmware code, which would now log errors" \
	'forget_log; as_user "states; get \$SHIM/status"; dmesg' $'held cleared cleared held\ndegraded'
set_tpc 0x9
must 'echo Y >$PARAM/ignore_tpc'
is "switching ignore_tpc on repairs held pCPUs at once" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
must 'echo N >$PARAM/ignore_tpc'

poke "$THROTTLED"
set_tpc 0xfe
must 'echo 1 >$SHIM/repair'
is "as in Linux, _TPC beside an invalid _TSS holds nothing" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
poke "$THROTTLED"
set_tpc 0xff
expect_message 'ACPI (BIOS )?Error.*(NONE|_TPC)'
must 'echo 1 >$SHIM/repair'
is "as in Linux, a _TPC that fails holds nothing" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
set_tpc 0

suspend_and_wake
is "after S3 firmware's throttling is undone again" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
is "after S3 the energy bias is put back" "$(registers 0x1b0)" "0x6 0x6 0xf 0x6"
says "after S3 the stubs answer as before" 'probe safe 0x19a; probe safe 0x1b0' $'0x0\n0x6'
says_like "the repair after S3 is logged" 'states; last_log' '^cleared cleared cleared cleared.resume: pCPUs: 4 cleared'
writes >/dev/null
suspend_and_wake
is "a second S3 is followed by a repair too" "$(writes | grep -o '0x19a=0x0' | wc -l)" 4

done_testing
