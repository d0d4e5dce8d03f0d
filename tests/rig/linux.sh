# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Kernels. "5.10", "6.1" and "6.12" are Debian's binaries. "VERSION+CONFIG..." is Debian's source of
# that version after graft-linux, configured with config/base and then each config/CONFIG.
# A kernel's folder holds vmlinux, bzImage, modules/ and build/. Its path names a kernel too.
# A kernel of your own needs XEN_COMPAT_XENFS, UNIX98_PTYS and ADVISE_SYSCALLS beside config/base, for
# xl. A Linux 4.19 must also export acpi_os_wait_events_complete(), for probe/.

MODULE_SOURCES=("$TOP/drivers" "$TOP/arch" "$TOP/include")

# Xen would take seconds to unpack a bzImage under emulation, so take the ELF file out here.
extract_vmlinux() {
	local sectors offset length

	# Debian's zstd also reads xz.
	sectors=$(od -An -tu1 -j497 -N1 "$1")
	read -r offset length < <(od -An -tu4 -j584 -N8 "$1")
	dd if="$1" iflag=skip_bytes,count_bytes skip=$(((sectors + 1) * 512 + offset)) \
		count=$((length - 4)) bs=1M status=none | zstd -d >vmlinux
}

debian_kernel_unpack() {
	local suite=$1 release=$2 packages file

	mapfile -t packages < <(dependencies "$suite" "linux-headers-$release" 'linux-(headers|kbuild)-[^ ,]+')
	unpack "$suite" "linux-image-$release" "linux-headers-$release" "${packages[@]}"
	mv "boot/vmlinuz-$release" bzImage
	extract_vmlinux bzImage
	ln -s "usr/src/linux-headers-$release" build
	sed -i "s| /usr/src/| $PWD/usr/src/|" build/Makefile
	# That release's compiler may not be installed, and this machine's will do.
	sed -i 's/gcc-1[0-9]/gcc/' build/.kernelvariables
	mkdir modules
	find . -path '*/lib/modules/*' -regextype egrep \
		-regex '.*/(msr|intel_rapl_(msr|common)|xen-(privcmd|evtchn|gntdev|acpi-processor)|xenfs)\.ko(\.xz)?' -exec cp -t modules {} +
	for file in modules/*.xz; do
		[ ! -e "$file" ] || xz -d "$file"
	done
	rm -rf lib/modules usr/lib/modules
}

# debian_release VERSION: what uname -r says in Debian's current kernel of that version
debian_release() {
	local meta=linux-image-$1-amd64

	[ "$1" = 6.12 ] || meta=linux-image-amd64
	dependencies "$(linux_suite "$1")" "$meta" 'linux-image-[0-9][^ ,]+' | sed 's/linux-image-//'
}

linux_suite() { case $1 in 5.*) echo bullseye ;; 6.*) echo bookworm ;; *) echo trixie ;; esac; }

linux_source_unpack() {
	unpack "$(linux_suite "$1")" "linux-source-$1"
	xz -T0 -dc "usr/src/linux-source-$1.tar.xz" | tar -x
	mv "linux-source-$1" pristine
	rm -rf usr
	# graft-linux replaces files and never writes into one, so links are enough.
	cp -al pristine grafted
}

# linux_source VERSION: a folder with the trees pristine/ and grafted/
linux_source() {
	local version

	version=$(version "$(linux_suite "$1")" "linux-source-$1") || exit
	cached "linux-source-$1" "$(digest "$version")" \
		"unpacking the source of Linux $1 (30 seconds, once)" linux_source_unpack "$1"
}

# Object folders stay beside the source, so that a change of ours rebuilds only what it touches.
linux_build() {
	local source=$1 objects=$1/objects/$2 line make
	shift 2

	exec 8>"$source/lock"
	flock 8
	"$TOP/scripts/graft-linux" "$source/grafted"
	# These differ from +y in few files, so start from its objects. objtool remembers its path,
	# and if it were built again then so would every object be.
	if [[ ${objects##*/} = @(n|m+noftrace|y+no[ap]*) && ! -d $objects && -d ${objects%/*}/y ]]; then
		cp -a "${objects%/*}/y" "$objects"
		find "$objects/tools" -name '.*.cmd' -exec sed -i "s|${objects%/*}/y/|$objects/|g" {} +
	fi
	mkdir -p "$objects" modules
	# A later file overrides an earlier one.
	grep -hv '^#' "$@" | awk -F= 'NF { last[$1] = $0 } END { for (k in last) print last[k] }' >wanted
	make=(make -C "$source/grafted" O="$objects" -j"$JOBS" KCFLAGS=-Werror)
	! grep -qx CONFIG_CC_IS_CLANG=y wanted || make+=(CC=clang)
	# PVH's entry runs these before KASAN has its shadow memory.
	! grep -qx CONFIG_KASAN=y wanted ||
		make+=(KASAN_SANITIZE_{enlighten,enlighten_pvh,vga,common,string,static_call}.o=n)
	sed 's/\(.*\)=n$/# \1 is not set/' wanted >fragment
	"${make[@]}" KCONFIG_ALLCONFIG="$PWD/fragment" allnoconfig
	while read -r line; do
		case $line in
		*=n) ! grep -q "^${line%n}" "$objects/.config" ;;
		*) grep -qxF "$line" "$objects/.config" ;;
		esac || die "Kconfig did not take $line"
	done <wanted
	"${make[@]}" bzImage modules 2>&1 | tee output
	! grep -i 'warning' output || die "the build gave warnings"
	objcopy --strip-debug "$objects/vmlinux" vmlinux
	cp "$objects/arch/x86/boot/bzImage" .
	! grep -qx CONFIG_XEN_MSRSHIM=m wanted || cp "$objects/drivers/xen/msrshim/xen-msrshim.ko" modules/
	ln -s "$objects" build
}

kernel_dir() {
	local release source names configs

	if [[ $1 == /* ]]; then
		echo "$1"
		return
	elif [[ $1 != *+* ]]; then
		release=$(debian_release "$1") || exit
		cached "linux-$release" "$(digest "$(declare -f debian_kernel_unpack)")" \
			"fetching Debian's Linux $release (20 seconds, once)" debian_kernel_unpack "$(linux_suite "$1")" "$release"
		return
	fi
	need bc bison flex libelf-dev libssl-dev
	[[ $1 != *+clang* ]] || need clang
	IFS=+ read -ra names <<<"base+${1#*+}"
	configs=("${names[@]/#/$RIG/config/}")
	source=$(linux_source "${1%%+*}") || exit
	cached "linux-$1" "$(digest "${source##*/}" "${configs[@]}" "${MODULE_SOURCES[@]}" \
		"$TOP/Kconfig" "$TOP/scripts" "$(declare -f linux_build)")" \
		"building Linux $1 (3 to 10 minutes the first time, then under 1)" \
		linux_build "$source" "${1#*+}" "${configs[@]}"
}

