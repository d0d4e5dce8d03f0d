#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Kernels whose paravirt MSR ops we don't know, or whose ftrace we must not use: the module builds, and cures.
. "${0%/*}/../rig/rig.sh"

need_rig
kernel=$(kernel_dir 6.1)

# Debian's headers, with the safe read renamed. The layout stays, so the module fits Debian's binary.
changed_build() {
	local common

	cp -al "$1/usr" usr
	common=$(echo usr/src/*-common)
	sed -i 's/\([*.]\)read_msr_safe\b/\1read_msr_checked/' "$common"/arch/x86/include/asm/paravirt{,_types}.h
	ln -s "$(readlink "$1/build")" build
	sed -i "s|$1/|$PWD/|" build/Makefile
	module_build "$PWD" 2>&1 | tee output
	install -D xen-msrshim.ko files/changed.ko
	rm -rf usr
}
export -f changed_build
built=$(cached module-unknown-ops "$(digest "${kernel##*/}" "${MODULE_SOURCES[@]}" "$(declare -f changed_build)")" \
	"building the module for changed headers (15 seconds)" changed_build "$kernel")
like "the build says that it leaves the read hook out" "$(cat "$built/output")" 'paravirt MSR ops have an unknown shape'

# The same headers under the number of a release whose ftrace would crash, and with warnings off.
misnumbered_build() {
	copy_sources "${MODULE_SOURCES[@]}"
	make -j"$JOBS" -C "$1/build" M="$PWD/drivers/xen/msrshim" CONFIG_XEN_MSRSHIM=m KCFLAGS=-w \
		VERSION=4 PATCHLEVEL=19 SUBLEVEL=48 modules
	strip --strip-debug -o misnumbered.ko drivers/xen/msrshim/xen-msrshim.ko
}
export -f misnumbered_build
misnumbered=$(cached module-misnumbered "$(digest "${kernel##*/}" "${MODULE_SOURCES[@]}" "$(declare -f misnumbered_build)")" \
	"building the module as for Linux 4.19.48 (15 seconds)" misnumbered_build "$kernel")
is "with warnings off the probes find the same features" "$(cat "$misnumbered/drivers/xen/msrshim/features.h")" \
	"$(cat "$(module_dir "$kernel")/drivers/xen/msrshim/features.h")"
is "built for Linux 4.19.48, the module calls the kernel, but nothing of ftrace" \
	"$(nm -u "$misnumbered/misnumbered.ko" | grep -oE 'register_(ftrace|pm_notifier)' | sort -u)" register_pm_notifier

files=$(mktemp -d)
cp "$built/files/changed.ko" "$misnumbered/misnumbered.ko" "$files"
boot smp=2 files="$files"
rm -r "$files"
must insmod /changed.ko
is "without the read hook, the module still cures" "$(registers 0x19a)" "0x0 0x0"
says_like "the log says that the read hook is missing" driver_log "^built without a hook for this kernel's paravirt read"
says "without the read hook, reads are answered after their fault" 'get $SHIM/hook; probe safe 0x1b0' $'fixup\n0x6'

poke "$THROTTLED"
says "built for Linux 4.19.48, the module goes without a hook" 'rmmod xen-msrshim; insmod /misnumbered.ko; get $SHIM/hook' none
is "built for Linux 4.19.48, the module still cures" "$(registers 0x19a)" "0x0 0x0"

done_testing
