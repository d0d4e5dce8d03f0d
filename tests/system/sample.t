#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check times the CPU itself: with no module and no root, in dom0 and in a guest.
. "${0%/*}/causes.sh"

# in_guest NAME REGEX: about verdict_line
in_guest() {
	said=$(guest g 'xen-msrshim-check --json; true')
	like "$1" "$(verdict_line <<<"$said")" "$2"
}
sampled() { jq -r '"\(.sample.mhz) \(.sample.duty_percent)"' <<<"$said"; }
hide_module='mv /lib/modules/*/xen-msrshim.ko /tmp; sed -i.all /msrshim/d /lib/modules/*/modules.dep'

# The original report. Xen's governor sets the clock.
boot icount=yes cpufreq=yes smp=2 with="xl xenpm"
must "start_cpufreq; $hide_module"
slow_down
keep=sample-no-module finds "under ondemand, with no module, modulation is named, with the way to the cure" \
	'^CRITICAL modulation: \|[^|]*\|[^|]*install the module[^|]*modprobe xen-msrshim'
near "the sample has the model's speed and duty" "$(sampled)" "400 50"
must 'xenpm set-scaling-governor performance; spin'
finds "under performance, beside two busy tasks, modulation is named" '^CRITICAL modulation: \|'
near "busy tasks do not make the check throw Xen's averages away" "$(jq -r '[.pcpus[].mhz] | join(" ")' <<<"$said")" "1350 1350"
must 'killall spin; xenpm set-scaling-governor ondemand'
poke all:0x19a=0
keep=sample-healthy finds "a healthy Intel host where the module is not installed is OK, with what was looked at" \
	'^OK \| None of the 2 vCPUs that were sampled.*pCPUs that were not sampled'
is "the sample of a healthy host has no gaps" "$(sampled | cut -d' ' -f2)" 100
says "that host is OK for a user too" 'as_user xen-msrshim-check --plugin | head -n 1 | cut -d: -f1' OK
set_cap all:400
says_like "a user learns of a clock that stays low" 'as_user xen-msrshim-check --plugin' '^CRITICAL: This CPU is slow: .* (39|40)[0-9] MHz'
set_cap all:2700
must 'cd /lib/modules/*; mv modules.dep.all modules.dep'
finds "a module that is installed but not loaded is not OK" '^UNKNOWN \| xen-msrshim is not loaded'

# Xen has no cpufreq here, so only the sample sees a speed.
boot icount=yes smp=2 memory=1024 with=xenpm guests=6.1 xen_args=sched=credit
must modprobe xen-msrshim watch=0
start_guest g pv 6.1
slow_down
finds "a host that the module has cured is OK" '^OK \|' --quick
in_guest "a guest on a healthy host is OK, and has the lead on its clocksource" \
	'^OK \|.*steal time is [0-9]%.*lead clocksource: .*live migration'

poke all:0x19a=0x12
says_like "throttling that has come back is critical for the plugin" 'xen-msrshim-check --plugin; echo "exit $?"' \
	'^CRITICAL: .*clock modulation.*--repair.*exit 2$'
says_like "the metrics have that result, the cause and the sample" 'xen-msrshim-check --prometheus' \
	'check_result 2.*sample_speed_hertz 1[0-9]{8}.*sample_duty_ratio 0\.1[23].*cause_found\{cause="modulation"\} 1'
finds "a measuring check names modulation, and not the missing cpufreq driver" '^CRITICAL modulation: \|' --measure
says_like "a user sees it too" 'as_user xen-msrshim-check' '^CRITICAL: .*clock modulation'
must spin
finds "it is seen on a busy dom0" '^CRITICAL modulation: ' --quick
must killall spin
in_guest "a guest on a throttled host is told what to send to the provider" '^CRITICAL modulation: \|[^|]*\| Tell the provider.*--report'
report=$(guest g 'xen-msrshim-check --report; true')
like "the guest's report gives the same verdict on another machine" \
	"$({ "$(check_program -O2)" --json --replay - <<<"$report" || true; } | verdict_line)" '^CRITICAL modulation: \|'
keep_report guest-throttled "a guest on a throttled host" '^CRITICAL modulation: \|' "$report"

poke all:0x19a=0 1:0x19a=0x10
must set_affinity pinned
finds "one throttled pCPU under the second vCPU is found" '^CRITICAL modulation: \|' --quick
step_cures "the step cures that host"
must set_affinity unpinned

set_clock all:40
in_guest "a guest on a slow clock is told so" '^CRITICAL unknown: \| This CPU is slow[^|]*\| Tell the provider'
must xl sched-credit -d g -c 30
in_guest "under a cap a slow sample is no finding, since no governor would have raised the clock" '^OK \|.*why the sample was slow'
set_clock all:100
must xl sched-credit -d g -c 14
guest g spin >/dev/null
in_guest "a busy guest that gets a seventh of its time is warned of steal" '^WARNING steal: \|[^|]* 8[0-9]% less[^|]*\| Tell the provider'
model_set slow false
must 'xl destroy g; : >/var/log/xen/guest-g.log'

start_guest g pv 6.1 "" 'tsc_mode = "always_emulate"'
in_guest "where RDTSC is emulated, the check says that no sample could be taken" '^UNKNOWN \|[^|]*no sample could be taken'
is "there the JSON has no sample" "$(jq .sample <<<"$said")" null

done_testing
