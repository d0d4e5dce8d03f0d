# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: compile the payload with Xen's own makefiles, in the folder $tree.

# build_failed: exit, after a step of the build has shown its error.
build_failed() {
	die "the live patch did not build" "$see_above"
}

# build_step COMMAND...: run COMMAND quietly, and exit if it fails.
build_step() {
	if ! quietly "$@"; then
		build_failed
	fi
}

# make_xen TARGET...: run Xen's make. The environment is emptied, so that the user's CFLAGS and the
# like do not reach the payload. CXX and PUBLIC_ANSI_HEADERS skip slow checks of the public headers.
make_xen() {
	env -i PATH="$PATH" TMPDIR="$work" make -s -C "$tree/xen" -j"$(nproc)" \
		CC="${CC:-gcc}" PYTHON=python3 XEN_TARGET_ARCH=x86_64 XEN_VENDORVERSION="${vendor_suffix:-}" \
		CXX=false PUBLIC_ANSI_HEADERS= "$@"
}

# check_release: exit unless the source is of the binary's release, $xen_version.
# Sets $vendor_suffix, such as the -9 of 4.17.6-9, which a vendor gives to make and is in no file.
check_release() {
	if ! source_release=$(make_xen xenversion); then
		build_failed
	fi
	case $xen_version in
	"$source_release"-pre* | "$source_release"-rc* | "$source_release"[0-9.]*)
		wrong_source "Xen $source_release" "Xen $xen_version"
		;;
	"$source_release"*)
		vendor_suffix=${xen_version#"$source_release"}
		;;
	*)
		wrong_source "Xen $source_release" "Xen $xen_version"
		;;
	esac
}

# print_options FILE...: print the options in these configurations, except for ours and for those
# that only describe the compiler.
print_options() {
	grep -h '^CONFIG_' "$@" |
		grep -v '^CONFIG_PLATFORM_MSR_OP=' |
		grep -vE '^CONFIG_((HAS_)?(CC|AS|LD)_|(GCC|CLANG)_VERSION=)'
}

# configure: give $tree the binary's configuration, and exit if Kconfig changes any of it.
# Kconfig silently drops an option that the compiler cannot support, such as IBT.
configure() {
	cp "$work/config" "$tree/xen/.config"
	build_step make_xen olddefconfig
	changed=$(print_options "$work/config" "$tree/xen/.config" | sort | uniq -u | cut -d= -f1 | uniq)
	if [ -n "$changed" ]; then
		die "with this source and compiler, these options would differ from the binary's: $changed" \
			"use the source that Xen was built from, and set the variable CC to the compiler that built it"
	fi
}

# generate_headers: make the headers that Xen generates, without building the rest of Xen.
# shellcheck disable=SC2016 # make's variables
generate_headers() {
	# Xen's main rule generates the headers and then builds everything. Split it after the last header.
	sed -i -e 's/^$(TARGET): /payload-headers: /' \
		-e '/^\t.*$(MAKE).*asm-offsets\.h$/a $(TARGET):' "$tree/xen/Makefile"

	# xlat.lst lists the structures to convert for 32-bit callers, and Xen's headers need only
	# start_info. Generating the rest takes some 15,000 processes, which a PV dom0 is slow to start.
	sed -i '/[[:blank:]]start_info[[:blank:]]/!d' "$tree/xen/include/xlat.lst"

	build_step make_xen payload-headers
}

# qualify_statics OBJECT: put the file's name before each static symbol, as Xen does with its own.
# Xen refuses a payload that repeats a symbol of another payload, even a static one.
qualify_statics() {
	for static in $(objdump -t "$1" | awk '/ l +[FO] / { print $NF }'); do
		build_step objcopy --redefine-sym "$static=msr-op-payload.c#$static" "$1"
	done
}

# compile: compile and link $work/payload, for the binary with the build id $image_id.
compile() {
	object=arch/x86/msr-op-payload.o

	declare_variables_extern
	cp "$data/xen/livepatch/msr-op-payload.c" "$tree/xen/arch/x86/"
	id_bytes=$(echo "$image_id" | sed 's/../0x&,/g')
	echo "#define TARGET_BUILD_ID $id_bytes" >"$tree/xen/arch/x86/msr-op-target.h"
	# Without this flag, gcc turns a static variable that the payload never writes into a constant,
	# and check_no_variable_is_copied would not see that copy.
	echo "CFLAGS-y += -fno-toplevel-reorder" >>"$tree/xen/arch/x86/Makefile"
	build_step make_xen $object

	check_no_variable_is_copied $object
	bind_variables $object
	qualify_statics "$tree/xen/$object"
	build_step ld -r --strip-debug --build-id=sha1 -o "$work/payload" "$tree/xen/$object"
}

# check_work_suits_make: exit unless Xen's makefiles can work in $work, and run programs there.
check_work_suits_make() {
	case $work in
	*[!A-Za-z0-9/._+-]*)
		die "Xen's makefiles cannot work in $work, because that name has a space or another special character" \
			"set TMPDIR to another folder"
		;;
	esac
	if echo '#!/bin/sh' >"$work/try"; then
		chmod +x "$work/try"
	fi
	if ! "$work/try" 2>/dev/null; then
		die "programs cannot run in ${work%/*}, which may be mounted noexec" "set TMPDIR to another folder"
	fi
}

# build_payload: build $work/payload. Call find_image and find_config first.
build_payload() {
	if ! configured LIVEPATCH; then
		die "live patching is off in $image: it lacks CONFIG_LIVEPATCH" "$rebuild_xen"
	fi
	need "${CC:-gcc}:build-essential" make:build-essential ld:binutils objcopy:binutils \
		objdump:binutils strings:binutils flex:flex bison:bison python3:python3
	check_work_suits_make
	check_config_matches_image

	tree=$work/tree
	get_source "$tree"
	say "configuring Xen $xen_version"
	check_release
	build_step "$data/scripts/graft-xen" "$tree"
	configure
	say "compiling the live patch"
	generate_headers
	compile
}
