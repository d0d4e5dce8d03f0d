# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # the tool sets $root
# Part of xen-msrshim-livepatch: the kernel module, which may not be loaded.

shim=$root/sys/hypervisor/msrshim

module_is_loaded() { [ -d "$shim" ]; }

module_has_hypercall() {
    [ "$(cat "$shim/hypercall" 2>/dev/null || echo 0)" != 0 ]
}

rescan() {
    echo 1 >"$shim/rescan" ||
        die "could not tell the module" \
            "see the reason with dmesg. After an update, reload the module."
}

describe_module() {
    if ! module_is_loaded; then
        echo "not loaded"
    elif module_has_hypercall; then
        echo "uses the hypercall"
    else
        echo "works without the hypercall"
    fi
}

tell_module() {
    if module_is_loaded; then
        rescan
        say "the module $(describe_module)"
    else
        say "the module is not loaded. To load it: modprobe xen-msrshim"
    fi
}