# copy_sources PATH...: from the checkout into the working directory
copy_sources() {
	(cd "$TOP" && sources "${@#"$TOP"/}" | tar -cT -) | tar -x
}

module_build() {
	copy_sources "${MODULE_SOURCES[@]}" "$TOP/Makefile"
	make -j"$JOBS" KDIR="$1/build" KCFLAGS=-Werror
	strip --strip-debug -o xen-msrshim.ko drivers/xen/msrshim/xen-msrshim.ko
}

# module_dir KERNEL_DIR: the module, built as a user would build it
module_dir() {
	cached module "$(digest "${1##*/}" "${MODULE_SOURCES[@]}" "$TOP/Makefile")" \
		"building the module for ${1##*/} (15 seconds)" module_build "$1"
}

probe_build() {
	local compiler=()

	! grep -qx CONFIG_CC_IS_CLANG=y "$1/build/.config" || compiler=(CC=clang)
	copy_sources "$RIG/probe"
	make -j"$JOBS" -C "$1/build" M="$PWD/tests/rig/probe" KCFLAGS=-Werror "${compiler[@]}" modules
	strip --strip-debug -o rig-probe.ko tests/rig/probe/rig-probe.ko
}

probe_dir() {
	cached probe "$(digest "${1##*/}" "$RIG/probe")" "" probe_build "$1"
}
