# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: whether ours may go on top of other patches.

# Prints lines of "PATCH FUNCTION", from the list that Xen writes to its log.
# Each patch's entry ends with its build id.  An entry without one was cut short
# and may lack a function, so nothing is printed for that patch.
replaced_functions() {
    xl debug-keys x >/dev/null 2>&1 || return 0
    xl dmesg 2>/dev/null | sed -n 's/^(XEN) \(\[[^]]*\] \)\{0,1\}//p' | awk '
        /^.x. pressed - Dumping all livepatch/ { whole = part = "" }
        /^ name=/ { sub(/^ name=/, ""); sub(/ state=.*/, "")
                    patch = $0; part = "" }
        /^    [^ ]+ patch / { part = part patch " " $1 "\n" }
        /^build-id=/ { whole = whole part; part = "" }
        END { printf "%s", whole }'
}

# Our payload has its own copy of do_platform_op(), and of the static functions
# of that file, so it would bypass a patch to those.  Every other function it
# calls in Xen itself, where a patch stays in force.
check_others_are_apart() {
    [ -n "$others" ] || return 0
    replaced=$(replaced_functions)
    while read -r other; do
        functions=$(printf '%s\n' "$replaced" | PATCH="$other " awk '
            index($0, ENVIRON["PATCH"]) == 1 { print $NF }')
        shared=$(printf '%s\n' "$functions" |
                 grep -E 'do_platform_op|platform_hypercall\.c#') || shared=
        [ -z "$functions" ] || [ -n "$shared" ] || continue
        why=${shared:+It replaces $shared, and ours would undo that.}
        why=${why:-Xen does not show what it changes, so ours might undo it.}
        die "another live patch is applied: $other. $why" \
            "reboot into a Xen that has its fix built in, and apply again"
    done <<EOF
$others
EOF
}
