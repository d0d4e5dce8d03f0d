# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# xen-msrshim-check with sanitizers, on a made-up host under $XEN_MSRSHIM_ROOT.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

need build-essential jq
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# Without -no-pie, gcc 12's ASan can crash at start-up where addresses are very random.
SANITIZERS=(-g -O1 -no-pie "-fsanitize=address,undefined" -fno-sanitize-recover=all)
# A sanitizer's report must not pass for the check's WARNING, which is 1 too.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
CHECK=$(check_program "${SANITIZERS[@]}")

# The machine's own xl and xenpm must not be asked about a made-up host.
export PATH=$WORK/bin:$PATH
for tool in xl xenpm; do
	printf '#!/bin/sh\necho no %s here; exit 1\n' $tool | install -D /dev/stdin "$WORK/bin/$tool"
done

# fake_tools TOOL...: "TOOL COMMAND ..." then prints the file $WORK/COMMAND, and fails if there is none
fake_tools() {
	local tool

	for tool; do
		printf '#!/bin/sh\ncat "$WORK/$1" 2>/dev/null\n' >"$WORK/bin/$tool"
	done
}
export WORK

# The name would be a pattern to a program that forgot to escape it.
export XEN_MSRSHIM_ROOT="$WORK/a [host]"
SHIM=$XEN_MSRSHIM_ROOT/sys/hypervisor/msrshim

# host_file PATH TEXT
host_file() {
	mkdir -p "$XEN_MSRSHIM_ROOT${1%/*}"
	printf '%s\n' "$2" >"$XEN_MSRSHIM_ROOT$1"
}

# host "STATE [FILE=CONTENT...]"...: a pCPU for each. The nominal speed is 2100 MHz.
host() {
	local nr=0 pcpu words word

	rm -rf "$XEN_MSRSHIM_ROOT"
	mkdir -p "$XEN_MSRSHIM_ROOT/sys/bus/xen_cpu" "$SHIM"
	(cd "$SHIM" && seq -f pcpu%g 0 $(($# - 1)) | xargs -r mkdir)
	echo 2100 >"$SHIM/nominal_speed"
	echo ok >"$SHIM/status"
	: >"$SHIM/repair"
	for pcpu; do
		read -ra words <<<"state=$pcpu"
		for word in "${words[@]}"; do echo "${word#*=}" >"$SHIM/pcpu$nr/${word%%=*}"; done
		nr=$((nr + 1))
	done
}

# check OPTION...: all that it prints, then "exit STATUS"
check() { "$CHECK" "$@" 2>&1 && echo "exit 0" || echo "exit $?"; }

# timeless: standard input, without the time of the run that the JSON has
timeless() { sed -E 's/"time": [0-9]+/"time": 0/'; }

# json FILTER OPTION...: that part of the check's JSON
json() { { "$CHECK" --json "${@:2}" || true; } | jq -cr "$1" 2>&1 || true; }

# finds NAME REGEX [OPTION...]: about verdict_line
finds() { like "$1" "$({ "$CHECK" --json "${@:3}" 2>&1 || true; } | verdict_line)" "$2"; }

# distribution ID [ID_LIKE]
distribution() { host_file /etc/os-release "ID=$1"$'\n'"ID_LIKE=\"${2:-}\""; }

# loaded NAME=VALUE...: the module's parameters, over their defaults
loaded() {
	local word

	for word in repair=Y ignore_tpc=N enforce=N watch=60 pin=Y audit=Y epb= rules= "$@"; do
		host_file "/sys/module/xen_msrshim/parameters/${word%%=*}" "${word#*=}"
	done
}

# await COMMAND...: until it succeeds
await() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline)) || die "waited in vain for: $*"
		sleep 0.02
	done
}

# answers FILE TEXT...: FILE becomes a pipe that gives each TEXT to one reader, and then blocks
answers() {
	local file=$1 text

	rm -f "$file"
	mkfifo "$file"
	for text in "${@:2}"; do
		# shellcheck disable=SC2094 # the next reader gets a new pipe under the same name
		{
			echo "$text" >"$file.text"
			mkfifo "$file.next"
			mv "$file.next" "$file"
			cat "$file.text"
		} >"$file"
	done &
}
