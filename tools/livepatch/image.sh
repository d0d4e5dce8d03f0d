# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: the binary to patch, and its configuration.

# An EFI binary has its build id in the 16 bytes after the mark RSDS.
efi_build_id() {
    [ "$(head -c 2 "$work/xen")" = MZ ] || return
    objdump -h "$work/xen" | awk '$2 == ".buildid" { print $6 }' | {
        read -r at && od -An -v -tx1 -j "0x$at" -N 64 "$work/xen"
    } | tr -d ' \n' | sed -n 's/.*52534453\(.\{32\}\).*/\1/p'
}

# unpack_image: $image, into $work/xen.  Sets $image_id, which is empty if the
# file has no build id.
unpack_image() {
    [ -n "$work" ] || die_if_full
    { gzip -dcf <"$image" >"$work/xen"; } 2>/dev/null || die_if_full
    image_id=$(efi_build_id || readelf -n "$work/xen" 2>/dev/null |
               sed -n 's/.*Build ID: \([0-9a-f]*\)$/\1/p')
}

find_running_image() {
    for image in "$root"/boot/xen*.gz "$root"/boot/xen*.efi \
                 "$root"/boot/efi/EFI/*/xen*.efi; do
        [ -f "$image" ] || continue
        unpack_image
        [ "$image_id" != "$running_id" ] || return 0
    done
    die "the installed Xen is not the running one: no xen*.gz or xen*.efi in
         /boot has the build id $running_id" \
        "if Xen was updated, reboot into it. Otherwise name the running binary
         with --image."
}

# Sets $image_id.  Without --image, it first finds $image by $running_id.
find_image() {
    need readelf:binutils objdump:binutils gzip:gzip
    if [ -z "$image" ]; then
        find_running_image
        return
    fi
    need_file "$image" image "name Xen's binary, such as /boot/xen-*.gz"
    unpack_image
    [ -n "$image_id" ] ||
        die "$image is not an ELF file, or an EFI binary, with a build id" \
            "name the xen.gz or xen.efi that the host boots"
}

# Sets $config, unless --config named it, and $xen_version.
find_config() {
    if [ -z "$config" ]; then
        config=$(readlink -f -- "$image")
        config=${config%.efi}
        config=${config%.gz}.config
    fi
    need_file "$config" configuration \
        "name the one that Xen was built with, with --config"
    tr -d '\r' <"$config" >"$work/config" || die_if_full
    xen_version=$(sed -n 's|^# Xen/x86 \(.*\) Configuration$|\1|p' \
                  "$work/config")
    [ -n "$xen_version" ] ||
        die "$config is not the configuration of a Xen for x86" \
            "name the one that Xen was built with, with --config"
}

configured() { grep -qx "CONFIG_$1=y" "$work/config"; }

settings() { grep -aE '^(CONFIG_|# Xen/x86 )' || true; }

# With another configuration the payload would misread Xen's structures.  Most
# binaries carry their own, for hypfs; it starts with gzip's magic number.
check_config_matches_image() {
    grep -abo "$(printf '\037\213\010')" "$work/xen" | cut -d: -f1 |
    while read -r offset; do
        tail -c +$((offset + 1)) "$work/xen" | gzip -dc 2>/dev/null | settings
    done >"$work/carried"
    [ -s "$work/carried" ] || return 0
    settings <"$work/config" | cmp -s - "$work/carried" ||
        die "$config is not the configuration that $image was built with" \
            "name the right one with --config"
}

# Debian and Ubuntu put the package's version into the binary.  A rebuild of
# the same source adds +bN to it.  Prints nothing for another Xen.
package_version() {
    strings "$work/xen" |
        grep -xE '4\.[0-9]+[.~][0-9A-Za-z.+~-]*-[0-9][0-9A-Za-z.+~]*' |
        sed -n '1{s/+b[0-9]*$//;p;}'
}
