#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# With no setting, a storm of refused reads ends, and each caller still gets what the fault would give.
. "${0%/*}/../rig/rig.sh"

# entered MSR COMMAND: its output, and then how many of its reads entered Xen, by the CPU's record
entered() {
	local before output

	before=$(traps "$1")
	output=$(dom0 "$2")
	echo "$output $(($(traps "$1") - before))"
}
# ends NAME MSR COMMAND OUTPUT: all reads fail, and after the first 200 only a few enter Xen
ends() { like "$1" "$(entered "$2" "$3")" "^$4 2[0-4][0-9]\$"; }
counts() { dom0 'get $SHIM/refused_count $SHIM/spared_count'; }
# log_of MSR: what the log says of its storm
log_of() { dom0 "await sh -c 'dmesg | grep \"MSR $1 \"'; driver_log | grep 'MSR $1 '"; }

boot icount=yes smp=2 linux="${KERNEL:-6.1}"
expect_message 'xen-msrshim: .* fault over 200 times a second'
must 'modprobe msr; modprobe xen-msrshim'

read -r refused spared < <(counts)
result=$(entered 0x606 'poll-msr 1 5000 0 0x606')
read -r refused_now spared_now < <(counts)
like "a program that polls /dev/cpu gets EIO each time, and stops entering Xen" "$result" '^5000 reads failed 2[0-4][0-9]$'
is "refused_count has the reads that entered Xen, and spared_count the others" \
	"$((refused_now - refused)) $((spared_now - spared))" "${result##* } $((5000 - ${result##* }))"
says_like "the audit names the register and the caller of an ended storm" 'grep ^0x606 $DEBUG/faults | xargs' \
	"^0x606 MSR_RAPL_POWER_UNIT read ${result##* } poll-msr \(via"
like "a spared read gives 0 to a caller that checks for no error" "$(entered 0x606 'probe storm 0x606 1000; probe unsafe 0x606')" \
	'^1000.0x0 ([0-9]|20[0-9])$'

result=$(entered 0x611 'poll-msr 0 2500 1000 0x611')
holds "in a storm of 2.5 s, Xen is asked again at least every 100 ms" "${result##* } >= 201 + 22 && ${result##* } < 300"
is "the log says once that a storm was ended" "$(log_of 0x611)" \
	"ended a storm: Xen refused reads of MSR 0x611 by poll-msr (via /dev/cpu/N/msr) over 200 times a second, and they now fail without entering Xen"
says_like "the check has a note for an ended storm" 'poll-msr 0 99999 100 0x611 & sleep 0.2; xen-msrshim-check --quick; kill $!' \
	'OK: .*Note: [^:]*has ended a storm of refused reads of MSR 0x611'

ends "a storm in NMIs ends" 0x619 'probe nmi_storm 0x619 1000' 1000
like "with interrupts off, and so the time standing still, Xen is still asked again" \
	"$(entered 0x639 'probe irqoff_storm 0x639 100000')" '^100000 2(0[6-9]|[1-4][0-9])$'
ends "a storm that goes round 16 MSRs ends" 0x3fa 'poll-msr 0 1000 0 $(seq $((0x3f0)) $((0x3ff)))' "16000 reads failed"
ends "a storm ends with audit=N" 0x641 'echo N >$PARAM/audit; probe storm 0x641 2000; echo Y >$PARAM/audit' 2000
like "after a change of rules, and after a rescan, Xen is asked at once" "$(entered 0x613 'probe storm 0x613 999
	echo +0x35=fail >$PARAM/rules; probe safe 0x613; probe storm 0x613 999; echo 1 >$SHIM/rescan; probe safe 0x613')" ' 40[5-9]$'
says "a rule wins over a remembered refusal" 'probe storm 0x61b 1000; echo 0x61b=stub:7 >$PARAM/rules; probe safe 0x61b' $'1000\n0x7'

is "pass exempts an MSR" "$(entered 0x60d 'probe storm 0x60d 1000 >/dev/null; echo 0x60d=pass >$PARAM/rules; probe storm 0x60d 2000')" \
	"2000 2202"
