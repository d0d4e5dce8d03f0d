# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # the tool sets $me and $work
# Part of xen-msrshim-livepatch: progress and errors.

# Names and messages from outside may hold control characters.
printable() { tr '\001-\011\013-\037\177' '?'; }

# Joins the lines of a message.  So it may be wrapped in the source, and a file
# name with a newline cannot pass for a message of its own.
one_line() { printf '%s\n' "$1" | sed 's/^ *//' | paste -sd' ' - | printable; }

say() { one_line "$me: $1"; }

# die CAUSE NEXT-STEP
die() {
    say "$1" >&2
    one_line "Next: $2" >&2
    exit 1
}

# need COMMAND:PACKAGE...
need() {
    commands='' packages=''
    for tool; do
        ! command -v "${tool%:*}" >/dev/null || continue
        commands="$commands ${tool%:*}"
        case "$packages " in
        *" ${tool#*:} "*) ;;
        *) packages="$packages ${tool#*:}" ;;
        esac
    done
    [ -z "$commands" ] ||
        die "these programs are missing:$commands" \
            "install them; on Debian: apt-get install$packages"
}

# need_file FILE WHAT NEXT-STEP
need_file() {
    if [ ! -f "$1" ] || [ ! -r "$1" ]; then
        die "cannot read the $2 $1" "$3"
    fi
}

# Call this when a step in $work has failed.  On a full disk the step's own
# message would point to the wrong cause.
die_if_full() {
    if [ -z "$work" ] || grep -qs 'No space left\|quota exceeded' "$work/log" ||
       ! { head -c 4000000 /dev/zero >"$work/room"; } 2>/dev/null; then
        die "there is no room in ${TMPDIR:-/tmp}, or it cannot be written" \
            "make room there, or set TMPDIR to another folder"
    fi
}

# quietly COMMAND...: show its output only if it fails
quietly() {
    "$@" >"$work/log" 2>&1 </dev/null && return
    die_if_full
    tail -n 20 "$work/log" | printable >&2
    return 1
}
