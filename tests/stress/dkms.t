#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The package under the DKMS of Debian 11 (2.8), 12 and 13, with kernels that it can and can't serve.
. "${0%/*}/../rig/rig.sh"

[ "$(id -u)" = 0 ] || die "this test needs root, for debootstrap and chroot"
need_rig
need debootstrap debhelper dh-dkms
system=$(debian_system)
release=$(debian_release 6.1)
work=$CACHE/dkms-work
root=$work/root
rm -rf "$work"
mkdir "$work"
cp -a "$system/root" "$root"
logged "$work/log" "$TOP/scripts/build-deb" "$root/root"
logged "$work/log" inside "$root" 'apt-get install dctrl-tools dpkg-dev gcc libc6-dev lsb-release make patch'

# run COMMAND: its output and status, which also go into $work/said
run() { { inside "$root" "$1" 2>&1 && echo "status 0" || echo "status $?"; } | tee -a "$work/said"; }

served() { find "$root/lib/modules/" -name 'xen-msrshim.ko*' -printf '%P\n' | cut -d/ -f1 | sort -V | xargs; }
leftovers() { (cd "$root" && find etc usr var/lib/dkms -name '*msrshim*'); }

# add_kernel RELEASE [COMMAND]: Debian's headers under another name, after COMMAND has run in them
add_kernel() {
	mkdir "$root/lib/modules/$1"
	cp -a "$root/usr/src/linux-headers-$release" "$root/usr/src/made-up-$1"
	ln -s "/usr/src/made-up-$1" "$root/lib/modules/$1/build"
	cp "$root/lib/modules/$release"/modules.* "$root/lib/modules/$1/"
	inside "$root" "cd /usr/src/made-up-$1; ${2:-}"
}

remove_kernel() { rm -r "$root/lib/modules/$1" "$root/usr/src/made-up-$1"; }

# hooks RELEASE: what the packages of a kernel and of its headers ask of DKMS. They fail if it does.
hooks() { run "/etc/kernel/postinst.d/dkms $1; /etc/kernel/header_postinst.d/dkms $1"; }

without_xen='sed -i /^CONFIG_XEN=/d .config include/config/auto.conf'

# goes_without WHICH RELEASE CAUSE [COMMAND]
goes_without() {
	add_kernel "$2" "${4:-}"
	like "$dkms: a kernel that $1 installs, with a warning" "$(hooks "$2")" "$3.*was not built for Linux $2.*status 0\$"
	is "$dkms: a kernel that $1 gets no module, and the other keeps its own" "$(served)" "$release"
	remove_kernel "$2"
}

for suite in bullseye bookworm trixie; do
	dkms="DKMS $(version $suite dkms)"
	(cd "$root/root" && logged "$work/log" apt_in $suite get download dkms)
	logged "$work/log" inside "$root" 'dpkg -i /root/dkms_*.deb; rm /root/dkms_*.deb'
	: >"$work/said"

	like "$dkms: the package installs" "$(run 'dpkg -i /root/xen-msrshim-dkms_*.deb')" 'status 0$'
	is "$dkms: the package builds the module for the installed kernel" "$(served)" "$release"

	goes_without "is too old" 4.18.0-1 BUILD_EXCLUSIVE
	goes_without "has no Xen support" 6.98.0-1 BUILD_EXCLUSIVE "$without_xen"
	goes_without "breaks the build" 6.99.0-1 make.log "echo '#error' >>include/generated/autoconf.h"

	add_kernel 6.97.0-1
	like "$dkms: a supported kernel installs" "$(hooks 6.97.0-1)" 'status 0$'
	is "$dkms: a supported kernel gets the module" "$(served)" "$release 6.97.0-1"

	like "$dkms: the package is purged" "$(run 'dkms status; dpkg -P xen-msrshim-dkms')" 'status 0$'
	is "$dkms: purging leaves no file" "$(leftovers)" ""
	is "$dkms: nothing is called deprecated" "$(grep -i deprecated "$work/said" || true)" ""
	remove_kernel 6.97.0-1

	# Only DKMS 2.8 lacks a status of its own for an excluded kernel, and a build is slow.
	if [ $suite = bullseye ]; then
		mkdir "$root/root/tree"
		(cd "$root/root/tree" && copy_sources "$TOP"/{Makefile,README.md,CONTRIBUTING.md,Documentation,debian,dkms.conf,scripts,tools,xen} "${MODULE_SOURCES[@]}")
		add_kernel 6.98.0-1 "$without_xen"
		mv "$root/lib/modules/$release" "$work/"
		like "$dkms: make install refuses where no kernel has Xen support" \
			"$(run 'make -C /root/tree install') $(leftovers)" 'does not support Linux 6\.98.*nothing was changed.*status 2 $'
		mv "$work/$release" "$root/lib/modules/"
		like "$dkms: make install passes over a newest kernel without Xen support" \
			"$(run 'make -C /root/tree install') $(served)" "does not support Linux 6\\.98.*status 0 $release\$"
		logged "$work/log" inside "$root" 'make -C /root/tree uninstall'
		remove_kernel 6.98.0-1
	fi
	logged "$work/log" inside "$root" 'dpkg -P dkms'
done
rm -rf "$work"

done_testing
