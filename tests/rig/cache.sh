# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The cache: what is slow to make is made once, under a name that its inputs decide.

CACHE=${RIG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/xen-msrshim}
JOBS=$(nproc)
export JOBS

say() { echo "# rig: $*" >&2; }
die() { say "$*"; exit 1; }

# A test may be capturing stderr when something is first needed. Progress must not land in its result.
exec {PROGRESS}>&2
progress() { say "$*" 2>&"$PROGRESS"; }

# digest WORD|PATH...: a short hash of the words, and of the sources under the absolute paths
digest() {
	local input

	for input; do
		case $input in
		/*) (cd "$TOP" && sources "${input#"$TOP"/}" | xargs -r sha256sum) ;;
		*) echo "$input" ;;
		esac
	done | sha256sum | cut -c1-12
}

# sources PATH...: the files there, less what a build in the checkout leaves
sources() {
	find "$@" -type f ! -name '.*' ! -name '*.o' ! -name '*.ko' ! -name '*.mod' \
		! -name '*.mod.c' ! -name modules.order ! -name Module.symvers \
		! -name xen-msrshim-check ! -path '*drivers/xen/msrshim/features.h' | LC_ALL=C sort
}

# logged LOG COMMAND...: run it, and stop with the end of its output if it fails.
# It gets a shell of its own, because bash ignores "set -e" under anything whose status is tested.
logged() {
	local log=$1
	shift
	RIG_CACHE=$CACHE bash -c '. "$1"; shift; "$@"' rig "$RIG/rig.sh" "$@" >"$log" 2>&1 </dev/null && return
	tail -n 40 "$log" | sed 's/^/# /' >&2
	die "$1 failed; the whole output is in $log"
}

# cached NAME KEY MESSAGE BUILDER [ARG...]: print the entry's folder.
# If it is missing, BUILDER first fills it, as its working directory.
cached() {
	local dir=$CACHE/$1-$2 message=$3
	shift 3
	mkdir -p "$CACHE"
	(
		flock 9
		[ ! -e "$dir/.done" ] || exit 0
		[ -z "$message" ] || progress "$message"
		rm -rf "$dir" && mkdir "$dir" && cd "$dir" || exit
		logged "$dir.log" "$@" 9>&-
		touch .done
	) 9>"$dir.lock" || exit
	echo "$dir"
}
