# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# xen-msrshim-check, built outside the checkout, and the judge of its metrics.

CHECK_SOURCES=("$TOP/Makefile" "$TOP/tools/check"
	"$TOP"/drivers/xen/msrshim/{shim/msr-names.h,pcpu/states.h,pin/cycles.c,pin/cycles.h,pin/chain.h,speedup.h})
# For a test that compiles some of the check's files itself.
export CHECK_INCLUDES=(-I"$TOP/tools/check" -I"$TOP/tools/check/kernel" -iquote "$TOP/drivers/xen/msrshim")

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

# symbol_uses OBJECT...: lines of "USER DEFINER SYMBOL", for what one object takes from another
symbol_uses() {
	nm -A -g "$@" | awk '
		{ split($1, where, ":") }
		$(NF - 1) == "U" { wants[where[1] " " $NF]; next }
		{ home[$NF] = where[1] }
		END { for (w in wants) { split(w, p, " "); if (p[2] in home) print p[1], home[p[2]], p[2] } }'
}

# promtool ARG...: it is only unpacked, since installing its package would start a server
promtool() {
	local version dir

	version=$(version bookworm prometheus) || exit
	dir=$(cached prometheus "$(digest "$version")" "fetching promtool (10 seconds, once)" \
		unpack bookworm prometheus) || exit
	"$dir/usr/bin/promtool" "$@"
}

# verdict_line: the check's JSON, from standard input, as "RESULT CAUSE:PCPUS[/dDOMAIN...]... | verdict | step | notes | leads".
# The parts of the step have " > " between them.
verdict_line() {
	local json

	json=$(cat)
	jq -r '[([.result, (.causes[] | "\(.cause):\(.pcpus | join(","))\(.domains // [] | map("/d\(.)") | join(""))")] |
		join(" ")), .verdict, if .step.now then [.step[] | values] | join(" > ") else .next end,
		.notes[], (.leads[] | "lead \(.lead): \(.text)")] | join(" | ")' <<<"$json" 2>&1 || echo "$json"
}
