#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# libFuzzer on the rule parser and on the hypercall's argument checks.
. "${0%/*}/../unit/compile.sh"

need clang libclang-rt-14-dev
printf '"%s"\n' 0x 0x19a= 0x606= msr_ ia32_ epb= smi_count= stub: forward forward: pass , >"$WORK/words"
cd "$WORK"

for target in rules op; do
	compile $target clang -DFUZZ -fsanitize=fuzzer
	log=$(./$target -seed=1541 -max_total_time=30 -max_len=4200 -dict=words 2>&1 | tail -n 30 || true)
	like "$target: $(grep -o 'Done.*' <<<"$log")" "$log" 'Done [0-9]{5,} runs'
done

done_testing
