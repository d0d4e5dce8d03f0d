# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Figures from QEMU's icount, where a TSC tick is one instruction and runs repeat exactly.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

# A register that Xen traps and emulates, and that has no rule.
export EMULATED=0x19c

counting_boot() { boot smp=1 vcpus=1 icount=yes mitigations=on "$@"; }

# cost MSR [1|2]: instructions per safe read, or per unsafe one, or per write, with the loop around it
cost() { dom0 probe bench "$@"; }

# storm MSRS [READS]: the mean instructions per read, over a whole storm that goes round so many MSRs
storm() { dom0 probe mean "$1" $((${2:-4000000} / $1)); }

# storm_targets BARE BARE-16: in a machine that has had no storm yet
storm_targets() {
	local one sixteen

	one=$(storm 1)
	must sleep 2
	sixteen=$(storm 16)
	echo "# a storm of one MSR: $1 bare, $one now; of 16: $2 bare, $sixteen now"
	target "a storm of one MSR against the fault" "$1 / $one" " times cheaper" '>=' 30 45
	target "a storm of 16 MSRs against the fault" "$2 / $sixteen" " times cheaper" '>=' 25 40
}

# calc FORMAT EXPRESSION
calc() { awk "BEGIN { printf \"$1\", $2 }"; }

# target NAME EXPRESSION UNIT '>='|'<=' MUST [AIM]
target() {
	local value aim=''

	value=$(calc %.2f "$2")
	if [ $# = 6 ]; then
		aim=", aim $6: met"
		[ "$(calc %d "($value $4 $6)")" = 1 ] || aim=", aim $6: missed"
	fi
	holds "$1: $value$3 (must $4 $5$aim)" "$(calc %d "($value $4 $5)")"
}

# 64 rules, two of which are for the defaults' registers
full_set() { printf '0x19a=stub:0,0x1b0=stub:6,' && printf '0x%x=stub:1,' $(seq $((0x1000)) $((0x103d))); }
