#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# make deb, make install and make uninstall, without touching this machine.
. "${0%/*}/../rig/rig.sh"

need_rig
need debhelper dh-dkms lintian systemd
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kernel=$(kernel_dir 6.1)
files() { find "$1" -type f -printf '%P\n' | sort; }

logged "$work/log" "$TOP/scripts/build-deb" "$work"
is "the package is lintian-clean" "$(lintian --allow-root -I "$work"/*.deb 2>&1 || echo failed)" ""
is "the package has the Makefile's version" "VERSION := $(dpkg-deb -f "$work"/*.deb Version)" "$(grep ^VERSION "$TOP/Makefile")"

# In a copy, with what a build leaves behind, and with a source in a folder of its own.
mkdir "$work/tree"
(cd "$work/tree" && copy_sources "$TOP"/{Makefile,README.md,CONTRIBUTING.md,Documentation,debian,dkms.conf} \
	"$TOP"/{arch,drivers,include,scripts,tools,xen})
leftovers=(drivers/xen/msrshim/{features.h,deep/er/a.o,deep/er/.a.o.cmd,xen-msrshim.mod.c})
for file in "${leftovers[@]}" drivers/xen/msrshim/deep/er/a.c; do install -D /dev/null "$work/tree/$file"; done

# install_with VARIABLE=VALUE: the output and status of make install, and then whatever it staged or built
install_with() {
	make -s -C "$work/tree" install DESTDIR="$work/root" "$1" 2>&1 || echo "status $?"
	ls -d "$work/root" "$work/tree/tools/xen-msrshim-check" 2>/dev/null || true
}
like "without the C library's headers, make install names the package and changes nothing" \
	"$(install_with CPPFLAGS=-nostdinc)" "^xen-msrshim: the C library's headers are missing.*libc6-dev.*glibc-devel.*status 2\$"
like "without a compiler, make install names the package and changes nothing" \
	"$(install_with CC=absent-gcc)" '^xen-msrshim: there is no working C compiler.*Install gcc.*status 2$'

logged "$work/log" make -C "$work/tree" install DESTDIR="$work/root"
is "make install stages the tools, their manuals, the units and what runs at boot" \
	"$(files "$work/root/usr" | grep -v '^src\|^share/xen-msrshim\|^share/doc')" "\
lib/modules-load.d/xen-msrshim.conf
lib/systemd/system/xen-msrshim-livepatch.service
lib/systemd/system/xen-msrshim-parked.service
lib/systemd/system/xen-msrshim-prometheus.service
lib/systemd/system/xen-msrshim-prometheus.timer
lib/udev/rules.d/60-xen-msrshim.rules
sbin/xen-msrshim-check
sbin/xen-msrshim-livepatch
share/man/man4/xen-msrshim.4
share/man/man8/xen-msrshim-check.8
share/man/man8/xen-msrshim-livepatch.8"
is "make install switches no unit on" "$(find "$work/root" -type l)" ""

dpkg-deb -R "$work"/*.deb "$work/deb"
like "make install stages the package's sources, at any depth, and nothing that a build left" \
	"$(diff -r "$work/deb/usr/src" "$work/root/usr/src" || true) $(files "$work/root" | grep -o 'deep/.*')" \
	'^Only in [^ ]*/root/[^ ]*: deep deep/er/a.c$'
is "the package has what the live patch is built from" "$(files "$work/deb/usr/share/xen-msrshim")" \
	"$(cd "$TOP" && sources include scripts/{graft-xen,graft.sh,migrate-settings{,.awk},series/xen,warn-if-patched} tools/livepatch xen)"
for place in root deb; do
	is "$place: the pages that the man pages cite are installed" "$(sed 's/\\-/-/g' "$TOP"/tools/man/* |
		grep -o '/usr/share/doc/[a-zA-Z/-]*\.rst' | sort -u | while read -r page; do
			[ -f "$work/$place$page" ] && echo found || echo "$page"
		done | uniq)" found
	for file in debian/changelog CONTRIBUTING.md; do
		is "$place: $file is installed with the manual" \
			"$(cmp "$TOP/$file" "$work/$place/usr/share/doc/xen-msrshim/$file" 2>&1 || true)" ""
	done
done
is "modinfo shows the Makefile's version" "VERSION := $(modinfo -F version "$(module_dir "$kernel")/xen-msrshim.ko")" \
	"$(grep ^VERSION "$TOP/Makefile")"

