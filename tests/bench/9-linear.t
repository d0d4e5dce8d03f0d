#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check's work grows no faster than the number of pCPUs. valgrind counts its instructions.
. "${0%/*}/bench.sh"
. "${0%/*}/../unit/check.sh"

need valgrind
CHECK=$(check_program -O2)

# instructions PCPUS OPTION: on a made-up host with fast, slow and parked threads of many speeds
instructions() {
	local pcpus=() nr

	for ((nr = 0; nr < $1; nr += 2)); do
		pcpus+=("cleared speed=$((400 + nr * 37 % 4000)) throttled_count=1" "offline parked=1")
	done
	host "${pcpus[@]}"
	valgrind --tool=callgrind --callgrind-out-file="$WORK/count" "$CHECK" --measure "$2" >/dev/null 2>&1 || true
	sed -n 's/^summary: //p' "$WORK/count"
}

for option in --measure --json --prometheus; do
	target "$option for 4,096 pCPUs against 400, for each pCPU" \
		"$(instructions 4096 $option) / $(instructions 400 $option) * 400 / 4096" " times" '<=' 1.05
done

done_testing
