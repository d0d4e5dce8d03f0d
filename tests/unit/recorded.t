#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The verdict on each report in tests/reports/, which the rig recorded on real boots of Xen.
# Each says at its top what it shows, and what the test that recorded it expected.
. "${0%/*}/check.sh"

reports=("$TOP"/tests/reports/*.txt)
holds "there are reports" "${#reports[@]} > 10"
for report in "${reports[@]}"; do
	like "${report##*/}: $(sed -n 's/^Recorded by [^:]*: //p' "$report")" \
		"$({ "$CHECK" --json --replay "$report" 2>&1 || true; } | verdict_line)" "$(sed -n 's/^Expect: //p' "$report")"
done

like "a step that loads the module says first that it is missing" \
	"$(sed 's/modules.dep: has it/modules.dep:/' "$TOP/tests/reports/no-module-throttled.txt" | check --replay -)" \
	'Next: To rule clock modulation out, install the module.*Note: .*missing from the running kernel.*Install the module '
like "the performance data count a slow pCPU whose cause only the sample shows" \
	"$(check --plugin --replay "$TOP/tests/reports/sample-no-module.txt")" '^CRITICAL: [^|]*modulation[^|]*\|.* slow=[12];'

done_testing
