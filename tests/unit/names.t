#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The table of MSR names, against Linux's and Xen's msr-index.h and against release 1.
. "${0%/*}/../rig/rig.sh"

need_rig
need build-essential
linux=$(linux_source 6.12)/pristine/arch/x86/include/asm/msr-index.h
xen=$(xen_source)/src/xen/arch/x86/include/asm/msr-index.h
names=$TOP/drivers/xen/msrshim/shim/msr-names.h

# The headers mark no groups, so a register's name must tell.
thermal='THERM|TEMPERATURE|THRM|FEEDBACK'
power='POWER_|PWR|RAPL|ENERGY|_PP[01]_|_VR_|_TDP_|_PM_|_HDC_|PACKAGE_CTRL|POWERON|EPMR|PSOR'
idle='CST|RESIDENCY|_C[0-9]+_RES|IRTL|DEMOTION|C1E|UMWAIT'
frequency='FREQ|_RATIOS?($|_)|TURBO|VID(S|_)|PSTATE|HWP|CPPC|[AMP]PERF$|IRPERF|PTSC|CLK|PLATFORM_INFO|LIMIT_REASONS'
frequency+='|(IA32|AMD|PKG|DRAM)_PERF_(CTL|STATUS)$'
# This one scales a guest's TSC, and has nothing to do with the CPU's clock.
other='TSC_RATIO'

# Every list below has lines of "NUMBER NAME".
canonical() { while read -r number name _; do printf '0x%x %s\n' "$number" "$name"; done; }
# A rule may leave these prefixes out, and may use either case.
bare() { awk '{ $2 = toupper($2); sub(/^MSR_/, "", $2); sub(/^IA32_/, "", $2); print }' | sort -u; }
shown() { awk '!seen[$1]++' | sort; }

# registers_of HEADER: its defines also hold masks, which have no value in the ranges of MSRs
registers_of() {
	sed -nE 's/^#define\s+(MSR_\w+)\s+(_AC\()?(0x[0-9a-fA-F]+)(U?(\s.*)?|, U\).*)$/\3 \1/p' "$1" | canonical |
		grep -E '^0x([0-9a-f]{1,3}|1[0-9a-f]{3}|c00[01][0-9a-f]{4}) '
}

# The preprocessor turns each row into "NUMBER NAME;NUMBER ALIAS".
table=$(gcc -E -P -D'MSR_NAME(number, name, alias)=number name;number alias' "$names" |
	tr -d '"' | tr ';' '\n' | grep -v ' NULL$' | canonical)
released=$(grep -v '^#' "$TOP/tests/releases/1/msr-names" | canonical)
# lacking: the lines of the input that the table does not have
lacking() { bare | comm -23 - <(bare <<<"$table"); }

for project in Linux Xen; do
	[ $project = Linux ] && header=$linux || header=$xen
	known=$(registers_of "$header")
	wanted=$(grep -E "$thermal|$power|$idle|$frequency" <<<"$known" | grep -vE "$other")
	holds "$project's header yields over 30 thermal, power, C-state and frequency registers" "$(wc -l <<<"$wanted") > 30"
	is "the table has $project's name and number for each thermal, power, C-state and frequency register" \
		"$(lacking <<<"$wanted")" ""
	is "no name in the table has another number in $project's header" \
		"$(join -j 2 <(bare <<<"$table" | sort -k 2,2) <(bare <<<"$known" | sort -k 2,2) | awk '$2 "" != $3 ""')" ""
done

for number in 0x630 0xc0010064 0xc00102b0 0xc001102c; do
	like "$number, which users have met, has a name" "$(grep -m 1 "^$number " <<<"$table" || true)" ' MSR_'
done
is "no name is in the table twice, once MSR_ and IA32_ are dropped" \
	"$(cut -d' ' -f2 <<<"${table^^}" | sed 's/^MSR_//; s/^IA32_//' | sort | uniq -d)" ""
is "each name of release 1 keeps its number" "$(lacking <<<"$released")" ""
is "each number that release 1 named is shown by the same name" \
	"$(shown <<<"$released" | comm -23 - <(shown <<<"$table"))" ""

done_testing
