#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A vCPU that is stuck, or that a real-time task keeps for good, neither hangs the driver nor stops the other vCPUs.
. "${0%/*}/../rig/rig.sh"

cured="0x0 0x0 0x0"

# hog VCPU...: from now on, in place of the last. The test's own commands run on vCPU 2.
hog() {
	must "killall -q hog; rm -f /tmp/spins*
		for cpu in $*; do taskset \$((1 << cpu)) hog /tmp/spins\$cpu & await test -e /tmp/spins\$cpu; done"
}

# Such a vCPU stalls RCU by itself, with or without the driver.
boot smp=3 linux="${KERNEL:-6.1}" with=xl linux_args="rcupdate.rcu_cpu_stall_suppress=1 nosoftlockup"
# Linux's own ftrace would wait for a hogged vCPU at the unload.
expect_message 'xen-msrshim: cannot use ftrace'
must 'taskset -p 4 1; echo 0 >/proc/sys/kernel/ftrace_enabled
	modprobe xen-msrshim watch=0; echo -1 >/proc/sys/kernel/sched_rt_runtime_us'

requests='put 1 $SHIM/repair; put 4 $SHIM/pcpu1/energy_perf_bias; get $SHIM/pcpu1/speed'
busy=$'Input/output error\nDevice or resource busy\n[Device or resource busy]'
watch_until_cured() {
	must 'n=$(get $SHIM/repairs); echo 1 >$PARAM/watch; await has $SHIM/repairs $((n + 3)); echo 0 >$PARAM/watch'
}

poke "$THROTTLED"
must 'forget_log; on_vcpu 1 probe stick 1 >/dev/null & until [ "$(probe stuck)" = 1 ]; do sleep 0.1; done'
says "while vCPU 1 is stuck, a repair, an energy bias and a measurement give up, and vCPU 2 runs on" "$requests; probe stuck" "$busy"$'\n1'
says "the repair tried to pause dom0 for its first pCPU alone" 'driver_log | sed "/^repair on request/q" | grep -c "cannot pause"' 1
must 'for i in $(seq 20); do get $SHIM/pcpu1/speed; done'
must probe stick 0
watch_until_cured
is "once the vCPU runs again, the watch finishes the repair" "$(registers 0x19a)" "$cured"

for cpus in 0 "0 1"; do
	hog "$cpus"
	poke "$THROTTLED"
	says "with vCPUs $cpus hogged, a repair, an energy bias and a measurement give up" "$requests" "$busy"
	hog
	watch_until_cured
	is "once vCPUs $cpus are free, the watch finishes the repair" "$(registers 0x19a)" "$cured"
done

must 'while :; do cat $SHIM/pcpu1/speed; touch /tmp/measured; done >/dev/null 2>&1 & echo $! >/tmp/reader
	await test -e /tmp/measured'
hog 0
says "a measurement ends though a hog starts during it" \
	'for i in 1 2; do rm /tmp/measured; await test -e /tmp/measured; done; kill $(cat /tmp/reader) && echo yes' yes
says "all these failed pauses get ten lines in the log" 'driver_log | grep -c "cannot pause"' 10

# The repair's own task is starved while it has the driver's lock.
hog
must 'taskset 2 sh -c "while :; do echo 1 >$SHIM/repair; done" 2>/dev/null & echo $! >/tmp/writer'
until hog 1 && dom0 'grep -q msrshim_sweep /proc/$(cat /tmp/writer)/stack'; do hog; done
says "beside a repair that is stuck, the states and a quick check can be read" \
	'get $SHIM/status; as_user states; xen-msrshim-check --quick | grep -c ^OK' $'unverified\ncleared cleared cleared\n1'
says "beside a repair that is stuck, another gives up with EBUSY" 'put 1 $SHIM/repair' "Device or resource busy"
must 'kill -9 $(cat /tmp/writer)'
hog 0
says "a repair that is killed leaves what was known" 'await test ! -e /proc/$(cat /tmp/writer)/fd/1; states' "cleared cleared cleared"

# A hog that starves RCU's own thread, or ksoftirqd, stops every grace period that is not expedited.
must 'taskset -p 1 $(pidof rcu_preempt rcu_sched)'
says "while a hog stalls RCU, the rules can be changed" 'put 0x606=stub:1 $PARAM/rules' ok
says "while a hog stalls RCU, the driver's part of an unload ends" '/bin/rmmod xen-msrshim & stack=/proc/$!/stack
	await test ! -e $SHIM; await sh -c "grep rcu $stack && ! grep msrshim $stack"; grep -c delete_module $stack' 1
hog
says "Linux's part of the unload ends with the hog" 'await test ! -e /sys/module/xen_msrshim; grep -c msrshim /proc/modules' 0

done_testing
