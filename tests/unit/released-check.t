#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A program that was written for the check of release 4 (1.3) keeps working: the flags, JSON keys, metrics
# and performance labels are all still there, and the reports that release 4 wrote are still replayed.
. "${0%/*}/check.sh"

released() { grep -v '^#' "$TOP/tests/releases/4/$1"; }

# replay REPORT OPTION...: the exit status is the verdict, and no failure
replay() { "$CHECK" --replay "$@" 2>&1 || true; }

# names_in REPORT JSON: a line for each name that a program can see in the output
names_in() {
	jq -r 'paths | map(strings) | "json " + join(".")' <<<"$2"
	replay "$1" --prometheus | sed -nE 's/^# TYPE /metric /p; s/^(\w+\{cause="[^"]*").*/series \1/p'
	replay "$1" --plugin | sed -n '1s/.*|//p' | grep -oP '\w+(?==)' | sed 's/^/label /' || true
}

while read -r report judgement; do
	json=$(replay "$TOP/tests/reports/$report" --json)
	is "$report, which release 4 wrote, gets that release's result and causes" \
		"$(jq -r '[.result, .causes[].cause] | join(" ")' <<<"$json")" "$judgement"
	names_in "$TOP/tests/reports/$report" "$json" >>"$WORK/names"
done < <(released reports)
is "each JSON key, metric, cause and performance label of release 4 is there" \
	"$(released names | grep -vxFf "$WORK/names" || true)" ""

"$CHECK" --help | grep -oE -- '(^| )--?[a-zA-Z]+' | tr -d ' ' >"$WORK/flags"
is "each flag of release 4 is there" "$(released flags | grep -vxFf "$WORK/flags" || true)" ""

done_testing
