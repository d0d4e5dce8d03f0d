#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How long the driver holds dom0 still, as a real-time thread there feels it.
# BENCH_PCPUS and BENCH_SCHEDULERS pick a part.
#
# Beside a busy guest, Xen keeps dom0's vCPUs waiting for whole time slices, with or without the
# driver. So the limits apply to the driver's share: how late the thread woke, less the time for
# which Xen kept the thread's own vCPU waiting. The share includes any wait for Xen to run the pinned
# vCPU during a pause. The whole lateness is printed beside it. See helpers/lateness.c.
. "${0%/*}/bench.sh"

declare -A job=(
	[control]='sleep 1'
	[repair]='for i in 1 2 3 4 5; do echo 1 >$SHIM/repair || exit; done'
	[EPB]='for i in 1 2 3 4 5; do echo 4 >$SHIM/energy_perf_bias || exit; done'
	[speed]='cat $SHIM/pcpu*/speed >/dev/null'
	[check]='xen-msrshim-check >/tmp/said'
)

# time_job JOB: set held and late, in milliseconds
time_job() {
	local us

	us=$(dom0 "lateness '${job[$1]}'") || crash "$1 failed: $us"
	held=$(calc %.2f "${us% *} / 1000")
	late=$(calc %.1f "${us#* } / 1000")
}

# stalls NAME MUST AIM [MUST-FOR-SPEED]
stalls() {
	local affinity name most

	for affinity in unpinned pinned; do
		must "set_affinity $affinity"
		time_job control
		echo "# $1, $affinity, control (late by $late ms in all): $held ms"
		for name in repair EPB speed; do
			most=$2
			[ $name != speed ] || most=${4:-$2}
			time_job $name
			target "$1, $affinity, $name (late by $late ms in all)" "$held" " ms" '<=' "$most" "$3"
		done
	done
}

# start_load PCPUS: a guest with two busy vCPUs on each pCPU. Under Credit a pinned vCPU can wait one
# time slice for each busy vCPU on its pCPU. Left to itself, Credit puts four on one pCPU in some runs
# and not in others, so the guest is pinned to make each run the same load.
start_load() {
	start_busy_guest 6.1 $((2 * $1))
	must "for vcpu in \$(seq 0 $((2 * $1 - 1))); do xl vcpu-pin busy \$vcpu \$((vcpu / 2)) || exit; done"
}

# A direct read of speed may cost four of Credit's time slices.
declare -A busy_limit=([credit2]=14 [credit]=70) speed_limit=([credit2]=14 [credit]=120)
for pcpus in ${BENCH_PCPUS:-4 8}; do
	for sched in ${BENCH_SCHEDULERS:-credit2 credit}; do
		boot icount=yes smp="$pcpus" xen_args="sched=$sched" guests=6.1 power_on=
		# What the boot and the load leave to do would count against the first figures.
		must 'modprobe xen-msrshim watch=0; sleep 15; lateness true'
		stalls "$pcpus pCPUs, $sched, idle" 5 1
		# The last job has timed each pCPU under a pause, which takes over 2 ms.
		target "$pcpus pCPUs, $sched, idle: the method sees a pause that is known to happen" "$held" " ms" '>=' 2
		must set_affinity unpinned
		start_load "$pcpus"
		stalls "$pcpus pCPUs, $sched, busy guest" "${busy_limit[$sched]}" 2 "${speed_limit[$sched]}"
		must xl destroy busy
	done
done

# usually_held JOB: the median of five runs. dom0 rests before each, to earn its share of the pCPUs back.
usually_held() {
	for _ in {1..5}; do
		must sleep 0.3
		time_job "$1"
		echo "$held"
	done | sort -n | sed -n 3p
}

boot icount=yes cpufreq=yes xen_args=sched=credit with=xenpm guests=6.1 power_on=
must 'start_cpufreq; modprobe xen-msrshim watch=0; sleep 15; lateness true'
start_busy_guest 6.1 8
slow_down
for affinity in unpinned pinned; do
	must "set_affinity $affinity"
	control=$(usually_held control)
	pauses=$(dom0 pauses)
	target "4 pCPUs, credit, cpufreq, busy guest, $affinity: a measuring check over the control ($control ms)" \
		"$(usually_held check) - $control" " ms" '<=' 5 0
	says "the check never pauses dom0 beside a busy guest" pauses "$pauses"
	says_like "the timed check has a speed for each pCPU, and names the guest whose vCPUs wait" 'cat /tmp/said' \
		'^OK: vCPUs of domain 1.* wait.*( [0-3]  cleared +[0-9]{4} [^.]*){4}'
done
model_set slow false
must xl destroy busy

done_testing
