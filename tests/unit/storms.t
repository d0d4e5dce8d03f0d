#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the check says of floods and storms of refused MSR accesses, on a made-up host whose counts climb.
. "${0%/*}/check.sh"

STORMS=/sys/kernel/debug/xen-msrshim/storms

# counts NUMBER...: what refused_count gives to each reader in turn
counts() { answers "$SHIM/refused_count" "$@"; }

host ok
echo 7 >"$SHIM/spared_count"
while read -r outcome step; do
	host_file $STORMS "# a comment
0x606 read $outcome 50 a \"poller\"|x (via /dev/cpu/N/msr)"
	counts 0 10000000 20000000
	like "a storm that goes on as $outcome is a warning, with the register, the caller and a step" "$(check --quick -t 30)" \
		"WARNING: Xen refuses a flood of [0-9]+ MSR accesses a second: reads of MSR 0x606 \(MSR_RAPL_POWER_UNIT\) by a \"poller\"\?x.*$step.*exit 1\$"
done <<'END'
write never skips a write
fixup Kernel code reads the MSR directly.*Next: Stop the program or driver.*CONFIG_XEN_MSRSHIM=y
protected relies on
exempt add \+0x606=fail after it.*stored settings
spread echo \+0x606=fail >.*rules=\+0x606=fail
direct RDMSR itself
END

counts 0 10000000 20000000
is "the JSON has the storm" "$({ "$CHECK" --quick --json -t 30 || true; } |
	jq -c '[.causes, .refused_count, .spared_count, .refused_per_second > 10000, .storms[0].msr, .storms[0].outcome]')" \
	'[[{"cause":"msr-storm","pcpus":[]}],20000000,7,true,"0x606","direct"]'
counts 0 10000000 20000000
like "the metrics have the storm" "$(check --prometheus -t 30)" 'refused_total 20000000.*spared_total 7.*found\{cause="msr-storm"\} 1'
counts 0 10000000 10000000
like "a burst is no flood" "$(check --quick -t 30)" 'OK: .*exit 0$'

host_file $STORMS '0x1234 read ended 50 -'
counts 60
like "a storm that has been ended is a note, and is not watched" "$(check --quick -t 30)" \
	'^OK: .*Note: xen-msrshim has ended a storm of refused reads of MSR 0x1234 by an unknown caller.*exit 0$'
rm "$XEN_MSRSHIM_ROOT$STORMS"
counts 10000000 20000000 30000000 40000000
like "without the list, the rate is given alone" "$(check --quick -t 30)" 'a second\..  (Only root|The module lists no).*exit 1$'
counts 10000000 10000000
like "a flood that is over gets one glance" "$(check --quick -t 30)" 'OK: .*exit 0$'

host ok
host_file /dev/kmsg '4,1,1,-;unchecked MSR access error: RDMSR from 0x606 at rIP: 0xffffffff81000000 (f+0x1/0x2)
4,2,2,-;unchecked MSR access error: WRMSR to 0x1b0 (tried to write 0x0000000000000006) at rIP: 0x1'
fake_tools xl
echo '(XEN) emul-priv-op.c:1038:d0v0 RDMSR 0x00000034 unimplemented' >"$WORK/dmesg"
is "the report names the registers in both logs" "$(check --report --quick | grep -oE '\[(MSR|IA32)\w*\]' | sort -u | xargs)" \
	'[IA32_ENERGY_PERF_BIAS] [MSR_RAPL_POWER_UNIT] [MSR_SMI_COUNT]'

done_testing
