#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A real Debian dom0 (debootstrap, systemd, DKMS), from the package and from a git clone.
. "${0%/*}/../rig/rig.sh"

# apt and DKMS run in a chroot of the disk's tree, where compiling takes seconds. The boots are real.
[ "$(id -u)" = 0 ] || die "this test needs root, for debootstrap and chroot"
need_rig
need debootstrap debhelper dh-dkms e2fsprogs git
system=$(debian_system)
work=$CACHE/install-work
root=$work/root
clone='cd /root/xen-msrshim'

listing() { inside "$root" 'find /etc /usr /var/lib/dkms -iname "*msrshim*"'; }

# boots NAME KERNEL
boots() {
	make_disk "$root" "$2" "$work"
	boot icount=yes disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" memory=768
	says_like "$1: the system is up, on Linux $2" 'systemctl is-system-running --wait; uname -r' "^running.${2//./\\.}\\."
	is "and every pCPU is cured" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
	says_like "before any ordinary service" 'journalctl -b -o cat' "Inserted module 'xen_msrshim'.*Reached target sysinit"
	says_like "the check agrees" /usr/sbin/xen-msrshim-check 'OK: All 4 online pCPUs'
	halt
}

for way in package clone; do
	rm -rf "$work"
	mkdir "$work"
	cp -a "$system/root" "$root"
	if [ $way = package ]; then
		logged "$work/log" "$TOP/scripts/build-deb" "$root/root"
		logged "$work/log" inside "$root" 'apt-get install -y /root/*.deb && rm /root/*.deb'
		remove='apt-get purge -y xen-msrshim-dkms'
	else
		git clone -q "file://$TOP" "$root/root/xen-msrshim"
		# The README's block, less its modprobe: modules are loaded only in the machines.
		words=$(sed -n '/^sudo apt-get install dkms/,/^```/p' "$root/root/xen-msrshim/README.md" | grep -E 'apt-get|make')
		like "the README says how to install" "$words" 'make install'
		logged "$work/first" inside "$root" "$clone; $words"
		remove='make -C /root/xen-msrshim uninstall'
	fi
	boots $way 6.1

	boot disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" xen=none smp=1
	says "without Xen no unit fails, and nothing is loaded" 'systemctl is-system-running --wait; grep -c msrshim /proc/modules' $'running\n0'
	halt

	logged "$work/log" inside "$root" 'apt-get install -y linux-image-6.12-amd64 linux-headers-6.12-amd64'
	boots "after a kernel upgrade" 6.12

	if [ $way = clone ]; then
		like "make install says when the running kernel has no module" "$(cat "$work/first")" 'not for the running Linux'
		like "a second copy beside DKMS's is refused" "$(inside "$root" "$clone; make install DKMS=no 2>&1 || true")" 'DKMS has a copy'
		like "an upgrade that does not build leaves the working module" "$(inside "$root" "$clone
			dkms uninstall xen-msrshim/\$(sed -n 's/^VERSION := //p' Makefile) -k \$(ls /lib/modules | grep ^6.12)
			echo junk >>drivers/xen/msrshim/main.c; make install 2>&1 || true; dkms status")" \
			'nothing was changed.*6\.1\.[^ ]* x86_64: installed'
	fi

	like "its files are there" "$(listing)" 'xen-msrshim\.ko'
	logged "$work/log" inside "$root" "$remove"
	is "and removing it leaves none" "$(listing)" ""
done
rm -rf "$work"

done_testing
