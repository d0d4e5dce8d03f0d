#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check under Xen's own hwp and powernow drivers, with two sockets, and without the module.
# Each step is typed as printed. STRESS_ONLY=NAME runs one of the functions at the end.
. "${0%/*}/../system/causes.sh"

# host OPTION...
host() {
	boot icount=yes power_on= "$@"
	slow_down
}

hwp() {
	host xen=4.20 with=xl-4.20 cpufreq=hwp smp=4,sockets=2 vcpus=2 model=143
	set_guaranteed 1:800
	must 'start_cpufreq; modprobe xen-msrshim watch=0'
	keep=hwp-healthy finds "hwp: a healthy host is OK" '^OK \| All 4 online pCPUs run near'
	must xenpm set-cpufreq-cppc powersave
	keep=hwp-powersave finds "hwp: the powersave preset is named" '^CRITICAL governor:0,1,2,3 \|[^|]*lowest speed by Xen.s HWP'
	step_cures "hwp: the step for that preset cures the host"
	must xenpm set-cpufreq-cppc 1 maximum:12
	finds "hwp: a level is in MHz on a core with a low guarantee" '^CRITICAL governor:1 \|.*about 1200 MHz'
	step_cures "hwp: the step for a lowered maximum cures the host"
	must xenpm set-cpufreq-cppc energy-perf:255
	finds "hwp: the preference alone is named" '^CRITICAL governor:0,1,2,3 \|.*255 of 255'
	step_cures "hwp: the step for the preference cures the host"
	must xenpm disable-turbo-mode
	keep=hwp-turbo-off finds "hwp: xenpm's turbo switch is not blamed on the firmware" '^OK turbo-off:0,1,2,3 \|.*off in Xen'
	take_step '.notes[0]'
	finds "hwp: the step for turbo brings it back" '^OK \|'
	set_cap socket1:1300
	keep=hwp-slow-socket finds "hwp: a Sapphire Rapids' slow socket is no small cores" '^CRITICAL unknown:2,3 \|'
}

amd() {
	host with="xl xenpm" cpufreq=amd smp=2,sockets=2 xen_args=dom0_vcpus_pin
	must 'start_cpufreq; modprobe xen-msrshim watch=0'
	keep=amd-healthy finds "powernow: a healthy host is OK" '^OK \| All 2 online pCPUs run at full speed'
	must xenpm disable-turbo-mode
	finds "powernow: boost that Xen has switched off is named" '^OK turbo-off:0,1 \|.*off in Xen'
	take_step '.notes[0]'
	must 'xenpm set-scaling-governor userspace; xenpm set-scaling-speed 1700000'
	finds "powernow: the userspace governor is named" '^WARNING governor:0,1 \|.*1700 MHz.*userspace'
	step_cures "powernow: the steps for boost and for userspace cure the host"
	must xenpm set-scaling-governor performance
	model_set turbo false
	keep=amd-boost-lost finds "powernow: lost boost is not full speed" '^OK turbo-off:0,1 \| All 2 online pCPUs run near.*although Xen asks'
	model_set turbo true
	set_cap socket1:1300
	keep=amd-slow-socket finds "powernow: an EPYC's slow socket is no small cores" '^CRITICAL hardware:1 \|'
	is "powernow: nothing is said of clock modulation" "$(verdict_line <<<"$said" | grep -oiE 'modulation|--repair|^CRITICAL')" CRITICAL

	must 'rmmod xen-msrshim; spin'
	finds "powernow: the slow socket is found without the module" '^CRITICAL hardware:1 \|'
	set_cap all:2700
	keep=amd-no-module finds "powernow: without the module a healthy host is OK" '^OK \|'
}

without_module() {
	local static

	static=$(static_check)
	host with="xl xenpm" cpufreq=yes smp=2 xen_args=dom0_vcpus_pin files="$static"
	must 'start_cpufreq; mv /static/xen-msrshim-check /usr/bin/'
	finds "without the module a healthy Intel host stays unknown" '^UNKNOWN \| xen-msrshim is not loaded'
	must xenpm set-scaling-governor powersave
	keep=no-module-powersave finds "without the module powersave is named" '^CRITICAL governor:0,1 \|'
	take_step
	poke "$THROTTLED"
	must spin
	says_like "without the module the live view has Xen's figures" 'xen-msrshim-check --interval 0.2 --count 1' \
		' 1  unknown +(9.|100)% +800 +(39.|40.) '
	finds "without the module a throttled host is advised to load it" \
		'^CRITICAL modulation: \|.*run modprobe xen-msrshim'
	step_cures "loading the module cures that host"
}

command_line() {
	host xen=4.20 with=xl-4.20 cpufreq=yes smp=1 xen_args=cpufreq=hwp
	model_set ask '"all:800"'
	must 'modprobe -a xen-msrshim xen-acpi-processor || :'
	keep=hwp-missing finds "cpufreq=hwp on a CPU without it is not blamed on the firmware" \
		'^CRITICAL no-cpufreq:0 \|[^|]*has cpufreq=hwp. \| .*replace cpufreq=hwp by cpufreq=xen'
}

parked() {
	host with="xl xenpm" cpufreq=yes smp=4,threads=2 psd=core xen_args="smt=0 sched-gran=core"
	model_set ask '"all:800"'
	must 'start_cpufreq; modprobe xen-msrshim watch=0'
	keep=never-started finds "a governor that never started is named" '^CRITICAL governor:0,2 \|.*has never started'
	step_cures "the step for that governor cures the host"
	model_set slow false
	says_like "under sched-gran=core --parked ends, and says that SMT is off" \
		'xen-msrshim-check --repair --parked --timeout 2; echo exit $?; xl info nr_cpus' 'SMT is as it was.*exit 3.2$'
}

for run in ${STRESS_ONLY:-hwp amd without_module command_line parked}; do $run; done
done_testing
