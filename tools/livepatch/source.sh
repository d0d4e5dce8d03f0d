# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # variables shared with the tool
# Part of xen-msrshim-livepatch: get the source that the Xen binary was built from.
#
# A build id ties the payload to the binary, but nothing ties the source to the binary.
# A payload from the wrong source would load, and might undo a security fix.

# wrong_source SOURCE-VERSION BINARY-VERSION: exit, because the two differ.
wrong_source() {
	die "the source is $1, but $image is $2" "give --source the source of exactly $2"
}

# fetch_source VERSION: download and unpack that version of Debian's source package. Sets $source.
fetch_source() {
	if [ -z "$1" ]; then
		die "$image is not from a Debian package, so apt cannot fetch its source" \
			"give --source the tree that this Xen was built from"
	fi
	need apt-get:apt dpkg-source:dpkg-dev
	say "fetching the source of xen $1"
	mkdir "$work/download"
	if ! quietly env -C "$work/download" apt-get source --only-source --download-only "xen=$1"; then
		die "apt could not fetch the source of xen $1" \
			"add a deb-src line for each deb line in apt's sources, and run apt-get update.
			If the mirror no longer has that version, update Xen and reboot, or use --source."
	fi
	source=$work/source
	if ! quietly dpkg-source --no-copy -x "$work"/download/*.dsc "$source"; then
		die "could not unpack the source of xen $1" "$see_above"
	fi
}

# check_source VERSION: exit unless $source is a clean Xen tree of that package version.
# VERSION is empty for a binary that is not from a Debian package.
check_source() {
	if [ ! -f "$source/xen/Rules.mk" ]; then
		die "$source is not a Xen source tree" "give --source the folder that has xen/ and Config.mk"
	fi
	if [ -e "$source/xen/include/generated/autoconf.h" ]; then
		die "$source has files from an earlier build, so its generated headers may be out of date" \
			"give --source a fresh copy of the source"
	fi
	if [ -z "$1" ]; then
		say "$image has no package version, so only the source's release number is checked.
			Make sure that the source has the same patches as the binary."
		return
	fi
	# The first line of the changelog is "xen (VERSION) ...".
	source_version=$(sed -n '1s/^xen (\([^)]*\)).*/\1/p' -- "$source/debian/changelog" 2>/dev/null || true)
	if [ "$source_version" != "$1" ]; then
		wrong_source "${source_version:-not a Debian package}" "$1"
	fi
}

# copy_from_source PATH... FOLDER: copy parts of $source, and exit if that fails.
copy_from_source() {
	if ! quietly cp -RH -- "$@"; then
		die "could not copy $source" "$see_above"
	fi
}

# get_source TREE: fill TREE with a writable copy of the parts of the source that the build needs.
get_source() {
	package_version=$(print_package_version)
	if [ -z "$source" ]; then
		fetch_source "$package_version"
	fi
	check_source "$package_version"

	mkdir -p "$1/docs"
	copy_from_source "$source/xen" "$source/config" "$source/Config.mk" "$1/"
	copy_from_source "$source/docs/misc" "$1/docs/"
	chmod -R u+w "$1"
}
