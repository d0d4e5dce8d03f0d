# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# xen-msrshim-check, built outside the checkout, and the judge of its metrics.

CHECK_SOURCES=("$TOP/Makefile" "$TOP/tools/check" "$TOP/drivers/xen/msrshim/shim/names.c")

check_build() {
	copy_sources "${CHECK_SOURCES[@]}"
	make tools CFLAGS="-Wall -Wextra -Werror $*"
}

# check_program CFLAG...: the path of xen-msrshim-check, built by its Makefile
check_program() {
	local dir

	dir=$(cached check "$(digest "$*" "${CHECK_SOURCES[@]}")" "" check_build "$@") || exit
	echo "$dir/tools/xen-msrshim-check"
}

static_build() {
	copy_sources "${CHECK_SOURCES[@]}"
	make static CFLAGS="-O2 -Wall -Wextra -Werror" LDFLAGS=-Wl,--fatal-warnings
	install -D -t root/static build/xen-msrshim-check
}

# static_check: a folder that has only static/xen-msrshim-check, built by make static
static_check() {
	local dir

	dir=$(cached static-check "$(digest "${CHECK_SOURCES[@]}")" "" static_build) || exit
	echo "$dir/root"
}

musl_build() {
	copy_sources "${CHECK_SOURCES[@]}"
	make tools CC=musl-gcc CFLAGS="-O2 -Wall -Wextra -Werror"
}

# musl_check: the path of xen-msrshim-check, built with musl as on Alpine
musl_check() {
	local dir

	dir=$(cached musl-check "$(digest "${CHECK_SOURCES[@]}")" "" musl_build) || exit
	echo "$dir/tools/xen-msrshim-check"
}

# promtool ARG...: it is only unpacked, since installing its package would start a server
promtool() {
	local version dir

	version=$(version bookworm prometheus) || exit
	dir=$(cached prometheus "$(digest "$version")" "fetching promtool (10 seconds, once)" \
		unpack bookworm prometheus) || exit
	"$dir/usr/bin/promtool" "$@"
}

# verdict_line: the check's JSON, from standard input, as "RESULT CAUSE:PCPUS[/dDOMAIN...]... | verdict | next | notes | leads"
verdict_line() {
	local json

	json=$(cat)
	jq -r '[([.result, (.causes[] | "\(.cause):\(.pcpus | join(","))\(.domains // [] | map("/d\(.)") | join(""))")] |
		join(" ")), .verdict, .next,
		.notes[], (.leads[] | "lead \(.lead): \(.text)")] | join(" | ")' <<<"$json" 2>&1 || echo "$json"
}
