#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What make rpm packs, and what it refuses. tests/stress/rpm.t installs the packages.
. "${0%/*}/../rig/rig.sh"

need_rig
need rpm rpmlint
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kernel=$(kernel_dir 6.1)
release=$(debian_release 6.1)
version=$(sed -n 's/^VERSION := //p' "$TOP/Makefile")
dkms=$(rpm_dir)
binary=$(rpm_dir KDIR="$kernel/build")
all=("$dkms"/*.rpm "$binary"/*-module-*.rpm)

query() { rpm --dbpath "$work/db" -qp --qf "$@"; }
files() { find "$1" -type f -printf '%P %m\n' | sed 's/\.gz / /' | sort; }

is "make rpm gives the DKMS sources and the tools, in the Makefile's version" \
	"$(query '%{NAME} %{VERSION} %{ARCH}\n' "$dkms"/*)" \
	"xen-msrshim-dkms $version noarch"$'\n'"xen-msrshim-tools $version x86_64"
is "make rpm KDIR=DIR gives a compiled module and the tools" "$(query '%{NAME} ' "$binary"/*)" \
	"xen-msrshim-module xen-msrshim-tools "
like "the module's RPM has its kernel in its name" "$(ls "$binary")" "module-$version-1\.k${release//-/_}\.x86_64"
like "the RPMs are rpmlint-clean" "$(rpmlint -c "$TOP/rpm/rpmlint.toml" "${all[@]}" 2>&1 || true)" \
	'3 packages and 0 specfiles checked; 0 errors, 0 warnings'
is "the RPMs need no feature that is newer than rpm 4.11" \
	"$(query '[%{REQUIRENAME} %{REQUIREVERSION}\n]' "${all[@]}" | sed -n 's/^rpmlib.* //p' |
		sort -V - <(echo 4.11) | tail -n 1) $(query '%{PAYLOADCOMPRESSOR} ' "${all[@]}")" "4.11 gzip gzip gzip "
is "the compiled module's RPM needs neither a compiler nor a kernel package" \
	"$(query '[%{REQUIRENAME}\n]' "$binary"/*-module-* | grep -v ^rpmlib | sort -u | xargs)" "/bin/sh kmod xen-msrshim-tools"
like "the compiled module's RPM has the folder that the check knows it by" \
	"$(query '[%{FILENAMES}\n]' "$binary"/*-module-*)" /usr/share/licenses/xen-msrshim-module
is "the tools' RPM migrates the settings only in an upgrade from before 1.3, and never fails for that" \
	"$(query '[%{TRIGGERTYPE} %{TRIGGERCONDS}: %{TRIGGERSCRIPTS}]' "$dkms"/*-tools-*)" \
	"postun xen-msrshim-tools < 1.3: /usr/share/xen-msrshim/scripts/migrate-settings || :"

unpack_rpms "$work/rpm" "$dkms"/*
rm -r "$work/rpm/usr/share/licenses"
unpack_rpms "$work/binary" "$binary"/*-tools-*
for place in rpm binary; do
	for file in debian/changelog CONTRIBUTING.md; do
		is "$place: the tools' RPM has $file with the manual" \
			"$(cmp "$TOP/$file" "$work/$place/usr/share/doc/xen-msrshim/$file" 2>&1 || true)" ""
	done
done
# The tree that the RPMs came from; the copy gets a check that is up to date, to save its build.
cp -a "${dkms%/*}" "$work/tree"
cp "$work/rpm/usr/sbin/xen-msrshim-check" "$work/tree/tools/"
logged "$work/log" make -C "$work/tree" install DESTDIR="$work/staged"
is "the RPMs have the files that make install stages, with their modes" "$(files "$work/rpm")" "$(files "$work/staged")"

# refuses VARIABLE=VALUE: make's output and status, and the packages that it left
refuses() {
	rm -rf "$work/tree/build"
	make -s -C "$work/tree" rpm "$1" 2>&1 || echo "status $?"
	find "$work/tree" -name '*.rpm'
}

# headers RELEASE OPTION...: as much of them as the refusals read
headers() {
	install -D /dev/stdin "$work/linux/include/generated/utsrelease.h" <<<"#define UTS_RELEASE \"$1\""
	printf 'CONFIG_%s=y\n' "${@:2}" | install -D /dev/stdin "$work/linux/include/config/auto.conf"
}

like "make rpm refuses a KDIR without headers" "$(refuses KDIR="$work/none")" "^No kernel headers in $work/none.*status 2\$"
like "make rpm KVER=RELEASE looks for that kernel's headers" "$(refuses KVER=0.1-none)" \
	'^No kernel headers in /lib/modules/0\.1-none/build.*status 2$'
headers 4.18.0-553.el8 XEN SYS_HYPERVISOR
like "make rpm refuses a kernel that is too old" "$(refuses KDIR="$work/linux")" 'does not support Linux 4\.18.*4\.19 or later.*status 2$'
headers 6.1.0 XEN_PV SYS_HYPERVISOR
like "make rpm refuses a kernel without Xen support" "$(refuses KDIR="$work/linux")" 'does not support Linux 6\.1\.0.*CONFIG_XEN.*status 2$'

headers any XEN SYS_HYPERVISOR
taken=(4.19.0+1 4.20.17 5.4.0-1-generic 5.15.0-1-generic 6.12.1-1.qubes.fc41.x86_64 7.3+deb13-amd64 10.0.0)
is "the packages are for Linux 4.19 and later, however a distribution spells the release" \
	"$(for name in 2.6.32 3.10.0-1160.el7 4.1.19 4.4.0+10 4.9.0 4.18.0 "${taken[@]}"; do
		if "$TOP/scripts/check-kernel" "$name" "$work/linux" 2>/dev/null; then
			echo "$name"
		fi
	done | xargs)" "${taken[*]}"

done_testing
