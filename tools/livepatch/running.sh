# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: ask the running Xen about itself, and load and unload the payload.

# The payload's name in Xen's list of live patches.
patch_name=xen-msrshim
# To change its code, Xen must stop every physical CPU within 30 ms. If it could not,
# xen-livepatch exits with this status, and we try again.
busy_status=2
max_tries=30

# read_running_id: set $running_id to the running Xen's build id, or exit unless we are root in dom0.
# The id comes from xl, because Linux's file for it in sysfs is binary, and some kernels cut it short.
read_running_id() {
	if [ ! -e "$root/sys/hypervisor/type" ]; then
		die "no Xen is running" \
			"run this in dom0. To build for a Xen that is not running, use:
			$me build --image XEN.gz --output FILE"
	fi
	if [ "$(id -u)" != 0 ]; then
		die "only root can query or patch the running Xen" "run this with sudo"
	fi
	need xl:xen-utils xen-livepatch:xen-utils
	running_id=$(xl info build_id 2>&1) || true
	case $running_id in
	'' | *[!0-9a-f]*)
		die "xl info did not give Xen's build id: ${running_id:-it printed nothing}" \
			"run this in dom0, once Xen's services have started"
		;;
	esac
}

# hypercall_is_switched_off: succeed if Xen's command line has msr-op=off, in any of its spellings.
# The last such word counts, as it does in the payload.
hypercall_is_switched_off() {
	xl info xen_commandline | tr ' ' '\n' | awk '
		{ negated = sub(/^no-/, "") }
		/^msr-op(=(1|on|yes|true|enable)?)?$/ { off = negated }
		/^msr-op=(0|off|no|false|disable)$/ { off = !negated }
		END { exit !off }'
}

# read_state: set $other_patches to the names of the other applied patches, and $state to one of
#   APPLIED   our payload is applied
#   CHECKED   our payload is loaded, but not applied
#   ABSENT    our payload is not loaded
#   OFF       this Xen has no live patching
read_state() {
	state=''
	other_patches=''
	# xen-livepatch exits with 0 even if it cannot reach Xen, so its words decide.
	list=$(xen-livepatch list 2>&1) || true
	case $list in
	'Nothing to list' | ' ID '*) ;;
	*'Error 38:'* | *'Error 95:'*)
		# These are ENOSYS and EOPNOTSUPP.
		state=OFF
		return
		;;
	*)
		die "xen-livepatch cannot list the live patches: $list" \
			"run this in dom0, with the Xen tools of the version that is running"
		;;
	esac

	# Each row of the list is "NAME | STATE ...".
	state=$(printf '%s\n' "$list" | sed -n "s/^$patch_name *| \([A-Z]*\).*/\1/p")
	state=${state:-ABSENT}
	other_patches=$(printf '%s\n' "$list" | sed -n -e "/^$patch_name *|/d" -e 's/ *| APPLIED.*//p')
}

# check_ours_is_on_top: after a failed revert, exit if the cause was a patch applied after ours.
# Xen reverts only the patch that was applied last, but it lists patches in the order of upload.
# It refuses with the same error as when it is busy, so only its log tells the two apart.
check_ours_is_on_top() {
	last_message=$(xl dmesg 2>/dev/null | grep "livepatch: $patch_name: " | tail -n 1)
	case $last_message in
	*": can't unload. Top is "?*) top_patch=${last_message##*. Top is } ;;
	*) return 0 ;;
	esac
	# The message may be an old one, about a patch that has gone since.
	if printf '%s\n' "$other_patches" | grep -qxF -- "$top_patch"; then
		die "another live patch is applied on top of xen-msrshim's: $top_patch" \
			"revert $top_patch first"
	fi
}

# try_until STATE apply|revert|unload [FLAG]: run xen-livepatch until $state is STATE.
# Try again while Xen is busy. After a failure, $action_status and $action_output say why.
try_until() {
	tries=1
	while :; do
		action_status=0
		action_output=$(xen-livepatch "$2" $patch_name ${3:+"$3"} 2>&1) || action_status=$?
		read_state
		if [ "$state" = "$1" ]; then
			return 0
		fi
		if [ "$2" = revert ]; then
			check_ours_is_on_top
		fi
		if [ $action_status != $busy_status ] || [ $tries -ge $max_tries ]; then
			return 1
		fi
		tries=$((tries + 1))
		say "Xen could not stop all physical CPUs in time; trying to $2 again ($tries of $max_tries)"
		sleep 0.5
	done
}

# failed_to VERB: exit with the reason why try_until failed.
failed_to() {
	if [ "$action_status" = $busy_status ]; then
		die "Xen was too busy to $1 the live patch, in each of $max_tries tries" \
			"try again when the host has less load"
	fi
	die "Xen refused to $1 the live patch: $action_output" "look for Xen's reason in xl dmesg"
}

# unload_patch: unload our payload, if it is loaded but not applied.
unload_patch() {
	if [ "$state" != CHECKED ]; then
		return
	fi
	if ! try_until ABSENT unload; then
		failed_to unload
	fi
}

# revert_patch: revert our payload, which stays loaded.
revert_patch() {
	if ! try_until CHECKED revert; then
		failed_to revert
	fi
}

# load_patch FILE: upload the payload FILE to Xen, and apply it.
load_patch() {
	# Xen does not apply a reverted payload again, because its variables have been used.
	unload_patch
	loading=true
	if ! action_output=$(xen-livepatch upload $patch_name "$1" 2>&1); then
		die "Xen refused the payload: $action_output" \
			"look for Xen's reason in xl dmesg. A payload fits only the binary that it was built for.
			To build a new one, delete $1, and run: $me apply"
	fi

	# Xen expects a payload to name the patch that was applied last. Our payload names only Xen's
	# binary, so on top of another patch Xen must skip that check.
	apply_flag=''
	if [ -n "$other_patches" ]; then
		apply_flag=--nodeps
	fi
	if ! try_until APPLIED apply "$apply_flag"; then
		failed_to apply
	fi
	loading=false
}

# settle_patch: after a failure or a signal in load_patch, leave the payload applied or unloaded.
settle_patch() {
	read_state
	if [ "$state" != CHECKED ]; then
		return 0
	fi
	if try_until ABSENT unload; then
		return 0
	fi
	# If Xen was still applying the payload, the unload fails and the payload ends up applied.
	if [ "$state" != APPLIED ]; then
		failed_to unload
	fi
}