like "the log says why an exempt storm goes on, and where to find the remedy" "$(log_of 0x60d)" \
	'\(outcome: exempt\) because a pass rule exempts it.* see xen-msrshim\(4\)'
is "a register that Linux relies on is never remembered" "$(entered 0x6a0 'probe storm 0x6a0 2000')" "2000 2000"
like "the log says that Linux relies on it" "$(log_of 0x6a0)" 'by probe_storm \[rig_probe\] .*Linux relies on this MSR'
is "a storm of raw RDMSRs goes on" "$(entered 0x60a 'probe raw_storm 0x60a 2000')" "2000 2000"
like "the log says that no hook sees a raw RDMSR" "$(log_of 0x60a)" '^reads of MSR 0x60a by probe_raw_storm .*uses RDMSR itself'
says_like "a storm that was ended is no longer listed once it is a trickle" \
	'probe storm 0x60e 1000; grep ^0x60e $DEBUG/storms; poll-msr 0 8 200000 0x60e; echo "[$(grep ^0x60e $DEBUG/storms)]"' \
	'0x60e read ended 202 probe_storm.*\[\]$'
read -r refused _ < <(counts)
says "no write is skipped, even while reads of that MSR are" 'probe storm 0x150 1000; probe write_storm 0x150 2000' $'1000\n2000'
read -r refused_now _ < <(counts)
holds "each of those writes faulted" "$refused_now - $refused >= 2200"
like "the log says that a write is never skipped" "$(log_of 0x150)" 'writes of MSR 0x150 by probe_write_storm .*never skipped'
says_like "the check names a storm that goes on, with its register, rate and caller" \
	'while probe write_storm 0x150 2000; do :; done >/dev/null & sleep 0.1; xen-msrshim-check --quick; echo "exit $?"; kill $!' \
	'WARNING: Xen refuses a flood of [0-9,]{5,} MSR accesses a second: writes of MSR 0x150.* by probe_write_storm.*exit 1$'

# This can use up the log's allowance of lines, so it comes after each test that looks for a line.
says "more storming MSRs than fit all still fail" 'poll-msr 0 250 0 $(seq $((0x2000)) $((0x2063))); sleep 1.1' "25000 reads failed"

must 'probe straddle 0x60b'
trapped=$(traps 0x60b)
suspend_and_wake
is "after a resume Xen is asked at once: 201 reads begin the storm, one is remembered, and one is new" \
	$(($(traps 0x60b) - trapped)) 203

must 'mount -t securityfs none /sys/kernel/security; echo integrity >/sys/kernel/security/lockdown'
ends "a storm ends under lockdown" 0x60c 'probe storm 0x60c 2000' 2000

# Under msr-relaxed, Xen refuses just what the pCPU does.
boot icount=yes smp=2 linux="${KERNEL:-6.1}" xen_args="dom0_vcpus_pin dom0=msr-relaxed"
refuse 1 0x1a2
must 'modprobe msr; modprobe xen-msrshim; poll-msr 1 99999999 100 0x1a2 >/tmp/polled &
	await sh -c "dmesg | grep \"ended a storm\""'
says "a refusal on one vCPU says nothing of another" 'poll-msr 0 1 0 0x1a2; cat /tmp/polled' "0 reads failed, and then one gave 0x0"
refuse 1 0
says_like "a register that becomes readable in the middle of a storm is read" 'await test -s /tmp/polled; cat /tmp/polled' \
	'^[0-9]{3,} reads failed, and then one gave 0x0$'

refuse 1 0x1a2
must 'n=$(get $SHIM/spared_count); on_vcpu 1 probe recover 0x1a2 50000 >/tmp/recovered &
	until [ "$(get $SHIM/spared_count)" -gt $((n + 100000)) ]; do sleep 0.01; done'
refuse 1 0
says "after a read has worked, no later one fails from the old refusal" 'await test -s /tmp/recovered; cat /tmp/recovered' 0

done_testing
