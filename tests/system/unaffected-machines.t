#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Machines that don't need the module.
. "${0%/*}/../rig/rig.sh"

boot xen=none smp=1
is "on bare metal Linux cures the CPU by itself" "$(writes)" "0:0x19a=0x0 0:0x1b0=0x6"
says_like "without Xen, loading gives ENODEV" 'modprobe xen-msrshim rules=0x34=stub:0' 'No such device$'
says "without Xen, the module logs nothing" 'dmesg | grep "xen.msrshim: " | grep -v taint' ""
says_like "without Xen, the check can't tell" 'xen-msrshim-check; echo $?' \
	'^UNKNOWN: This is not the dom0 of a Xen host..Next: Run this check in dom0..Sample: .*.3$'
is "without Xen, the module writes nothing" "$(writes)" ""

boot cpu=amd smp=2 linux_args="xen_msrshim.enforce = N xen-msrshim.ignore-tpc =off"
must modprobe xen-msrshim
says "a switch with no value on the kernel's command line is N" 'get $PARAM/enforce $PARAM/ignore_tpc' "N N"
says "AMD has no default rules" 'probe safe 0x19a; probe safe 0x1b0' $'fault\nfault'
says "AMD has nothing to repair, and no energy bias" 'put 1 $SHIM/repair; put 4 $SHIM/energy_perf_bias; states; get $SHIM/status' \
	$'ok\nOperation not supported\nok ok\nok'
says "AMD has no files that count throttling" 'ls $SHIM/pcpu0 | grep -x "state\|throttled_count\|speedup"' state
says "on AMD the module never pauses dom0" pauses 0
is "on AMD the module writes nothing" "$(writes)" ""

done_testing
