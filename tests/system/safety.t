#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Pins do the host no harm, under sched=credit, where a refused offlining would crash Xen; and pin=N.
. "${0%/*}/../rig/rig.sh"

boot linux="${KERNEL:-6.1}" with=xl xen_args=sched=credit
must modprobe xen-msrshim pin=N epb=
says "with pin=N on stock Xen every pCPU is unreachable" 'states; get $SHIM/status' \
	$'unreachable unreachable unreachable unreachable\ndegraded'
says_like "with pin=N a repair fails, and the log says why" 'put 1 $SHIM/repair; last_log' \
	'^Input/output error.repair on request: .*with pin=N, dom0 needs XENPF_msr_op'
says_like "with pin=N an EPB write fails, and the log says why" 'put 4 $SHIM/energy_perf_bias; last_log' \
	'^Operation not permitted.*energy bias: this Xen needs a vCPU to be pinned, which pin=N forbids'
says_like "with pin=N a speed read fails, and the log says why" 'get $SHIM/pcpu1/speed; last_log' \
	'^.Operation not permitted.*speed: a vCPU must be pinned, which pin=N forbids'
expect_message 'xen-msrshim: pCPUs 0-3: cannot set the energy bias'
must 'rmmod xen-msrshim; modprobe xen-msrshim pin=N epb=performance'
says "with pin=N the stubs claim neither a cure nor an energy bias" 'probe safe 0x19a; probe safe 0x1b0' $'fault\n0x6'
says "an explicit rule answers whatever the pCPUs' states" \
	'echo 0x19a=forward:0 >$PARAM/rules; put 1 $SHIM/repair >/dev/null; probe safe 0x19a; echo >$PARAM/rules; probe safe 0x19a' $'0x0\nfault'
says "with pin=N the module never pauses dom0" pauses 0
is "with pin=N no write reaches a CPU" "$(writes)" ""

must 'rmmod xen-msrshim; modprobe xen-msrshim'
is "under sched=credit a load cures 4 of 4" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

says_like "Xen refuses no offlining by sysfs, xen-hptool, firmware or privcmd during measurements" \
	'. /etc/offlining; pinning offline_often 12 unpinned sysfs hptool firmware' '^offlined=12 of 12.speeds=[1-9][0-9]*$'
says_like "Xen refuses no offlining during measurements by a pinned dom0" \
	'. /etc/offlining; pinning offline_often 12 pinned' '^offlined=12 of 12.speeds=[1-9][0-9]*$'

must 'set_affinity unpinned; xl vcpu-pin 0 0 0'
says_like "xl vcpu-pin, vcpu-pin -f and cpupool-cpu-remove all work during measurements" \
	'. /etc/offlining; pinning manage_often 2' '^speeds=[1-9][0-9]*$'
says "those commands leave dom0's pool whole, and no pin override behind" \
	'xl cpupool-list -c | tail -n 1 | xargs; for mask in 1 2 4 8; do taskset $mask sh -c ". /etc/functions; probe pin -1"; done | xargs' \
	$'Pool-0 0,1,2,3\n-22 -22 -22 -22'

done_testing
