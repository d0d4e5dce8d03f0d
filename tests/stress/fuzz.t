#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# libFuzzer on the rule parser, the hypercall's argument checks, and the check's --replay.
. "${0%/*}/../unit/compile.sh"

need clang libclang-rt-14-dev
printf '"%s"\n' 0x 0x19a= 0x606= msr_ ia32_ epb= smi_count= stub: forward forward: pass , >"$WORK/words"
cd "$WORK"

for target in rules op; do
	compile $target clang -DFUZZ -fsanitize=fuzzer
	log=$(./$target -seed=1541 -max_total_time=30 -max_len=4200 -dict=words 2>&1 | tail -n 30 || true)
	like "$target: $(grep -o 'Done.*' <<<"$log")" "$log" 'Done [0-9]{5,} runs'
done

# Format 1 has no checksum, so a changed report of that format gets through to the readers.
mkdir corpus
cp "$TOP"/tests/reports/*.txt corpus/
"$(check_program -O2)" --replay corpus/leads.txt --report >corpus/format-2.txt
clang -g -O1 -no-pie -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Wl,--wrap=errx -D_GNU_SOURCE \
	-DVERSION='""' "${CHECK_INCLUDES[@]}" "$TOP/drivers/xen/msrshim/pin/cycles.c" \
	"$TOP"/tools/check/{host,idset,pool,sample,text,*/*}.c \
	"$TOP/tests/unit/replay.c" -o replay
log=$(ASAN_OPTIONS=detect_leaks=0 ./replay -seed=1541 -max_total_time=60 -timeout=10 -close_fd_mask=2 corpus 2>&1 |
	tail -n 30 || true)
like "replay: $(grep -o 'Done.*' <<<"$log")" "$log" 'Done [0-9]{4,} runs'

done_testing
