# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Each cause that stock Xen can show, with that Xen's own xenpm and xl. Steps are typed as printed.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

need jq

# keep_report FILE NAME REGEX REPORT: if $RIG_RECORD names a folder, keep the report there
keep_report() {
	[ -n "${RIG_RECORD:-}" ] || return 0
	printf '%s\n' "SPDX-License-Identifier: GPL-2.0-only" "Recorded by ${0##*/}: $2" "Expect: $3" "" "$4" >"$RIG_RECORD/$1.txt"
}

# finds NAME REGEX [OPTION...]: about verdict_line. If $RIG_RECORD names a folder and the test has
# set $keep, the report goes there under that name, for tests/unit/recorded.t.
finds() {
	if [[ ${RIG_RECORD:-} && ${keep:-} ]]; then
		said=$(dom0 "xen-msrshim-check --report ${*:3} >/tmp/report; xen-msrshim-check --json --replay /tmp/report" || true)
		keep_report "$keep" "$1" "$2" "$(dom0 cat /tmp/report)"
	else
		said=$(dom0 xen-msrshim-check --json "${@:3}" || true)
	fi
	like "$1" "$(verdict_line <<<"$said")" "$2"
}

# take_step [PATH]: type the command that the next step, or that note, gives for now
take_step() {
	must "$(jq -r "${1:-.next}"' | capture("(^| )[Rr]un (`(?<quoted>[^`]*)`|(?<last>.*))") | .quoted // .last' <<<"$said") || [ \$? = 2 ]"
}

step_cures() {
	take_step
	finds "$1" '^OK \|'
}

cpufreq_causes() {
	model_set ask '"all:800"'
	keep=acpi-no-acpi-processor finds "a slow host without xen-acpi-processor is told to load it" '^CRITICAL no-cpufreq:0,1 \|.*Run modprobe xen-acpi-processor >'
	step_cures "loading xen-acpi-processor cures that host"

	must xenpm set-scaling-governor powersave
	keep=acpi-powersave finds "powersave is named" '^CRITICAL governor:0,1 \|.*800 MHz.*powersave'
	step_cures "the step for powersave cures that host"
	must xenpm set-scaling-maxfreq 1 1200000
	finds "a lowered maximum is named, on its own pCPU" '^CRITICAL governor:1 \|.*1200 MHz'
	step_cures "the step for a lowered maximum cures that host"

	set_ppc 12
	must start_cpufreq
	keep=acpi-ppc finds "firmware that allows only the slow P-states is named" '^CRITICAL acpi-ppc:0,1 \|.*1000 MHz.*charger'
	set_ppc 0
	step_cures "once firmware lifts its limit, the step makes Xen follow"
}

hardware_causes() {
	must xenpm set-scaling-governor performance
	set_cap all:400
	keep=acpi-capped finds "a CPU that gives less than Xen asks for gets a repair first" \
		'^CRITICAL hardware:0,1 \|.*asks for 2101 MHz and gets (39.|40.).*run xen-msrshim-check --repair'
	take_step
	keep=acpi-capped-after-repair finds "after a repair that did not help, the next run does not ask for another" \
		'^CRITICAL hardware:0,1 \|.*Clock modulation is not the cause[^|]*\|[^|]*BMC[^|]*livepatch apply[^|]*unplug'

	expect_message 'CPU1: (Temperature above threshold|Running in modulated clock mode)'
	poke 1:0x19c=0x88000003
	model_set interrupt true
	must 'await sh -c "xl dmesg | grep Temperature"'
	keep=acpi-heat finds "heat in Xen's log is the cause for a pCPU that is slow now" '^CRITICAL overheating:1 hardware:0 \|'
	set_cap all:2700
	finds "heat in Xen's log is a note for a pCPU that is fast now" '^OK \|.*pCPU 1 was reported in Xen.s log'

	must 'xenpm disable-turbo-mode; xenpm set-scaling-governor performance'
	finds "turbo that Xen has switched off is a note" '^OK turbo-off:0,1 \|.*which Xen has switched off'
	take_step '.notes[0]'
	finds "the step for Xen's turbo brings it back" '^OK \|'
	model_set turbo false
	keep=acpi-turbo-off finds "turbo that firmware has switched off is a note" '^OK turbo-off:0,1 \|.*which the firmware has'
	model_set turbo true
}

busy_pcpus() {
	must 'xenpm set-scaling-governor ondemand; rmmod xen-msrshim; modprobe xen-msrshim pin=N watch=0; xl vcpu-pin 0 0 0; xl vcpu-pin 0 1 1; spin'
	set_cap 0:400
	finds "with pin=N, a busy pCPU's speed is Xen's average" '^CRITICAL hardware:0 \|'
	near "Xen's averages are the model's speeds" "$(jq -r '[.pcpus[].mhz] | join(" ")' <<<"$said")" "400 2700"
	near "the live view gives each pCPU's load, and the MHz asked for and given" \
		"$(dom0 'xen-msrshim-check --interval 0.2 --count 1 --json 2>/dev/null' |
			jq -r '[.pcpus[] | .busy_percent, .asked_mhz, .mhz] | join(" ")')" "100 800 400 100 2101 2700"
	says_like "the live view says once what stock Xen hides, and has a line for the package" \
		'xen-msrshim-check --interval 0.1 --count 2' \
		'^Cannot see: temperatures and limits; clock modulation\.[^C]*CPU[^C]*Package 0: [^C]*CPU[^C]*Package 0: [^C]*$'
	must 'killall spin; hostname secret-host; echo "<6>xen-msrshim: on secret-host" >/dev/kmsg'
	says_like "the report has the versions, the board, xenpm and both logs, and not the host's name" \
		'xen-msrshim-check --report --quick | tee /tmp/report; grep -c secret /tmp/report' \
		"xen-msrshim: hook.*microcode.*sys_vendor: QEMU.*minor: ${1#4.}.*pin: N.*uname -r: 6.*current_governor.*Temperature above.*xen_version.*checksum [0-9a-f]{8}..0\$"
}

# show_causes XEN LAYERS
show_causes() {
	boot xen="$1" with="$2" icount=yes smp=2 cpufreq=yes
	must modprobe xen-msrshim watch=0
	slow_down
	finds "no cpufreq at the nominal speed is a note" '^OK \|.*no working cpufreq'
	cpufreq_causes
	hardware_causes
	busy_pcpus "$1"

	boot xen="$1" with="$2" icount=yes smp=1
	must 'modprobe xen-msrshim watch=0; ! modprobe xen-acpi-processor'
	slow_down
	set_clock all:40
	keep=acpi-no-p-states finds "a slow host whose firmware gives no P-states is sent to the firmware's setup" \
		'^CRITICAL no-cpufreq:0 \|[^|]*\| [^|]*firmware.s setup'
}
