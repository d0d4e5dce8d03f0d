#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each step of make patches builds without a warning, Linux's pass checkpatch, and the results boot.
. "${0%/*}/../unit/series.sh"

need bc bison flex libelf-dev libssl-dev python3-ply python3-git
export PATH=/usr/bin:/bin:/usr/sbin:/sbin PYTHON=python3

# builds NAME COMMAND...: assert that the command succeeds without a warning
builds() {
	local problems

	if "${@:2}" >"$WORK/log" 2>&1; then
		problems=$(grep 'warning:' "$WORK/log" || true)
	else
		problems="failed: $(tail -n 20 "$WORK/log")"
	fi
	is "$1 builds" "$problems" ""
}

source=$(xen_source)/src
patches XEN="$source" >/dev/null
repository xen "$source"
logged "$WORK/log" make -C "$WORK/xen/xen" defconfig
for patch in $(steps xen); do
	git -C "$WORK/xen" am -q "$patch"
	logged "$WORK/log" make -C "$WORK/xen/xen" olddefconfig
	builds "Xen: ${patch##*/}" make -C "$WORK/xen/xen" -j"$JOBS" build
	if [[ $patch = */0001-* ]]; then
		install -D "$WORK/xen/xen/xen" "$WORK/cure/xen"
	fi
done
XEN_WITH_CURE=$WORK/cure passes "Xen with the cure alone" stress/cure-in-xen.t

# cures_alone: boot the kernel that has only the first five patches, and so neither the pin nor the audit.
cures_alone() {
	objcopy --strip-debug "$kernel/build/vmlinux" "$kernel/vmlinux"
	ln -s "$kernel" "$kernel+core"
	boot xen=patched linux="$kernel+core" vcpus=1
	is "the first five patches cure 4 of 4 by the hypercall" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
	boot linux="$kernel+core" vcpus=1
	is "the first five patches give the stubs on stock Xen, with no fault" "$(dom0 probe safe 0x1b0) $(traps 0x1b0)" "0x6 0"
	halt
	trap 'clean_up; rm -rf "$WORK"' EXIT
}

cat "$RIG"/config/{base,y} >"$WORK/fragment"
# The newest kernel's steps are only compiled, since linking it takes a whole build.
declare -A targets=([6.12]="bzImage modules" [7.3]="drivers/xen/ arch/x86/xen/ arch/x86/lib/ arch/x86/mm/extable.o")
for version in 7.3 6.12; do
	read -ra wanted <<<"${targets[$version]}"
	source=$(linux_source $version)/pristine
	kernel=$WORK/linux-$version
	make=(make -C "$WORK/linux" O="$kernel/build" -j"$JOBS" KCFLAGS=-Werror)
	rm -rf "$WORK/linux"
	mkdir -p "$kernel"/{build,modules}
	patches LINUX="$source" >/dev/null
	repository linux "$source"
	for patch in $(steps linux); do
		is "Linux $version: checkpatch wants only a sign-off for ${patch##*/}" \
			"$(cd "$WORK/linux" && scripts/checkpatch.pl --strict -q --terse --no-summary --no-signoff "$patch" 2>&1 || echo failed)" ""
		git -C "$WORK/linux" am -q "$patch"
		"${make[@]}" -s KCONFIG_ALLCONFIG="$WORK/fragment" allnoconfig
		builds "Linux $version: ${patch##*/}" "${make[@]}" "${wanted[@]}"
		if [[ $version = 6.12 && $patch = */0005-* ]]; then
			cures_alone
		fi
	done
done
objcopy --strip-debug "$kernel/build/vmlinux" "$kernel/vmlinux"
ln -s "$kernel" "$kernel+y"
KERNEL=$kernel+y passes "Linux $version with the series" system/built-in.t

done_testing
