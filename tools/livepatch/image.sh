# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: find the Xen binary to patch (the image), and its configuration.
# The image is unpacked as $work/xen, and the configuration is copied to $work/config.

# print_efi_build_id: print the build id of an EFI binary. It is in the section .buildid, in the
# 16 bytes after the mark "RSDS", which is 52534453 in hexadecimal.
print_efi_build_id() {
	section_offset=$(objdump -h "$work/xen" | awk '$2 == ".buildid" { print $6; exit }')
	if [ -z "$section_offset" ]; then
		return
	fi
	od -An -v -tx1 -j "0x$section_offset" -N 64 "$work/xen" | tr -d ' \n' |
		sed -n 's/.*52534453\(.\{32\}\).*/\1/p'
}

# print_elf_build_id: print the build id of an ELF binary.
print_elf_build_id() {
	readelf -n "$work/xen" 2>/dev/null | sed -n 's/.*Build ID: \([0-9a-f]*\)$/\1/p'
}

# unpack_image: unpack $image. Sets $image_id, which is empty if the file has no build id.
unpack_image() {
	if [ -z "$work" ]; then
		die_if_full
	fi
	if ! { gzip -dcf <"$image" >"$work/xen"; } 2>/dev/null; then
		die_if_full
	fi
	if [ "$(head -c 2 "$work/xen")" = MZ ]; then
		image_id=$(print_efi_build_id)
	else
		image_id=$(print_elf_build_id)
	fi
}

# find_running_image: set $image to the file in /boot that has the build id $running_id, and unpack it.
find_running_image() {
	for image in "$root"/boot/xen*.gz "$root"/boot/xen*.efi "$root"/boot/efi/EFI/*/xen*.efi; do
		if [ ! -f "$image" ]; then
			continue
		fi
		unpack_image
		if [ "$image_id" = "$running_id" ]; then
			return
		fi
	done
	die "the installed Xen is not the running one: no xen*.gz or xen*.efi in /boot has the build id $running_id" \
		"if Xen was updated, reboot into the new Xen. Otherwise give --image the binary that is running."
}

# find_image: unpack the file of --image, or else the running Xen's. Sets $image and $image_id.
find_image() {
	need readelf:binutils objdump:binutils gzip:gzip
	if [ -z "$image" ]; then
		find_running_image
		return
	fi
	need_file "$image" image "give --image a Xen binary, such as /boot/xen-*.gz"
	unpack_image
	if [ -z "$image_id" ]; then
		die "$image is not an ELF or EFI binary that has a build id" \
			"give --image the xen.gz or xen.efi that the host boots"
	fi
}

# find_config: read the file of --config, or else the one beside $image. Sets $config and $xen_version.
find_config() {
	give_config='give --config the configuration that Xen was built with'

	if [ -z "$config" ]; then
		config=$(readlink -f -- "$image")
		config=${config%.efi}
		config=${config%.gz}.config
	fi
	need_file "$config" configuration "$give_config"
	if ! tr -d '\r' <"$config" >"$work/config"; then
		die_if_full
	fi
	xen_version=$(sed -n 's|^# Xen/x86 \(.*\) Configuration$|\1|p' "$work/config")
	if [ -z "$xen_version" ]; then
		die "$config is not the configuration of a Xen for x86" "$give_config"
	fi
}

# configured NAME: succeed if the configuration has CONFIG_NAME=y.
configured() {
	grep -qx "CONFIG_$1=y" "$work/config"
}

# filter_settings: copy only the version and the options of the configuration on standard input.
filter_settings() {
	grep -aE '^(CONFIG_|# Xen/x86 )' || true
}

# print_embedded_settings: print the configuration that most Xen binaries carry, for hypfs.
# It is compressed, so try to unpack the image from each place that has gzip's magic number.
print_embedded_settings() {
	gzip_magic=$(printf '\037\213\010')
	offsets=$(grep -abo "$gzip_magic" "$work/xen" | cut -d: -f1)
	for offset in $offsets; do
		tail -c +$((offset + 1)) "$work/xen" | gzip -dc 2>/dev/null | filter_settings
	done
}

# check_config_matches_image: exit if the image carries a different configuration.
# A payload that is built with the wrong one would misread Xen's structures.
check_config_matches_image() {
	print_embedded_settings >"$work/embedded"
	if [ ! -s "$work/embedded" ]; then
		return
	fi
	if ! filter_settings <"$work/config" | cmp -s - "$work/embedded"; then
		die "$config is not the configuration that $image was built with" "$give_config"
	fi
}

# print_package_version: print the version of the source package, which Debian and Ubuntu put into
# the binary, or nothing for another Xen. The +bN of a rebuild of the same source is left out.
print_package_version() {
	strings "$work/xen" |
		grep -xE '4\.[0-9]+[.~][0-9A-Za-z.+~-]*-[0-9][0-9A-Za-z.+~]*' |
		sed -n '1{s/+b[0-9]*$//;p;}'
}
