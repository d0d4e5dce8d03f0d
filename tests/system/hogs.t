#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# No real-time task hangs the driver, on whichever vCPU it spins and though Linux never throttles it.
. "${0%/*}/../rig/rig.sh"

cured="0x0 0x0 0x0"

# hog VCPU...: from now on, in place of the last. The test's own commands run on vCPU 2.
hog() {
	must "killall -q hog; rm -f /tmp/spins*
		for cpu in $*; do taskset \$((1 << cpu)) hog /tmp/spins\$cpu & await test -e /tmp/spins\$cpu; done"
}

# A hog can stall RCU by itself, with or without the driver.
boot smp=3 linux="${KERNEL:-6.1}" with=xl linux_args=rcupdate.rcu_cpu_stall_suppress=1
# Linux's own ftrace would wait for a hogged vCPU at the unload.
expect_message 'xen-msrshim: cannot use ftrace'
must 'taskset -p 4 1; echo 0 >/proc/sys/kernel/ftrace_enabled
	modprobe xen-msrshim watch=0; echo -1 >/proc/sys/kernel/sched_rt_runtime_us'

for cpus in 0 1 "0 1"; do
	hog "$cpus"
	poke "$THROTTLED"
	says "with vCPUs $cpus hogged, a repair, an energy bias and a measurement all work" \
		'put 1 $SHIM/repair; put 4 $SHIM/pcpu1/energy_perf_bias; grep -c "^[1-9]" $SHIM/pcpu1/speed' $'ok\nok\n1'
	is "with vCPUs $cpus hogged, the repair cures each pCPU" "$(registers 0x19a)" "$cured"
done

poke "$THROTTLED"
must 'n=$(get $SHIM/repairs); echo Y >$PARAM/enforce; echo 1 >$PARAM/watch
	until [ $(get $SHIM/repairs) -ge $((n + 6)) ]; do sleep 0.2; done; echo N >$PARAM/enforce; echo 0 >$PARAM/watch'
is "beside hogs the watch goes on, and enforce=Y cures" "$(registers 0x19a)" "$cured"

hog
must 'while :; do cat $SHIM/pcpu1/speed && touch /tmp/measured; done >/dev/null 2>&1 & echo $! >/tmp/reader
	await test -e /tmp/measured'
hog 0
says "a measurement survives a hog that starts during it" \
	'for i in 1 2; do rm /tmp/measured; await test -e /tmp/measured; done; kill $(cat /tmp/reader) && echo yes' yes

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
