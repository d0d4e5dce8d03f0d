#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# make deb, make install and make uninstall, without touching this machine.
. "${0%/*}/../rig/rig.sh"

need_rig
need debhelper dh-dkms lintian
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kernel=$(kernel_dir 6.1)
files() { find "$1" -type f -printf '%P\n' | sort; }

logged "$work/log" "$TOP/scripts/build-deb" "$work"
is "the package is lintian-clean" "$(lintian --allow-root -I "$work"/*.deb 2>&1 || echo failed)" ""
is "it has the Makefile's version" "VERSION := $(dpkg-deb -f "$work"/*.deb Version)" "$(grep ^VERSION "$TOP/Makefile")"

logged "$work/log" make -C "$TOP" install DESTDIR="$work/root"
is "make install stages the tool, its manual and what runs at boot" "$(files "$work/root" | grep -v usr/src | xargs)" \
	"usr/lib/modules-load.d/xen-msrshim.conf usr/lib/udev/rules.d/60-xen-msrshim.rules usr/sbin/xen-msrshim-check usr/share/man/man8/xen-msrshim-check.8"
dpkg-deb -x "$work"/*.deb "$work/deb"
is "and the same sources as the package" "$(diff -r "$work/deb/usr/src" "$work/root/usr/src")" ""

mv "$work"/deb/usr/src/* "$work/source"
cp -r "$TOP"/{scripts,tools} "$work/source"
logged "$work/log" make -C "$work/source" -j"$JOBS" install DESTDIR="$work/root" DKMS=no KDIR="$kernel/build"
like "which are enough to build and install the module" "$(files "$work/root")" \
	"lib/modules/$(debian_release 6.1)/extra/xen-msrshim/xen-msrshim.ko"
logged "$work/log" make -C "$TOP" uninstall DESTDIR="$work/root"
is "make uninstall leaves no file" "$(files "$work/root")" ""
like "missing headers get a clear error" "$(make -C "$TOP" KDIR="$work/none" 2>&1 || true)" "No kernel headers in"

done_testing
