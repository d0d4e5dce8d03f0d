# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: check and write payload files, and save them in $cache for later boots.
#
# A payload is an ELF file, followed by a line with that file's checksum. Xen ignores the line.
# A payload from release 1.1 has no such line.

# elf_size FILE: print the size of the ELF file at the start of FILE, or 0.
# An ELF file ends with its section headers, of 64 bytes each. Its own header has their offset at
# byte 40, and their number at byte 60.
elf_size() {
	# od prints bytes 40 to 61 as eleven 16-bit numbers.
	od -An -tu2 -j40 -N22 -w22 -- "$1" 2>/dev/null | awk '
		{
			offset = $1 + 65536 * $2
			count = $11
		}
		END { print offset + 64 * count }'
}

# print_with_checksum FILE: print the ELF part of FILE, and then the line with its checksum.
print_with_checksum() {
	size=$(elf_size "$1")
	checksum=$(head -c "$size" -- "$1" | sha256sum | cut -c-64)
	head -c "$size" -- "$1"
	echo "xen-msrshim sha256 $checksum"
}

# is_intact FILE: succeed if FILE is a complete ELF file, with the right checksum or with none.
is_intact() {
	if [ "$(head -c 4 -- "$1" | tr -c ELF -)" != -ELF ]; then
		return 1
	fi
	if [ "$(wc -c <"$1")" = "$(elf_size "$1")" ]; then
		return 0
	fi
	print_with_checksum "$1" | cmp -s -- - "$1"
}

# fits_running_xen FILE: succeed if the payload contains the running Xen's build id.
fits_running_xen() {
	od -An -v -tx1 -- "$1" | tr -d ' \n' | grep -q "$running_id"
}

# write_through PAYLOAD TEMPORARY FILE: the steps of write_payload. Stops at the first that fails.
write_through() {
	print_with_checksum "$1" >"$2" || return
	is_intact "$2" || return
	chmod 644 -- "$2" || return
	sync -- "$2" || return
	mv -fT -- "$2" "$3"
}

# write_payload PAYLOAD FILE: copy PAYLOAD to FILE, with a checksum.
# FILE appears complete or not at all, even if the power fails.
write_payload() {
	temporary=$(mktemp -- "$2.XXXXXX") || return
	if ! write_through "$1" "$temporary" "$2"; then
		rm -f -- "$temporary"
		return 1
	fi
}

# saved_payload_name: print the name in $cache for a payload from this release for the running Xen.
# An update of Xen or of our sources changes the name.
saved_payload_name() {
	# shellcheck disable=SC2086 # a list
	inputs_hash=$(cd "$data" && cat $payload_inputs | sha256sum | cut -c1-12)
	echo "$cache/$running_id-$inputs_hash.livepatch"
}

# list_saved_payloads: print the payloads in $cache that are for the running Xen. This release's
# comes first, and the others follow from the newest to the oldest.
list_saved_payloads() {
	preferred=$(saved_payload_name)
	if [ -e "$preferred" ]; then
		echo "$preferred"
	fi
	# shellcheck disable=SC2010 # the names are our own
	ls -t -- "$cache/$running_id"-*.livepatch 2>/dev/null | grep -vxF -- "$preferred" || true
}

# find_saved_payload: print the first intact payload of that list, or nothing.
find_saved_payload() {
	list_saved_payloads | while read -r file; do
		if is_intact "$file"; then
			echo "$file"
			break
		fi
		say "the saved payload $file is damaged, and is ignored" >&2
	done
}

# save_payload FILE: save a copy of FILE in $cache, for each later boot of this Xen.
save_payload() {
	if ! mkdir -p "$cache" || ! write_payload "$1" "$(saved_payload_name)"; then
		die "could not write $(saved_payload_name)" "$see_above"
	fi
}
