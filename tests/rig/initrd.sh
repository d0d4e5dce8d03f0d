# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What dom0 and the guests run: layers of Debian's programs, our own files, and the modules.

pack() { (cd "$1" && find . | cpio -o -H newc -R 0:0 --quiet); }

# layer_build RELEASE "PACKAGE..." FILE...: those files, and the libraries that they need
layer_build() {
	local release=$1 packages libraries file lib=lib/x86_64-linux-gnu

	read -ra packages <<<"$2"
	shift 2
	mapfile -t libraries < <(apt_in "$release" get -s install --no-install-recommends "${packages[@]}" |
		awk '$1 == "Inst" && $2 ~ /^(z?lib)/ && $2 !~ /python|perl/ { print $2 }')
	mkdir -p all root/$lib root/lib64
	(cd all && unpack "$release" "${packages[@]}" "${libraries[@]}")
	find all -path "*/$lib/*" \( -name ld-linux-x86-64.so.2 -o -name libgcc_s.so.1 \) -exec cp -t root/$lib {} +
	ln -s /$lib/ld-linux-x86-64.so.2 root/lib64/
	for file; do
		(cd all && cp -L --parents "$file" ../root/)
		readelf -d "all/$file" 2>/dev/null | grep NEEDED >/dev/null || continue
		root/$lib/ld-linux-x86-64.so.2 --library-path "all/$lib:all/usr/$lib:all/usr/libexec/sudo" --list "all/$file" |
			awk '$2 == "=>" && $1 !~ /ld-linux/ { print $3 }' | xargs cp -L -t root/$lib
	done
	pack root >layer.cpio
	rm -rf all root
}

# layer NAME: the path of its archive. layers/NAME has a line of packages, then a file a line.
# The line may start with "trixie: ". Such a layer brings its own C library, and so must come last.
layer() {
	local what version dir release=bookworm

	[ -f "$RIG/layers/$1" ] || die "there is no layer $1"
	mapfile -t what < <(grep -v '^#' "$RIG/layers/$1")
	[[ ${what[0]} != *:* ]] || release=${what[0]%%:*} what[0]=${what[0]#*: }
	version=$(version "$release" "${what[0]%% *}") || exit
	dir=$(cached "layer-$1" "$(digest "$version" "${what[@]}" "$(declare -f layer_build)")" \
		"fetching programs for the machine: ${what[0]} (10 seconds, once)" layer_build "$release" "${what[@]}") || exit
	echo "$dir/layer.cpio"
}

own_layer_build() {
	local source check

	cp -r "$RIG/root" root
	mkdir -p root/{usr/bin,etc/udev/rules.d}
	for source in "$RIG"/helpers/*.c; do
		gcc -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -I"$TOP/include" -o "root/usr/bin/$(basename "$source" .c)" "$source"
	done
	check=$(check_program -O2)
	cp "$check" root/usr/bin/
	cp "$TOP"/tools/udev/*.rules root/etc/udev/rules.d/
	pack root >layer.cpio
}

# add_modules ROOT KERNEL: where modprobe finds them
add_modules() {
	local kernel dir release target

	kernel=$(kernel_dir "$2") || exit
	release=$(cut -d'"' -f2 "$kernel/build/include/generated/utsrelease.h")
	target=$1/lib/modules/$release
	mkdir -p "$target"
	cp -r "$kernel/modules/." "$target/"
	dir=$(probe_dir "$kernel") || exit
	cp "$dir/rig-probe.ko" "$target/"
	if [[ $2 != *+* ]]; then
		dir=$(module_dir "$kernel") || exit
		cp "$dir/xen-msrshim.ko" "$target/"
	fi
	touch "$target"/modules.{order,builtin,builtin.modinfo}
	depmod -b "$1" "$release"
}

# make_initrd FILE ROOT KERNEL LAYER...: the layers, and ROOT with that kernel's modules
make_initrd() {
	local file=$1 root=$2 name path own

	add_modules "$root" "$3"
	shift 3
	own=$(cached layer-own "$(digest "$RIG/root" "$RIG/helpers" "$TOP/tools" "$TOP/include" \
		"${CHECK_SOURCES[@]}")" "" own_layer_build) || exit
	# Our programs are linked against this machine's C library.
	[ "$HOST_RELEASE" != trixie ] || set -- "$@" libc-trixie
	for name in base "$@"; do
		path=$(layer "$name") || exit
		cat "$path"
	done >"$file"
	pack "$root" | cat "$own/layer.cpio" - >>"$file"
}
