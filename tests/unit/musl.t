#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check builds with musl, as on Alpine, and then says what it says with glibc.
. "${0%/*}/check.sh"

need musl-tools
cd "$WORK"
musl=$(musl_check)
like "it is linked with musl" "$(readelf -l "$musl")" 'ld-musl'

# alike NAME OPTION...: but for the one error that the two libraries word differently
alike() {
	is "$1" "$(CHECK=$musl check "${@:2}" | sed 's/Not supported/Operation not supported/' | timeless)" \
		"$(check "${@:2}" | timeless)"
}

for report in "$TOP"/tests/reports/*.txt; do
	alike "${report##*/} is replayed alike" --json --replay "$report"
done

host "cleared speed=2100 throttled_count=1" "throttled speed=500"
host_file /etc/modprobe.d/mine.conf 'options xen-msrshim rules=smi_count=fail # marker'
for release in 6.1.0-9-amd64 6.1.0-10-amd64 6.1.0-rc1; do
	host_file /lib/modules/$release/modules.dep ''
	host_file /lib/modules/$release/kernel/a.ko ''
done
printf '#!/bin/sh\necho "marker 0 1 1 r----- 1.0"; echo failed >&2; exit 1\n' >bin/xl
alike "a host is judged alike" --json
alike "a tool that fails is quoted alike" --repair --parked
"$musl" --report >by-musl || true
"$CHECK" --report >by-glibc || true
is "a report has the same lines, but for the clock's" "$(grep -v -e ^clock -e checksum by-musl)" "$(grep -v -e ^clock -e checksum by-glibc)"
like "glibc's build replays musl's report" "$(check --replay by-musl)" 'CRITICAL: .*exit 2$'
for mistake in --fix -xv --json=1 --rep --timeout -t 'word -t' 'word --quick'; do
	# shellcheck disable=SC2086 # some are two words
	alike "'$mistake' is refused alike" $mistake
done

done_testing
