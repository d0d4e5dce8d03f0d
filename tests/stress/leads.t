#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each of the check's leads but disk-wait, from what a real Xen and Linux say; and none on a plain host.
. "${0%/*}/../system/causes.sh"

leads() { dom0 'xen-msrshim-check --quick --json' | jq -r '[.result, .leads[].lead] | join(" ")'; }
deep() { dom0 'xen-msrshim-check --interval 0.1 --count 1 --json 2>/dev/null' | jq '.pcpus[0].deep_percent'; }

boot icount=yes smp=1 power_on= with="xl xenpm" cpufreq=yes
must 'modprobe xen-msrshim; start_cpufreq'
is "a plain host has no lead" "$(leads)" OK
is "the live view shows no deep sleep where the firmware offers none" "$(deep)" 0

boot icount=yes smp=1 power_on= with="xl xenpm" xen=debug xen_args=clocksource=acpi mitigations=on
must modprobe xen-msrshim
is "the ACPI PM timer, a debug Xen and XPTI are leads, and the result stays OK" "$(leads)" "OK timer debug-build mitigations"
must 'mkdir /full; mount -t ramfs ramfs /full
	dd if=/dev/zero of=/full/up bs=1024k count=$(awk "/MemAvailable/ { print int(\$2 / 1024) - 34 }" /proc/meminfo)'
keep=leads finds "dom0 with about 34 MB left is a lead" \
	'^OK \|.*lead timer: .*PM timer.*lead debug-build: .*lead dom0-memory: dom0 has [2-4][0-9] MB.*lead mitigations: .*XPTI' --quick
says_like "a plain check's next step gives the leads, but for the mitigations" xen-msrshim-check \
	'Next: If the host is still slow, follow the leads below \(timer, debug-build, dom0-memory\), and see'
says_like "the report has the lines on the build, timers and mitigations, and the vCPUs, caps and memory" \
	'xen-msrshim-check --report --quick' \
	'MemAvailable.*current_kb.*xl dmesg:.*debug=y.*XPTI.*Platform timer is.*xl sched-credit2: 0 +256 +0.*xl vcpu-list: 0 +0 +0 +r--'

boot icount=yes smp=1 power_on= with="xl xenpm" cpufreq=yes c_states=yes
# Xen allows this machine only C1 by default.
must 'modprobe xen-msrshim; start_cpufreq; xenpm set-max-cstate 2; sleep 1'
keep=c-states finds "time in C2 is a lead" '^OK \|.*lead c-states: .*xenpm set-max-cstate 1' --quick
holds "the live view shows that time" "$(deep) > 20"
must xenpm set-max-cstate 1
is "the lead's command ends it, in the check and in the live view" "$(leads) $(deep)" "OK 0"

done_testing
