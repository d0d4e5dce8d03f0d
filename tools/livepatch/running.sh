# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: the running Xen, and its live patches.

# The payload's name in Xen's list.
name=xen-msrshim
max_tries=30

# Sets $running_id.  It comes from xl, since Linux's file for it in sysfs is
# binary, and some kernels cut that short.
read_running_id() {
    [ -e "$root/sys/hypervisor/type" ] ||
        die "no Xen is running" \
            "run this in dom0. To build for a Xen that is not running, use:
             $me build --image XEN.gz --output FILE"
    [ "$(id -u)" = 0 ] ||
        die "only root can ask the running Xen" "run this with sudo"
    need xl:xen-utils xen-livepatch:xen-utils
    running_id=$(xl info build_id 2>&1) || true
    case $running_id in
    '' | *[!0-9a-f]*)
        die "xl does not give Xen's build id: ${running_id:-it has none}" \
            "run this in dom0, once Xen's services have started"
        ;;
    esac
}

# The last word about msr-op on Xen's command line counts, as in the payload.
hypercall_is_switched_off() {
    xl info xen_commandline | tr ' ' '\n' | awk '
        { negated = sub(/^no-/, "") }
        /^msr-op(=(1|on|yes|true|enable)?)?$/ { off = negated }
        /^msr-op=(0|off|no|false|disable)$/ { off = !negated }
        END { exit !off }'
}

# Sets $others to the other applied patches, and $state to one of
#   APPLIED
#   CHECKED   loaded, but not applied
#   ABSENT
#   OFF       this Xen has no live patching
# xen-livepatch exits with 0 even if it cannot reach Xen, so its words decide.
read_state() {
    list=$(xen-livepatch list 2>&1) || true
    state='' others=''
    case $list in
    'Nothing to list' | ' ID '*) ;;
    # ENOSYS and EOPNOTSUPP
    *'Error 38:'* | *'Error 95:'*) state=OFF && return ;;
    *)
        die "xen-livepatch cannot list the live patches: $list" \
            "run this in dom0, with the tools of the running Xen"
        ;;
    esac
    state=$(printf '%s\n' "$list" | sed -n "s/^$name *| \([A-Z]*\).*/\1/p")
    state=${state:-ABSENT}
    others=$(printf '%s\n' "$list" | sed -n "/^$name *|/d; s/ *| APPLIED.*//p")
}

# Xen reverts only the patch that was applied last, but lists them in the order
# of upload.  It refuses with the same error as when it is busy, so only its log
# tells the two apart.
check_ours_is_on_top() {
    top=$(xl dmesg 2>/dev/null | grep "livepatch: $name: " |
          sed -n "\$s/.*: can't unload\\. Top is //p")
    [ -n "$top" ] && printf '%s\n' "$others" | grep -qxF -- "$top" || return 0
    die "another live patch is applied on top of ours: $top" \
        "revert that one first"
}

# try_until STATE apply|revert|unload [FLAG]
# Xen must stop every pCPU within 30 ms.  If it could not, the exit status is 2.
try_until() {
    tries=1
    while :; do
        result=0
        said=$(xen-livepatch "$2" $name ${3:+"$3"} 2>&1) || result=$?
        read_state
        [ "$state" != "$1" ] || return 0
        [ "$2" != revert ] || check_ours_is_on_top
        [ $result = 2 ] && [ $tries -lt $max_tries ] || return 1
        tries=$((tries + 1))
        say "Xen could not stop its pCPUs in time; trying to $2 again
             ($tries of $max_tries)"
        sleep 0.5
    done
}

# failed_to VERB: after try_until
failed_to() {
    [ "$result" != 2 ] ||
        die "Xen was too busy to $1 the live patch, $max_tries times" \
            "try again when the host has less load"
    die "Xen refused to $1 the live patch: $said" \
        "see Xen's reason with: xl dmesg"
}

unload_patch() {
    [ "$state" != CHECKED ] || try_until ABSENT unload || failed_to unload
}

revert_patch() { try_until CHECKED revert || failed_to revert; }

# load_patch FILE
load_patch() {
    # Xen does not apply a reverted payload again: its variables are not fresh.
    unload_patch
    loading=true
    said=$(xen-livepatch upload $name "$1" 2>&1) ||
        die "Xen refused the payload: $said" \
            "see Xen's reason with: xl dmesg. A payload fits only the binary
             that it was built for. Delete $1, and run: $me apply"
    # Xen expects a payload to name the patch that was applied last.  Ours names
    # only Xen's binary, so on top of another patch that check must be skipped.
    try_until APPLIED apply "${others:+--nodeps}" || failed_to apply
    loading=false
}

# After a failure or a signal in load_patch, leave the payload applied or gone.
# If Xen was still applying it, the unload fails and the patch ends up applied.
settle_patch() {
    read_state
    [ "$state" != CHECKED ] || try_until ABSENT unload ||
        [ "$state" = APPLIED ] || failed_to unload
}
