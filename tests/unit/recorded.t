#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The verdict on each report in tests/reports/, which the rig recorded on real boots of Xen.
# Each says at its top what it shows, and what the test that recorded it expected.
. "${0%/*}/check.sh"

need jq
reports=("$TOP"/tests/reports/*.txt)
holds "there are reports" "${#reports[@]} > 10"
for report in "${reports[@]}"; do
	like "${report##*/}: $(sed -n 's/^Recorded by [^:]*: //p' "$report")" \
		"$({ "$CHECK" --json --replay "$report" 2>&1 || true; } | verdict_line)" "$(sed -n 's/^Expect: //p' "$report")"
done

done_testing
