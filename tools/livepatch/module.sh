# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # the tool sets $root
# Part of xen-msrshim-livepatch: talk to the kernel module, which may not be loaded.

module_sysfs=$root/sys/hypervisor/msrshim

# module_is_loaded: succeed if the module is loaded, or is built into the kernel.
module_is_loaded() {
	[ -d "$module_sysfs" ]
}

# module_has_hypercall: succeed if the module found the hypercall when it last looked.
module_has_hypercall() {
	[ "$(cat "$module_sysfs/hypercall" 2>/dev/null || echo 0)" != 0 ]
}

# rescan: make the module look for the hypercall again.
rescan() {
	if ! echo 1 >"$module_sysfs/rescan"; then
		die "could not tell the module to look for the hypercall again" \
			"look for the reason in dmesg. If xen-msrshim was updated, reload the module."
	fi
}

# describe_module: print whether the module is loaded and uses the hypercall.
describe_module() {
	if ! module_is_loaded; then
		echo "not loaded"
	elif module_has_hypercall; then
		echo "uses the hypercall"
	else
		echo "works without the hypercall"
	fi
}

# tell_module: make the module notice an apply or a revert, and report the result.
tell_module() {
	if module_is_loaded; then
		rescan
		say "the module $(describe_module)"
	else
		say "the module is not loaded. To load it: modprobe xen-msrshim"
	fi
}
