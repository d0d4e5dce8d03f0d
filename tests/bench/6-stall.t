#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How long dom0 stands still for a pin: the lateness of a real-time thread.
# BENCH_PCPUS and BENCH_SCHEDULERS pick a part.
. "${0%/*}/bench.sh"

declare -A job=(
	[control]='sleep 1'
	[repair]='for i in 1 2 3 4 5; do echo 1 >$SHIM/repair || exit; done'
	[EPB]='for i in 1 2 3 4 5; do echo 4 >$SHIM/energy_perf_bias || exit; done'
	[speed]='cat $SHIM/pcpu*/speed >/dev/null'
	[check]='xen-msrshim-check >/tmp/said'
)

# late JOB: in milliseconds
late() {
	local us

	us=$(dom0 "lateness '${job[$1]}'") || crash "$1 failed: $us"
	calc %.1f "$us / 1000"
}

# stalls NAME MUST AIM [MUST-FOR-SPEED]
stalls() {
	local affinity name control most

	for affinity in unpinned pinned; do
		must "set_affinity $affinity"
		control=$(late control)
		for name in repair EPB speed; do
			most=$2
			[ $name != speed ] || most=${4:-$2}
			target "$1, $affinity, $name (control $control ms)" "$(late $name)" " ms" '<=' "$most" "$3"
		done
	done
}

# A direct read of speed may cost four of Credit's time slices.
declare -A busy_limit=([credit2]=14 [credit]=70) speed_limit=([credit2]=14 [credit]=120)
for pcpus in ${BENCH_PCPUS:-4 8}; do
	for sched in ${BENCH_SCHEDULERS:-credit2 credit}; do
		boot icount=yes smp="$pcpus" xen_args="sched=$sched" guests=6.1 power_on=
		# What the boot and the load leave to do would count against the first figures.
		must 'modprobe xen-msrshim watch=0; sleep 15; lateness true'
		stalls "$pcpus pCPUs, $sched, idle" 5 1
		must set_affinity unpinned
		start_busy_guest 6.1 $((2 * pcpus))
		stalls "$pcpus pCPUs, $sched, busy guest" "${busy_limit[$sched]}" 2 "${speed_limit[$sched]}"
		must xl destroy busy
	done
done

# Now and then Credit makes dom0 wait for whole time slices, in the control too. So take the median.
# dom0 rests before each run, since it waits like that whenever it has used up its share.
usually_late() { for _ in {1..5}; do must sleep 0.3 && late "$1" && echo; done | sort -n | sed -n 3p; }

boot icount=yes cpufreq=yes xen_args=sched=credit with=xenpm guests=6.1 power_on=
must 'start_cpufreq; modprobe xen-msrshim watch=0; sleep 15; lateness true'
start_busy_guest 6.1 8
slow_down
for affinity in unpinned pinned; do
	must "set_affinity $affinity"
	control=$(usually_late control)
	pauses=$(dom0 pauses)
	target "4 pCPUs, credit, cpufreq, busy guest, $affinity: a measuring check over the control ($control ms)" \
		"$(usually_late check) - $control" " ms" '<=' 5 0
	says "the check never pauses dom0 beside a busy guest" pauses "$pauses"
	says_like "the timed check has a speed for each pCPU, and names the crowd" 'cat /tmp/said' \
		'^OK: vCPUs of domain 1.* wait.*( [0-3]  cleared +[0-9]{4} [^.]*){4}'
done
model_set slow false
must xl destroy busy

done_testing
