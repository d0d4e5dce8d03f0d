#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A real Debian dom0 (debootstrap, systemd, DKMS), from the package and from a git clone.
. "${0%/*}/../rig/rig.sh"

# apt and DKMS run in a chroot of the disk's tree, where compiling takes seconds. The boots are real.
need_debian
need debhelper dh-dkms
system=$(debian_system)
work=$CACHE/install-work
root=$work/root
version=$(sed -n 's/^VERSION := //p' "$TOP/Makefile")
clone='cd /root/xen-msrshim'

listing() { inside "$root" 'find /etc /usr /var/cache/xen-msrshim* /var/lib/dkms /var/lib/prometheus -iname "*msrshim*" 2>/dev/null || :'; }

# The command that the check prints about the disk's kernels and DKMS, given a made-up sysfs.
# Only an OK gives nothing.
next_step() {
	inside "$root" 'export XEN_MSRSHIM_ROOT=/root/host; shim=$XEN_MSRSHIM_ROOT/sys/hypervisor/msrshim
		mkdir -p $XEN_MSRSHIM_ROOT/sys/bus/xen_cpu $shim/pcpu0; ln -sf /lib /var $XEN_MSRSHIM_ROOT
		echo ok | tee $shim/status >$shim/pcpu0/state
		said=$(xen-msrshim-check --quick) && echo "$said" | grep -q "^OK: " ||
			echo "$said" | sed -n "s/^Next: .* run //p" | grep . || echo "no command: $said"'
}

# boots NAME KERNEL
boots() {
	make_disk "$root" "$2" "$work"
	boot icount=yes disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" memory=768
	says_like "$1: the system is up, on Linux $2" 'systemctl is-system-running --wait; uname -r' "^running.${2//./\\.}\\."
	is "$1: every pCPU is cured" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
	says_like "$1: the module loads before any ordinary service" 'journalctl -b -o cat' "Inserted module 'xen_msrshim'.*Reached target sysinit"
	says_like "$1: the check says OK" /usr/sbin/xen-msrshim-check '^OK: '
}

# The timer under the real systemd, as the manual switches it on.
publishes() {
	says "$1: the units are off by default" \
		'systemctl is-enabled xen-msrshim-prometheus.timer xen-msrshim-livepatch.service xen-msrshim-parked.service' \
		$'disabled\ndisabled\ndisabled'
	must "$(sed -n 's/^  sudo \(systemctl enable.*\)/\1/p' "$TOP/Documentation/monitoring.rst")
		await test -e /var/lib/prometheus/node-exporter/xen-msrshim.prom"
	says_like "$1: once the timer is on, Debian's node exporter serves the metrics" \
		'busybox wget -qO- "http://127.0.0.1:9100/metrics?collect[]=textfile" | grep ^xen_msrshim_check_result' ' 0$'
	says_like "$1: the timer runs the check again" 'file=/var/lib/prometheus/node-exporter/xen-msrshim.prom; rm $file
		await test -e $file; systemctl show -p Result xen-msrshim-prometheus.service' '^Result=success$'
}

install_deb() {
	logged "$work/log" "$1/scripts/build-deb" "$root/root"
	logged "$work/log" inside "$root" 'apt-get install -y /root/*.deb && rm /root/*.deb'
}

# Parameters, a udev rule that is switched off, and a directive for DKMS.
admin=(etc/modprobe.d/xen-msrshim.conf etc/udev/rules.d/60-xen-msrshim.rules etc/dkms/xen-msrshim.conf)
admin_files() { (cd "$root" && stat -c '%N %a' "${admin[@]}" && cat "${admin[@]}"); }

configure_as_admin() {
	cp "$TOP/tests/releases/1/modprobe.conf" "$root/${admin[0]}"
	ln -s /dev/null "$root/${admin[1]}"
	echo 'STRIP[0]=yes' >"$root/${admin[2]}"
}

slip=$root/etc/modprobe.d/slip.conf
store_slip() { echo 'options xen-msrshim pin #why' >"$slip"; }

# is_migrated NAME
is_migrated() {
	is "$1 migrates the settings, and keeps a copy" "$(cat "$slip"{,.before-1.3})" \
		$'#why\noptions xen-msrshim pin=Y\noptions xen-msrshim pin #why'
	rm "$slip"*
}

keeps_settings() {
	make_disk "$root" 6.1 "$work"
	boot icount=yes smp=2 disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" memory=768
	says "after that upgrade, the new module starts with the admin's parameters" \
		'cd /sys/module/xen_msrshim/parameters; cat repair ignore_tpc watch enforce' $'N\nY\n1000000\nN'
	says_like "after that upgrade, the admin's rules are in force" 'cat /sys/hypervisor/msrshim/rules' '0x34=stub:(0x)?7'
	is "after that upgrade, the admin's repair=N still leaves the pCPUs alone" "$(registers 0x19a)" "0x10 0x10"
	halt
	(cd "$root" && rm "${admin[@]}")
}