# removal_says STATE: the package's first step of a removal, with our live patch in that state
removal_says() {
	printf '#!/bin/sh\necho "xen-msrshim    | %s"\n' "$1" | install -D /dev/stdin "$work/bin/xen-livepatch"
	sed -e '/^# Automatically added/,$d' -e "s|/usr/share|$work/deb&|" "$work/deb/DEBIAN/prerm" |
		PATH=$work/bin:$PATH sh -s remove 2>&1 && echo "exit 0"
}
like "removing the package says that Xen stays patched, and how to revert" "$(removal_says APPLIED)" 'xen-livepatch revert xen-msrshim'
is "removing the package says nothing of a live patch that is not applied" "$(removal_says CHECKED)" "exit 0"

# upgrade_from VERSION [ROOT]: the package's first step after it is unpacked, on the settings under $work/host
upgrade_from() {
	install -D /dev/stdin "$work/host/etc/modprobe.d/mine.conf" <<<'options xen-msrshim enforce'
	sed -e '/^# Automatically added/,$d' -e "s|/usr/share/[^ ]*|$work/deb& ${2:-$work/host}|" "$work/deb/DEBIAN/postinst" |
		sh -s configure "$1" >/dev/null 2>&1 || echo "postinst failed"
	cut -d' ' -f3 "$work/host/etc/modprobe.d/mine.conf"
}
is "an upgrade from a release up to 1.2 migrates the settings" \
	"$(for old in 1.0 1.1 1.2 1.2+local1; do upgrade_from $old; done | xargs)" "enforce=Y enforce=Y enforce=Y enforce=Y"
is "a first install and an upgrade from a later release leave a bare switch alone" \
	"$(for old in '' 1.3 1.10; do upgrade_from "$old"; done | xargs)" "enforce enforce enforce"
is "a migration that fails does not fail the upgrade" "$(upgrade_from 1.2 "$work/absent")" enforce
like "the package's live patch tool finds its parts" "$("$work/deb/usr/sbin/xen-msrshim-livepatch" --help 2>&1 || true)" '^usage: '
is "the package's check runs" "$("$work/deb/usr/sbin/xen-msrshim-check" --version)" \
	"xen-msrshim-check $(dpkg-deb -f "$work"/*.deb Version)"
is "the check needs no library but libc" \
	"$(readelf -d "$work/deb/usr/sbin/xen-msrshim-check" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p')" libc.so.6
is "the man page of the module has every parameter" \
	"$(sed -n '/^\.SH PARAMETERS/,/^\.SH/s/^\.BR \([a-z_]*\)= .*/\1/p' "$TOP/tools/man/xen-msrshim.4")" \
	"$(modinfo -p "$(module_dir "$kernel")/xen-msrshim.ko" | cut -d: -f1 | sort)"

logged "$work/log" make -C "$work/tree" install DESTDIR="$work/other" PREFIX="$work/opt"
mv "$work/other/$work/opt" "$work/opt"
is "systemd takes the units, and finds their programs under any PREFIX" \
	"$(systemd-analyze verify --man=no "$work"/other/usr/lib/systemd/system/* 2>&1 || echo failed)" ""

logged "$work/log" make -C "$work/tree" clean
is "make clean removes the check and all that a build leaves, at any depth, and no source" \
	"$(cd "$work/tree"; ls "${leftovers[@]}" tools/xen-msrshim-check drivers/xen/msrshim/deep/er/a.c 2>/dev/null || true)" \
	drivers/xen/msrshim/deep/er/a.c

mv "$work"/deb/usr/src/* "$work/source"
is "DKMS's sources have the module to build, and no check" \
	"$(make -pq -C "$work/source" help 2>/dev/null | grep ^all: | xargs)" "all: module"
cp -r "$work/tree"/{README.md,CONTRIBUTING.md,Documentation,debian,scripts,tools,xen} "$work/source"
logged "$work/log" make -C "$work/source" -j"$JOBS" install DESTDIR="$work/root" DKMS=no KDIR="$kernel/build"
like "DKMS's sources are enough to build and install the module" "$(files "$work/root")" \
	"lib/modules/$(debian_release 6.1)/extra/xen-msrshim/xen-msrshim.ko"
logged "$work/log" make -C "$TOP" uninstall DESTDIR="$work/root"
is "make uninstall leaves no file" "$(files "$work/root")" ""
like "missing headers get a clear error" "$(make -C "$TOP" KDIR="$work/none" 2>&1 || true)" "No kernel headers in"

done_testing
