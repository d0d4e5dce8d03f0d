# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Runs in dom0: everything at once, for at least $SECONDS_WANTED and $LOADS_WANTED.
# Each job rests for $PAUSE seconds a round, since they all share two emulated vCPUs.

# repeat JOB [ARG]: until the end, counting the rounds in which all its operations worked.
# The module is often away, so many rounds fail.
repeat() {
	local worked=0

	while [ -e /tmp/chaos ]; do
		"$@" >/dev/null 2>&1 && worked=$((worked + 1))
		sleep "$PAUSE"
	done
	echo "$1${2:-}=$worked" >>/tmp/rounds
}

rewrite() {
	echo "0x606=stub:0x200000002 0x34=stub:1" >"$PARAM/rules" &&
		! echo "0x606=forward:0x300000003 junk" >"$PARAM/rules" &&
		echo "+0x606=forward:0x300000003" >"$PARAM/rules" &&
		echo 1 >"$PARAM/watch" && echo Y >"$PARAM/enforce"
}

request() {
	echo 1 >"$SHIM/repair" && echo 4 >"$SHIM/energy_perf_bias" && echo 3 >"$SHIM/hotplug" &&
		echo 1 >"$SHIM/rescan" && echo >"$DEBUG/faults"
}

# Which of the first files can be read depends on the route, and on the pCPU that is offline.
look() {
	cat "$SHIM"/pcpu*/[cept]* /sys/class/hwmon/*/temp*
	cat "$SHIM/status" "$SHIM"/pcpu*/state "$DEBUG"/*
}

measure() { cat "$SHIM/pcpu3/speed" || cat "$SHIM/pcpu1/speed"; }

replug() {
	sleep $((2 + 4 * ${PAUSE%.*}))
	echo 0 >/sys/devices/system/cpu/cpu1/online && echo 1 >/sys/devices/system/cpu/cpu1/online &&
		{ plug 3 0 && sleep 0.5 && plug 3 1; } 2>>/tmp/refused
}

# A round counts if the shim answered a read in it.
read_on() {
	taskset "$1" sh -c '. /etc/functions; probe race 0x606 30' | tee -a /tmp/reads |
		awk -F'[= ]' '{ answered = $2 > $4 } END { exit !answered }'
}

# Requests are answered in the caller, or go to a vCPU that may be coming or going.
ask_other_vcpu() { on_vcpu 0 probe storm_on 0x611 300 && on_vcpu 0 probe read_on_each 0x606 1; }

chaos() {
	local loads=0 end=$(($(date +%s) + SECONDS_WANTED)) task

	[ -e /dev/xen/privcmd ] || modprobe xen-privcmd
	touch /tmp/chaos
	for task in rewrite request look measure replug ask_other_vcpu; do repeat $task & done
	repeat read_on 1 &
	repeat read_on 2 &
	while [ $loads -lt "$LOADS_WANTED" ] || [ "$(date +%s)" -lt $end ]; do
		modprobe xen-msrshim rules=0x606=stub:0x100000001 || break
		# Now and then it stays for long enough that the slowest job can finish.
		[ $((loads % 10)) != 0 ] || sleep 10
		until rmmod xen-msrshim 2>/dev/null; do sleep 0.1; done
		loads=$((loads + 1))
		[ $((loads % 20)) != 0 ] || echo "<4>rig: $loads loads" >/dev/kmsg
	done
	rm /tmp/chaos
	wait
	dmesg | grep 'segfault\|traps:' | head -n 3
	head -n 3 /tmp/refused
	echo "loads=$loads $(sort /tmp/rounds | xargs)"
}

torn() { awk -F'[= ]' '{ reads += $2; torn += $6 } END { printf "%d of %.0f\n", torn, reads }' /tmp/reads; }

# An object must be old, and be missed twice, before kmemleak tells of it.
leaks() {
	sleep 6
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	cat /sys/kernel/debug/kmemleak
}

# Each allocation of a load fails in turn. Prints how many there were, and how many loads failed.
fail_each() {
	local nth=0 failed=0 left

	echo N >/sys/kernel/debug/failslab/ignore-gfp-wait
	echo 0 >/sys/kernel/debug/failslab/verbose
	while nth=$((nth + 1)); do
		probe fail $nth >/dev/null
		modprobe xen-msrshim 2>/dev/null || failed=$((failed + 1))
		[ "$(probe fail 0)" = 0 ] || break
		[ ! -e /sys/module/xen_msrshim ] || rmmod xen-msrshim
		for left in "$SHIM" "$DEBUG" /sys/class/hwmon/* /sys/devices/platform/coretemp*; do
			[ ! -e "$left" ] || echo "failure $nth left $left"
		done
		! grep . "$TRACING/enabled_functions" || echo "failure $nth left a hook"
	done
	rmmod xen-msrshim
	echo "$nth allocations, $failed failed loads"
}
