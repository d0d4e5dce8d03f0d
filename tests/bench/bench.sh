# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Figures from QEMU's icount, where a TSC tick is one instruction and runs repeat exactly.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

# A register that Xen traps and emulates, and that has no rule.
export EMULATED=0x19c

counting_boot() { boot smp=1 vcpus=1 icount=yes mitigations=on "$@"; }

# cost MSR [1]: instructions per safe read, or per unsafe one, with the loop around it
cost() { dom0 probe bench "$@"; }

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