for way in package clone; do
	rm -rf "$work"
	mkdir "$work"
	cp -a "$system/root" "$root"
	if [ $way = package ]; then
		# First the package of release 1.0, which was for every architecture.
		mkdir "$work/1.0"
		git -C "$TOP" archive e482e54 | tar -x -C "$work/1.0"
		install_deb "$work/1.0"
		configure_as_admin
		settings=$(admin_files)
		store_slip
		install_deb "$TOP"
		is_migrated "an upgrade from the package of release 1.0"
		is "an upgrade from the package of release 1.0 leaves the admin's other files as they were" "$(admin_files)" "$settings"
		like "the package replaces that of release 1.0" "$(inside "$root" 'ls /usr/src; dkms status' | grep msrshim)" \
			"^xen-msrshim-$version.xen-msrshim/$version, [^ ]* x86_64: installed\$"
		keeps_settings
		remove='apt-get purge -y xen-msrshim-dkms'
	else
		git clone -q "file://$TOP" "$root/root/xen-msrshim"
		logged "$work/log" inside "$root" "apt-get install dkms linux-headers-amd64 make"
		like "without cc, make install names the package and installs nothing" \
			"$(inside "$root" "$clone; make -s install 2>&1 || echo refused; ls /usr/src /usr/sbin | grep msrshim" || true)" \
			'Install gcc.*refused$'
		logged "$work/log" inside "$root" "apt-get install gcc"
		like "without libc6-dev, make install names that package and installs nothing" \
			"$(inside "$root" "$clone; make -s install 2>&1 || echo refused; ls /usr/src /usr/sbin | grep msrshim" || true)" \
			'Install libc6-dev .*refused$'
		# The README's block, less its modprobe: modules are loaded only in the machines.
		words=$(sed -n '/^sudo apt-get install dkms/,/^```/p' "$root/root/xen-msrshim/README.md" | grep -E 'apt-get|make')
		like "the README says how to install" "$words" 'make install'
		logged "$work/first" inside "$root" "$clone; $words"
		is "the README's commands install the check" \
			"$(inside "$root" 'xen-msrshim-check --version' || true)" "xen-msrshim-check $version"

		mkdir "$root/root/1.2"
		git -C "$TOP" archive f398dba | tar -x -C "$root/root/1.2"
		logged "$work/log" inside "$root" 'make -C /root/1.2 install'
		store_slip
		logged "$work/log" inside "$root" "$clone; make install"
		is_migrated "make install over release 1.2"
		store_slip
		logged "$work/log" inside "$root" "$clone; make install"
		is "make install over this release leaves a bare switch alone" "$(cat "$slip"*)" 'options xen-msrshim pin #why'
		rm "$slip"
		remove='make -C /root/xen-msrshim uninstall'
	fi
	logged "$work/log" inside "$root" 'apt-get install prometheus-node-exporter'
	boots $way 6.1
	publishes $way

	boot disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" xen=none smp=1
	says "$way: without Xen no unit fails, and nothing is loaded" 'systemctl is-system-running --wait; grep -c msrshim /proc/modules' $'running\n0'
	halt

	logged "$work/log" inside "$root" 'apt-get install -y linux-image-6.12-amd64 linux-headers-6.12-amd64'
	is "$way: DKMS builds the module for a new kernel" "$(next_step)" ""
	if [ $way = package ]; then
		logged "$work/log" inside "$root" "dkms remove xen-msrshim/$version -k \$(ls /lib/modules | grep ^6.12)"
		step=$(next_step)
		like "the check notices a new kernel that lacks the module" "$step" '^dkms autoinstall -k 6\.12'
		logged "$work/log" inside "$root" "$step"
		is "the check's step builds the module for the new kernel" "$(next_step)" ""
	fi
	boots "$way, after a kernel upgrade" 6.12
	halt

	if [ $way = clone ]; then
		like "make install says when the running kernel has no module" "$(cat "$work/first")" 'not for the running Linux'
		like "a second copy beside DKMS's is refused" "$(inside "$root" "$clone; make install DKMS=no 2>&1 || true")" 'DKMS has a copy'
		like "an upgrade that does not build leaves the working module" "$(inside "$root" "$clone
			dkms uninstall xen-msrshim/\$(sed -n 's/^VERSION := //p' Makefile) -k \$(ls /lib/modules | grep ^6.12)
			echo junk >>drivers/xen/msrshim/main.c; make install 2>&1 || true; dkms status")" \
			'nothing was changed.*6\.1\.[^ ]* x86_64: installed'
	fi

	inside "$root" 'systemctl --quiet enable xen-msrshim-prometheus.timer xen-msrshim-livepatch.service xen-msrshim-parked.service
		touch /var/lib/prometheus/node-exporter/xen-msrshim.prom'
	like "$way: the installed files are found" "$(listing)" 'xen-msrshim\.ko'
	logged "$work/log" inside "$root" "$remove"
	is "$way: removing it leaves no file, and no link to a unit" "$(listing)" ""
done
rm -rf "$work"

done_testing
