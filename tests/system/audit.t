#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The fault audit, on cases from public reports; and the fail rule.
. "${0%/*}/../rig/rig.sh"

list='grep ^0x $DEBUG/faults | tr -s " "'
reset='echo >$DEBUG/faults; forget_log'

for linux in ${KERNEL:-5.10 6.12}; do
	boot linux="$linux" smp=2
	expect_message 'xen-msrshim: .* fault over 200 times a second'
	must 'modprobe xen-msrshim; modprobe msr'
	must 'probe storm 0x606 3; probe safe 0x1a2; probe safe 0x1a2; probe write 0x150 1; probe safe 0x19a; probe safe 0x19c'
	says "$linux: refusals are listed, the most frequent first" "$list" '0x606 MSR_RAPL_POWER_UNIT read 3 probe_storm [rig_probe]
0x1a2 MSR_TEMPERATURE_TARGET read 2 probe_safe [rig_probe]
0x150 MSR_OC_MAILBOX write 1 probe_write [rig_probe]'
	says_like "$linux: a real driver is named, even after it is gone" \
		"$reset; modprobe intel_rapl_msr; rmmod intel_rapl_msr; $list" \
		'0x611 MSR_PKG_ENERGY_STATUS read 1 rapl_msr_read_raw \[intel_rapl_msr\]'
	says "$linux: root can empty the list" "$reset; $list" ""
	says "$linux: callers that take turns at one MSR are counted apart" \
		"for i in 1 2 3; do probe safe 0x34; probe storm 0x34 2; done >/dev/null; $list" \
		$'0x34 MSR_SMI_COUNT read 6 probe_storm [rig_probe]\n0x34 MSR_SMI_COUNT read 3 probe_safe [rig_probe]'

	says "$linux: frequent callers that take turns are counted apart too" \
		"$reset; for i in 1 2 3; do probe range 0x34 1; probe storm 0x34 50; on_vcpu 0 poll-msr 0 10 0 0x34; done >/dev/null; $list" \
		'0x34 MSR_SMI_COUNT read 150 probe_storm [rig_probe]
0x34 MSR_SMI_COUNT read 30 poll-msr (via /dev/cpu/N/msr)
0x34 MSR_SMI_COUNT read 3 probe_range [rig_probe]'
	must sleep 1.1

	must "$reset"'; taskset 1 sh -c ". /etc/functions; for cpu in 0 1; do probe read_on 0x34 \$cpu; probe write_on 0x150 \$cpu; done"'
	says "$linux: an access through another CPU is put down to who asked" "$list" '0x34 MSR_SMI_COUNT read 2 probe_read_on [rig_probe]
0x150 MSR_OC_MAILBOX write 2 probe_write_on [rig_probe]'
	dom0 "$reset"'; for cpu in 0 1; do taskset 1 /usr/sbin/rdmsr -p $cpu 0x1234; done' >/dev/null || true
	says "$linux: an access through /dev/cpu is put down to the program" "$list" "0x1234 - read 2 rdmsr (via /dev/cpu/N/msr)"
	says_like "$linux: a refusal in an NMI is audited and traced" \
		'cd $TRACING; echo 1 >events/xen_msrshim/enable; probe nmi 0x611; cat trace; echo 0 >events/xen_msrshim/enable' \
		'refused: msr=0x611 access=read caller=probe_nmi_handler'

	says "$linux: the count is exact when all CPUs fault at once" \
		"$reset"'; for mask in 1 2; do taskset $mask sh -c ". /etc/functions; probe write_storm 0x611 2000" & done >/dev/null; wait
		'"$list" "0x611 MSR_PKG_ENERGY_STATUS write 4000 probe_write_storm [rig_probe]"
	says "$linux: with audit=N nothing is recorded" "$reset"'; echo N >$PARAM/audit; probe storm 0x606 5; echo Y >$PARAM/audit
		probe safe 0x34; '"$list" $'5\nfault\n0x34 MSR_SMI_COUNT read 1 probe_safe [rig_probe]'
	says "$linux: what does not fit in the list is counted" \
		"$reset"'; probe range 0x1000 300; grep -c ^0x $DEBUG/faults; tail -n 1 $DEBUG/faults' $'300\n256\n# dropped: 44'
	says "$linux: a storm is listed in full, between two scans that each fill the list" \
		"{ probe raw_storm 0x606 5000; probe range 0x2000 600; } >/dev/null; $list | head -n 1" \
		"0x606 MSR_RAPL_POWER_UNIT read 5000 probe_raw_storm [rig_probe]"
	says_like "$linux: the retries of an ended storm are put down to its caller" \
		"$reset; probe storm 0x619 1000; $reset; sleep 0.1; probe safe 0x619; probe unsafe 0x619; $list" \
		'0x619 MSR_DRAM_ENERGY_STATUS read 1 probe_safe'

	must 'echo +0x606=fail >$PARAM/rules'
	trapped=$(traps 0x606)
	says "$linux: under a fail rule a safe read still fails, and an unsafe one gives 0" \
		'probe storm 0x606 5000; probe nmi 0x606; probe unsafe 0x606' $'5000\nfault\n0x0'
	is "$linux: under a fail rule no read enters Xen" "$(traps 0x606)" "$trapped"
done

done_testing
