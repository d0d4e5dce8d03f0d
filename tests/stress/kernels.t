#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The other kernel versions and configurations: each builds without a warning, and boots.
. "${0%/*}/../system/requests.sh"

for kernel in 6.1+y+framepointer 7.3+y; do
	kernel_dir $kernel >/dev/null
	KERNEL=$kernel passes "Linux $kernel" system/built-in.t
done

kernel_dir 7.3+m >/dev/null
KERNEL=7.3+m passes "Linux 7.3" system/log-limits.t

boot linux=7.3+m xen=patched power_on="$THROTTLED all:0x1b0=9"
says "Linux 7.3 takes the module" 'modprobe xen-msrshim rules=0x606=stub:0x1122334455667788; get $SHIM/hook; states' \
	$'ftrace\nrepaired repaired repaired repaired'
says "on Linux 7.3 the module answers, audits and unloads" 'for c in safe unsafe nmi; do probe $c 0x606; done; probe safe 0x1b0; probe safe 0x34
	grep -c probe_safe $DEBUG/faults; rmmod xen-msrshim; probe safe 0x606' \
	"$(printf '%s\n' 0x1122334455667788{,,} 0x9 fault 1 fault)"
must modprobe xen-msrshim
answers_in_caller "Linux 7.3" dom0
boot linux=7.3+m icount=yes smp=2 cpu=hybrid dom0=pvh
must modprobe xen-msrshim
answers_in_caller "Linux 7.3, PVH" dom0

kernel_dir 6.12+y >/dev/null
boot linux=6.12+n
says "=n leaves the kernel as it was" 'probe safe 0x19a; grep -c msrshim /proc/kallsyms' $'fault\n0'

boot linux=6.12+m+noftrace xen=patched
says "=m without ftrace has no hook" 'modprobe xen-msrshim; get $SHIM/hook; probe safe 0x19a' $'none\nfault'
says "=m without ftrace still repairs, and has hwmon" 'states; cat /sys/class/hwmon/*/name' $'repaired repaired repaired repaired\ncoretemp'

boot linux=6.12+y+clang+lean vcpus=1
says "built by clang, with no SMP, debugfs or hwmon, it cures and answers" 'states; probe safe 0x1b0' $'cleared cleared cleared cleared\n0x6'

boot guests=6.12+y+nodom0+tiny+noaudit
start_guest g pv 6.12+y+nodom0+tiny+noaudit
is "a guest with no dom0 support or ACPI reads the stub" "$(guest g 'get $SHIM/hook; probe unsafe 0x1b0' | xargs)" "paravirt 0x6"

boot cpu=amd guests=6.12+y+nodom0+nopv
start_guest g pvh 6.12+y+nodom0+nopv xen_msrshim.rules=epb=stub:6 "vcpus = 2"
is "a guest with no PV answers after the fault" "$(guest g 'get $SHIM/hook; probe unsafe 0x1b0' | xargs)" "fixup 0x6"
answers_in_caller "a guest with no PV" guest g

done_testing
