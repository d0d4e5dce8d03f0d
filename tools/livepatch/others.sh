# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: decide whether our live patch may go on top of other live patches.
#
# Our payload has its own copy of do_platform_op(), and of the static functions of
# platform_hypercall.c, so it would bypass another patch's fix to one of those. It calls every other
# function in Xen itself, where a fix stays in force.

# print_xen_log: print Xen's log, without the "(XEN)" and the time at the start of each line.
print_xen_log() {
	xl dmesg 2>/dev/null | sed -n 's/^(XEN) \(\[[^]]*\] \)\{0,1\}//p'
}

# list_replaced_functions: print a line of "PATCH FUNCTION" for each function that a live patch
# replaces. Xen shows that list only in its log, after the debug key x.
list_replaced_functions() {
	if ! xl debug-keys x >/dev/null 2>&1; then
		return 0
	fi
	print_xen_log | awk '
		# Only the last list in the log counts.
		/^.x. pressed - Dumping all livepatch/ {
			list = ""
			entry = ""
		}
		/^ name=/ {
			patch = $0
			sub(/^ name=/, "", patch)
			sub(/ state=.*/, "", patch)
			entry = ""
		}
		/^    [^ ]+ patch / { entry = entry patch " " $1 "\n" }

		# The build id ends an entry. An entry without one was cut short and may lack a
		# function, so it is left out.
		/^build-id=/ {
			list = list entry
			entry = ""
		}
		END { printf "%s", list }'
}

# check_other_patch NAME: exit unless $replaced shows that our payload leaves that patch in force.
check_other_patch() {
	next_step='reboot into a Xen that has the fix of that live patch built in, and run apply again'

	functions=$(printf '%s\n' "$replaced" | PREFIX="$1 " awk 'index($0, ENVIRON["PREFIX"]) == 1 { print $NF }')
	if [ -z "$functions" ]; then
		die "another live patch is applied: $1. Xen does not show what it changes, so the
			xen-msrshim live patch might undo its fix." "$next_step"
	fi
	if shared=$(printf '%s\n' "$functions" | grep -E 'do_platform_op|platform_hypercall\.c#'); then
		die "another live patch is applied: $1. It replaces $shared, and the xen-msrshim live
			patch would undo that fix." "$next_step"
	fi
}

# check_other_patches: exit if our payload might undo any of $other_patches.
check_other_patches() {
	if [ -z "$other_patches" ]; then
		return
	fi
	replaced=$(list_replaced_functions)
	while read -r other; do
		check_other_patch "$other"
	done <<EOF
$other_patches
EOF
}
