#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The fault audit, on cases from public reports.
. "${0%/*}/../rig/rig.sh"

list='grep ^0x $DEBUG/faults | tr -s " "'

for linux in 6.1 6.12; do
	boot linux=$linux
	must 'modprobe xen-msrshim; modprobe msr'
	must 'probe storm 0x606 3; probe safe 0x1a2; probe safe 0x1a2; probe write 0x150 1; probe safe 0x19a; probe safe 0x19c'
	says "$linux: refusals are listed, most frequent first" "$list" '0x606 MSR_RAPL_POWER_UNIT read 3 probe_storm [rig_probe]
0x1a2 MSR_TEMPERATURE_TARGET read 2 probe_safe [rig_probe]
0x150 MSR_OC_MAILBOX write 1 probe_write [rig_probe]'
	says_like "a real driver is named, even after it is gone" \
		"echo >\$DEBUG/faults; modprobe intel_rapl_msr; rmmod intel_rapl_msr; $list" \
		'0x611 MSR_PKG_ENERGY_STATUS read 1 rapl_msr_read_raw \[intel_rapl_msr\]'
	says "root can reset the list" "echo >\$DEBUG/faults; $list" ""

	must 'taskset 1 sh -c ". /etc/functions; for cpu in 0 1; do probe read_on 0x34 \$cpu; probe write_on 0x150 \$cpu; done"'
	says "an access through another CPU is put down to who asked" "$list" '0x34 MSR_SMI_COUNT read 2 probe_read_on [rig_probe]
0x150 MSR_OC_MAILBOX write 2 probe_write_on [rig_probe]'
	dom0 'echo >$DEBUG/faults; for cpu in 0 1; do taskset 1 /usr/sbin/rdmsr -p $cpu 0x1234; done' >/dev/null || true
	says "and one through the device to the program" "$list" "0x1234 - read 2 rdmsr (via /dev/cpu/N/msr)"
	says_like "it works in an NMI, and is traced" 'cd $TRACING; echo 1 >events/xen_msrshim/enable; probe nmi 0x611; cat trace' \
		'refused: msr=0x611 access=read caller=probe_nmi_handler'

	says "what does not fit is counted" 'echo >$DEBUG/faults; probe range 0x1000 300; grep -c ^0x $DEBUG/faults; tail -n 1 $DEBUG/faults' \
		$'300\n256\n# dropped: 44'
	says "a storm gets one line, with the rule" 'dmesg -c >/dev/null; probe storm 0x606 5000; dmesg | grep -o "xen-msrshim: .*"' "5000
xen-msrshim: reads of MSR 0x606 by probe_storm [rig_probe] fault over 200 times a second; the rule 0x606=stub:0 would stop that"
	must 'last_log | grep -o "0x[^ ]*=[^ ]*" >$PARAM/rules'
	trapped=$(traps 0x606)
	is "and that rule ends it" "$(dom0 probe storm 0x606 5000) $(traps 0x606)" "0 $trapped"
done

done_testing
