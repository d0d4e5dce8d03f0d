#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Installing, upgrading and erasing the RPMs, with their scripts, in a scratch root.
# The root is Debian's, with its rpm, DKMS, kmod and systemd.
. "${0%/*}/../rig/rig.sh"

[ "$(id -u)" = 0 ] || die "this test needs root, for debootstrap and chroot"
need_rig
need debootstrap rpm
system=$(debian_system)
kernel=$(kernel_dir 6.1)
release=$(debian_release 6.1)
version=$(sed -n 's/^VERSION := //p' "$TOP/Makefile")
next=$version.1
work=$CACHE/rpm-work
root=$work/root
rm -rf "$work"
mkdir "$work"
cp -a "$system/root" "$root"
logged "$work/log" inside "$root" 'apt-get install dkms rpm'
# Other packages own these on a system of RPMs.
mkdir -p "$root"/{usr/share/{licenses,man/man4},var/lib/prometheus/node-exporter}

# copy_rpms FOLDER [VARIABLE=VALUE...]: to /root/FOLDER
copy_rpms() {
	local dir

	dir=$(rpm_dir "${@:2}")
	cp -r "$dir" "$root/root/$1"
}

copy_rpms dkms
copy_rpms dkms-old VERSION=1.2
copy_rpms dkms-next VERSION="$next"
copy_rpms module KDIR="$kernel/build"
copy_rpms module-next KDIR="$kernel/build" VERSION="$next"
mkdir "$root/root/tree"
(cd "$root/root/tree" && copy_sources "${RPM_SOURCES[@]}")

# rpm knows nothing of what dpkg has installed, so an empty package speaks for that.
cat >"$work/base.spec" <<EOF
Name: base
Version: 1
Release: 1
Summary: What the root has
License: GPL-2.0-only
Provides: /bin/sh coreutils gcc kmod make systemd dkms = $(version bookworm dkms | cut -d- -f1)
Provides: $(rpm --dbpath "$work/db" -qpR "$root"/root/dkms/*-tools-* | grep -E '^(libc\.so|rtld)' | xargs)
%description
%files
EOF
logged "$work/log" rpmbuild -bb --define "_topdir $work/base" --define "_rpmdir $root/root/base" "$work/base.spec"
logged "$work/log" inside "$root" 'rpm -i /root/base/*/*.rpm'

# rpm only warns of a script that failed.
transaction() {
	logged "$work/log" inside "$root" "cd /root; rpm $1"
	! grep 'scriptlet failed' "$work/log" >&2 || die "rpm $1: a script failed"
}

# Every path, and the index of the modules. The signing key is DKMS's own.
snapshot() {
	(cd "$root" && find . -path ./root -prune -o ! -path './var/lib/dkms/mok.*' -print | sort)
	grep -rs msrshim "$root"/lib/modules/*/modules.dep || true
}

modules() { inside "$root" "find /lib/modules/ -name 'xen-msrshim.ko*'"; }
loads() { inside "$root" "modprobe -S $release --show-depends xen-msrshim 2>&1 || true"; }
refusal() { inside "$root" "cd /root; $1 2>&1 || echo refused"; }

units='xen-msrshim-prometheus.timer xen-msrshim-livepatch.service'
options=/etc/modprobe.d/xen-msrshim.conf
declare -A other=([dkms]=module [module]=dkms)
snapshot >"$work/before"

for kind in dkms module; do
	transaction "-i $kind/*.rpm"
	like "$kind RPM: once it is installed, modprobe finds the module" "$(loads)" "^insmod /lib/modules/$release/.*/xen-msrshim\\.ko"
	is "$kind RPM: the units are off by default" "$(inside "$root" "systemctl is-enabled $units || true" | xargs)" "disabled disabled"
	like "$kind RPM: the ${other[$kind]} RPM is refused beside it" "$(refusal "rpm -i ${other[$kind]}/*-${other[$kind]}-*")" 'conflicts with.*refused$'
	like "$kind RPM: make install is refused beside it" "$(refusal 'make -C tree install')" 'xen-msrshim-tools owns these files.*refused$'

	inside "$root" "systemctl --quiet enable $units; echo 'options xen-msrshim watch=5 enforce' >$options
		mkdir /var/cache/xen-msrshim; touch /var/cache/xen-msrshim/payload /var/lib/prometheus/node-exporter/xen-msrshim.prom"
	transaction "--reinstall $kind/*.rpm"
	like "$kind RPM: replacing it by the same version leaves the module" "$(loads)" '^insmod '

	transaction "-U $kind-next/*.rpm"
	is "$kind RPM: after an upgrade, modprobe finds the only module, with the admin's options unchanged" "$(loads)" \
		"insmod $(modules) watch=5 enforce "
	is "$kind RPM: an upgrade brings the new check" "$(inside "$root" 'xen-msrshim-check --version')" "xen-msrshim-check $next"
	is "$kind RPM: an upgrade leaves the units on, and keeps the live patches" \
		"$(inside "$root" "systemctl is-enabled $units; ls /var/cache/xen-msrshim" | xargs)" "enabled enabled payload"
	[ $kind = module ] || is "dkms RPM: after an upgrade, DKMS has the new version alone" \
		"$(inside "$root" 'dkms status; ls /usr/src' | grep msrshim)" \
		"xen-msrshim/$next, $release, x86_64: installed"$'\n'"xen-msrshim-$next"

	transaction "-e xen-msrshim-$kind xen-msrshim-tools"
	is "$kind RPM: erasing it leaves only the admin's own file" "$(snapshot | diff "$work/before" - | grep '^[<>]')" "> .$options"
	rm "$root$options"
done

mv "$root/lib/modules/$release" "$work/"
transaction "-i dkms-old/*-tools-*"
echo 'options xen-msrshim enforce' >"$root$options"
transaction "-U dkms-next/*-tools-*"
is "an upgrade from release 1.2 migrates the settings, and keeps a copy" "$(cat "$root$options"{,.before-1.3})" \
	$'options xen-msrshim enforce=Y\noptions xen-msrshim enforce'
transaction "-e xen-msrshim-tools"
rm "$root$options"*

snapshot >"$work/before"
for kind in dkms module; do
	transaction "-i $kind/*.rpm"
	transaction "-e xen-msrshim-$kind xen-msrshim-tools"
	is "$kind RPM: where its kernel is missing, installing and erasing it leave nothing" "$(snapshot | diff "$work/before" -)" ""
done
rm -rf "$work"

done_testing
