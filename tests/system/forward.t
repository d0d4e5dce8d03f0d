#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# With XENPF_msr_op: real values, verified repair, and the watch.
. "${0%/*}/../rig/rig.sh"

boot xen=patched with="xl udev" power_on="0:0x19a=0x10 2:0x19a=0x4 3:0x19a=0x14 0:0x1b0=3 1:0x1b0=5 2:0x1b0=7 3:0x1b0=9"
must modprobe xen-msrshim repair=N watch=0
says "each pCPU reads back as itself" 'cd $SHIM; get hypercall pcpu*/clock_modulation pcpu*/energy_perf_bias' \
	"1 0x10 0x0 0x4 0x14 3 5 7 9"
says "and has a true state" 'states; get $SHIM/status' $'throttled ok ok throttled\ndegraded'
trapped=$(traps 0x1b0)
says "a read is forwarded to the pCPU that the reader is on" 'for n in 0 1 2 3; do probe read_at 0x1b0 $n; done | xargs' \
	"0x3 0x5 0x7 0x9"
poke all:0x1b0=0xb
says "from any context" 'for c in safe unsafe irqoff nmi; do probe $c 0x1b0; done | xargs' "0xb 0xb 0xb 0xb"
is "without a fault" "$(traps 0x1b0)" "$trapped"
says "a bare forward serves what is on the list, and only that" \
	'echo 0x1a2=forward 0x606=forward 0x34=forward:5 >$PARAM/rules; probe safe 0x1a2; probe safe 0x606; probe safe 0x34' \
	$'0x641400\nfault\n0x5'
is "repair=N wrote nothing" "$(writes)" ""

must 'rmmod xen-msrshim; xl cpupool-cpu-remove Pool-0 3; xl cpupool-create name=\"other\" cpus=\"3\"; modprobe xen-msrshim watch=0'
is "only throttled pCPUs are written, in any pool" "$(writes)" "0:0x19a=0x0 3:0x19a=0x0"
says "and read back" 'states; cd $SHIM; get status repairs' $'repaired ok ok repaired\nok 2'
must 'xl cpupool-cpu-remove other 3; xl cpupool-destroy other; xl cpupool-cpu-add Pool-0 3; echo 1 >$SHIM/repair'
is "a request writes no healthy pCPU" "$(writes)" ""
looks=$(reads 0x19a)
must sleep 1.5
is "with watch=0 nothing looks" "$(reads 0x19a)" "$looks"

must 'dmesg -c; udevadm monitor -kp -s msrshim >/tmp/events 2>&1 & await grep KERNEL /tmp/events; echo 1 >$PARAM/watch'
poke 1:0x19a=0x10 2:0x19a=0x18
looks=$(reads 0x19a)
await_write
holds "the watch repairs a reserved level at its next look" "$(reads 0x19a) - $looks <= 2 * 4 + 1"
must 'await grep STATE /tmp/events; sleep 2.5; echo 0 >$PARAM/watch'
is "and leaves a valid one" "$(writes)" "1:0x19a=0x0"
says "which it logs once" 'dmesg | grep -c "pCPU 2 is throttled (0x19a is 0x18)"; states' $'1\nrepaired repaired throttled repaired'
says "and a listener hears once" 'grep -E "^(DEVPATH|STATE|CLOCK)" /tmp/events | xargs; killall udevadm' \
	"DEVPATH=/hypervisor/msrshim/pcpu2 STATE=throttled CLOCK_MODULATION=0x18"
set_tpc 4
says "_TPC holds it against a request" 'put 1 $SHIM/repair; get $SHIM/pcpu2/state' $'ok\nheld'
set_tpc 0
says "until _TPC falls" 'put 1 $SHIM/repair; get $SHIM/pcpu2/state' $'ok\nrepaired'

must 'echo power >$SHIM/pcpu1/energy_perf_bias; pcpu 1 0; has $SHIM/pcpu1/state offline'
poke 1:0x1b0=0 1:0x19a=0x12
says "an offline pCPU's registers are an error" 'get $SHIM/pcpu1/clock_modulation' "[No such device]"
must 'pcpu 1 1; echo 1 >$PARAM/watch; await has $SHIM/pcpu1/energy_perf_bias 15; echo 0 >$PARAM/watch'
is "it comes back cured, with its EPB" "$(registers 0x19a), $(registers 0x1b0)" "0x0 0x0 0x0 0x0, 0xb 0xf 0xb 0xb"
writes >/dev/null
suspend_and_wake
is "after S3 just what is needed is written" "$(writes)" "0:0x19a=0x0 1:0x1b0=0xf 3:0x19a=0x0"

done_testing
