#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The sample on this machine's own CPU, which is not emulated. Beside load, none of 1,000 may show modulation.
. "${0%/*}/../rig/rig.sh"

need build-essential jq
check=$(check_program -O2)
work=$(mktemp -d)
load=()
trap 'kill "${load[@]}"; rm -rf "$work"' EXIT

# One task never rests, one starts programs, and one has a timer that interrupts 20,000 times a second.
gcc -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -o "$work/ticker" "$TOP/tests/unit/ticker.c"
sh -c 'while :; do :; done' &
load+=($!)
sh -c 'while :; do /bin/true; done' &
load+=($!)
for _ in {1..500}; do "$check" --quick --json || true; done >"$work/verdicts"
"$work/ticker" 50 &
load+=($!)
for _ in {1..500}; do "$check" --quick --json || true; done >>"$work/verdicts"

count() { jq -s "map(select($1)) | length" "$work/verdicts"; }
is "there are 1,000 verdicts" "$(count .result)" 1000
is "none names modulation, or has gaps that would on a Xen host" \
	"$(count 'any(.causes[]; .cause == "modulation") or (.sample.duty_percent // 100) < 85')" 0
holds "most have a speed, and rule gaps out" "$(count '.sample.mhz > 100 and .sample.duty_percent == 100') > 500"
like "the plain output has the sample" "$("$check" --quick || true)" $'\nSample: [0-9]+ MHz on [1-8] of'
is "no sample is taken of a host that is made up" "$(XEN_MSRSHIM_ROOT=$work "$check" --json | jq .sample || true)" null

done_testing
