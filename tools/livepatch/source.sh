# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: the source of exactly that binary.
#
# A build id ties the payload to the binary, but nothing ties the source to it.
# A payload from other source would load, and might undo a security fix.

wrong_source() {
    die "the source is $1, but $image is $2" \
        "use the source of exactly that version"
}

# fetch_source VERSION: sets $source
fetch_source() {
    [ -n "$1" ] ||
        die "$image is not from a Debian package, so apt lacks its source" \
            "name the tree that it was built from, with --source"
    need apt-get:apt dpkg-source:dpkg-dev
    say "fetching the source of xen $1"
    mkdir "$work/download"
    quietly env -C "$work/download" \
        apt-get source --only-source --download-only "xen=$1" ||
        die "apt could not fetch the source of xen $1" \
            "give apt a deb-src line for each deb line, and run apt-get update.
             If that version has left the mirror, update Xen and reboot, or use
             --source."
    source=$work/source
    quietly dpkg-source --no-copy -x "$work"/download/*.dsc "$source" ||
        die "could not unpack the source of xen $1" "see the messages above"
}

# check_source VERSION: of the binary's package, or empty if it has none
check_source() {
    [ -f "$source/xen/Rules.mk" ] ||
        die "$source is not a Xen source tree" \
            "name the folder that has xen/ and Config.mk"
    [ ! -e "$source/xen/include/generated/autoconf.h" ] ||
        die "$source has been built in, so its headers may be stale" \
            "use a fresh copy of the source"
    if [ -z "$1" ]; then
        say "$image has no package version, so only the source's release number
             is checked. It must have the same patches as the binary."
        return
    fi
    found=$(sed -n '1s/^xen (\([^)]*\)).*/\1/p' \
            -- "$source/debian/changelog" 2>/dev/null) || found=
    [ "$found" = "$1" ] || wrong_source "${found:-not a Debian package}" "$1"
}

# get_source TREE: a copy of the hypervisor's part, which we may change
get_source() {
    package=$(package_version)
    [ -n "$source" ] || fetch_source "$package"
    check_source "$package"

    mkdir -p "$1/docs"
    {
        quietly cp -RH -- "$source/xen" "$source/config" "$source/Config.mk" \
            "$1/" &&
        quietly cp -RH -- "$source/docs/misc" "$1/docs/"
    } || die "could not copy $source" "see the messages above"
    chmod -R u+w "$1"
}
