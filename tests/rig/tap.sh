# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Assertions, in TAP. The plan comes last, so a test that stops early has failed.

ASSERTIONS=0 FAILURES=0

# Now, and for tests/run to repeat at the end.
tell_failure() { tee -a "${RIG_FAILURES:-/dev/null}" >&2; }

# verdict STATUS NAME GOT WANTED
verdict() {
	ASSERTIONS=$((ASSERTIONS + 1))
	if [ "$1" = 0 ]; then
		echo "ok $ASSERTIONS - $2"
		return
	fi
	FAILURES=$((FAILURES + 1))
	echo "not ok $ASSERTIONS - $2"
	printf '%s\n' "failed: $2" "   got: $3" "wanted: $4" | sed 's/^/# /' | tell_failure
}

# is NAME GOT WANTED
is() {
	local status=0

	[ "$2" = "$3" ] || status=1
	verdict $status "$@"
}

# like NAME GOT REGEX
like() {
	local status=0

	[[ $2 =~ $3 ]] || status=1
	verdict $status "$@"
}

# holds NAME ARITHMETIC
holds() {
	local status=0

	(($2)) || status=1
	verdict $status "$1" "$2" true
}

# says NAME COMMAND WANTED: about the output of a command in dom0
says() { is "$1" "$(dom0 "$2")" "$3"; }
says_like() { like "$1" "$(dom0 "$2")" "$3"; }

# passes NAME TEST: assert that another test file passes
passes() { like "$1 passes $2" "$(prove --exec '' "$TOP/tests/$2" || true)" 'Result: PASS'; }

# near NAME GOT WANTED: each figure is within 10%
near() {
	local got wanted i status=0

	read -ra got <<<"$2"
	read -ra wanted <<<"$3"
	[[ $2 =~ ^[0-9]+(\ [0-9]+)*$ && ${#got[@]} = "${#wanted[@]}" ]] || status=1
	for i in "${!wanted[@]}"; do
		((status || (10 * got[i] >= 9 * wanted[i] && 10 * got[i] <= 11 * wanted[i]))) || status=1
	done
	verdict $status "$@"
}

# faster NAME BEFORE AFTER: each figure has about doubled. The model takes half.
faster() {
	local before after i status=0

	[ "${MACHINE[icount]}" = yes ] || crash "without icount=yes the host's load would decide: $1"
	read -ra before <<<"$2"
	read -ra after <<<"$3"
	[[ "$2 $3" =~ ^[0-9]+(\ [0-9]+)+$ && ${#before[@]} = "${#after[@]}" ]] || status=1
	for i in "${!before[@]}"; do
		((status || 10 * after[i] > 19 * before[i])) || status=1
	done
	verdict $status "$1 ($2, then $3)" "$3" "over 1.9 times $2"
}

done_testing() {
	[ $FAILURES = 0 ] || [ -z "$QEMU_PID" ] || show_log
	halt
	echo "1..$ASSERTIONS"
	[ $FAILURES = 0 ]
}
