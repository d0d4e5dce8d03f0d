#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check's shape, from its built objects: no files call each other in a circle, and the judge is pure.
. "${0%/*}/../rig/rig.sh"

need build-essential
objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT
cd "$TOP/tools/check"
for source in *.c */*.c; do
	mkdir -p "$objects/$(dirname "$source")"
	gcc -std=gnu99 -D_GNU_SOURCE -DVERSION='"0"' "${CHECK_INCLUDES[@]}" -c "$source" -o "$objects/${source%.c}.o"
done
cd "$objects"

uses=$(symbol_uses ./*.o ./*/*.o | sed 's|\./||g')
# used_by REGEX: the files that the files which match use, one a line
used_by() { awk -v users="^($1)" '$1 ~ users { print $2 }' <<<"$uses" | sort -u; }
# users_of FILE
users_of() { awk -v file="$1" '$2 == file { print $1 }' <<<"$uses" | sort -u | xargs; }

holds "nm finds the calls between the check's files" "$(wc -l <<<"$uses") > 200"
is "no files call each other in a circle" "$(cut -d' ' -f1,2 <<<"$uses" | tsort 2>&1 >/dev/null || true)" ""
is "the judge neither reads the host nor prints" "$(used_by judge/ | grep -v ^judge/ | xargs)" "host.o idset.o pool.o sample.o text.o"
is "the printers read nothing of the host" "$(used_by print/ | grep -E '^(read|source)/' || true)" ""
is "only the table names an examiner" "$(awk '$3 ~ /^examine_/ { print $1 }' <<<"$uses" | sort -u)" judge/checks.o
is "the table names every examiner" "$(awk '$3 ~ /^examine_/ { print $3 }' <<<"$uses" | sort)" \
	"$(nm -g --defined-only judge/*.o | awk '$3 ~ /^examine_/ { print $3 }' | sort)"
is "findings are ranked in one place, which knows no examiner" \
	"$(users_of judge/rank.o), $(used_by judge/rank.o | grep ^judge/)" "judge/judge.o, judge/findings.o"

done_testing
