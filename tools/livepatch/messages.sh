# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: progress messages and errors.

# The next steps that several errors share.
see_above='fix the error that is shown above, and run the command again'
rebuild_xen="add the hypercall to Xen's source with $data/scripts/graft-xen, and rebuild Xen"

# printable: copy standard input with "?" for each control character, which outside text may have.
printable() {
	tr '\001-\011\013-\037\177' '?'
}

# one_line TEXT: print TEXT with its lines joined. So a message may be wrapped in the source, and a
# file name with a newline cannot pass for a message of its own.
one_line() {
	printf '%s\n' "$1" | sed 's/^[[:blank:]]*//' | paste -sd' ' - | printable
}

# say TEXT: print TEXT as one line, after the program's name.
say() {
	one_line "$me: $1"
}

# die CAUSE NEXT-STEP: print both, and exit with status 1.
die() {
	say "$1" >&2
	one_line "Next: $2" >&2
	exit 1
}

# need COMMAND:PACKAGE...: exit unless every COMMAND is installed, and name Debian's packages for them.
need() {
	missing_commands=''
	missing_packages=''
	for pair; do
		if command -v "${pair%:*}" >/dev/null; then
			continue
		fi
		missing_commands="$missing_commands ${pair%:*}"
		case "$missing_packages " in
		*" ${pair#*:} "*) ;;
		*) missing_packages="$missing_packages ${pair#*:}" ;;
		esac
	done
	if [ -n "$missing_commands" ]; then
		die "these programs are missing:$missing_commands" \
			"install them; on Debian: apt-get install$missing_packages"
	fi
}

# need_file FILE WHAT NEXT-STEP: exit unless FILE can be read. WHAT says what kind of file it is.
need_file() {
	if [ ! -f "$1" ] || [ ! -r "$1" ]; then
		die "cannot read the $2 $1" "$3"
	fi
}

# work_has_room: succeed if $work exists, the last step did not run out of space, and 4 MB more fit.
work_has_room() {
	if [ -z "$work" ]; then
		return 1
	fi
	if grep -qs 'No space left\|quota exceeded' "$work/log"; then
		return 1
	fi
	{ head -c 4000000 /dev/zero >"$work/room"; } 2>/dev/null
}

# die_if_full: exit if $work is full. Call this when a step there has failed, because on a full
# disk the step's own message would point to the wrong cause.
die_if_full() {
	if ! work_has_room; then
		die "there is no room in ${TMPDIR:-/tmp}, or it cannot be written" \
			"make room there, or set TMPDIR to another folder"
	fi
}

# quietly COMMAND...: run COMMAND. If it fails, show the end of its output, and fail too.
quietly() {
	if "$@" >"$work/log" 2>&1 </dev/null; then
		return 0
	fi
	die_if_full
	tail -n 20 "$work/log" | printable >&2
	return 1
}
