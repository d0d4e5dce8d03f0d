# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A whole Debian system as dom0, on a disk. Needs root.

# inside ROOT COMMAND: in a chroot, with mounts that end with the command
inside() {
	unshare --mount sh -ec 'mount -t proc proc "$1/proc"; exec chroot "$1" \
		env -i PATH=/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive sh -ec "$2"' inside "$@"
}

# debian_system_build RELEASE
debian_system_build() {
	debootstrap --variant=minbase --include=systemd-sysv,udev,busybox-static,sudo "$1" root "$(mirror "$HOST_RELEASE")"
	grep -v '^deb-src\|backports' "$CACHE/apt/$1/sources.list" >root/etc/apt/sources.list
	printf '%s\n' 'APT::Install-Recommends "false";' 'APT::Get::Assume-Yes "true";' >root/etc/apt/apt.conf.d/rig
	apt-config dump Acquire::http >>root/etc/apt/apt.conf.d/rig
	cp /etc/hosts root/etc/
	echo force-unsafe-io >root/etc/dpkg/dpkg.cfg.d/rig
	install -D /dev/stdin root/etc/initramfs-tools/conf.d/rig <<<$'MODULES=list\nRESUME=none'
	install -D /dev/stdin root/usr/share/initramfs-tools/modules.d/rig <<<$'ahci\nsd_mod\next4\ncrc32c_generic'
	inside root 'apt-get update; apt-get install linux-image-amd64 linux-headers-amd64 zstd; apt-get clean'

	cat >root/etc/systemd/system/rig.service <<-'EOF'
		[Unit]
		After=multi-user.target
		[Service]
		ExecStart=/bin/busybox sh -c '. /etc/functions; echo "<4>rig: init is running" >/dev/kmsg; serve_serial'
		[Install]
		WantedBy=graphical.target
	EOF
	inside root 'systemctl enable rig'
}

# debian_system [RELEASE]
debian_system() {
	local release

	release=$(version "${1:-bookworm}" linux-image-amd64) || exit
	cached debian "$(digest "$release" "$(declare -f debian_system_build)")" \
		"bootstrapping Debian (3 minutes, once)" debian_system_build "${1:-bookworm}"
}

# make_disk ROOT VERSION DIR: DIR/disk, and that kernel's vmlinux and initrd beside it
make_disk() {
	cp "$RIG/root/etc/functions" "$1/etc/"
	(cd "$3" && extract_vmlinux "$1/boot/vmlinuz-$2".*)
	cp "$1/boot/initrd.img-$2".* "$3/initrd"
	rm -f "$3/disk"
	mkfs.ext4 -q -d "$1" "$3/disk" 4G >/dev/null
}

need_debian() {
	[ "$(id -u)" = 0 ] || die "this test needs root, for debootstrap and chroot"
	need_rig
	need debootstrap e2fsprogs git
}

# copy_system SYSTEM ROOT: afresh, with a clone of the project in /root
copy_system() {
	rm -rf "${2%/*}"
	mkdir "${2%/*}"
	cp -a "$1/root" "$2"
	git clone -q "file://$TOP" "$2/root/xen-msrshim"
}

# readme_block REGEX: the README's block of commands that matches
readme_block() {
	awk -v wanted="$1" '/^```/ { if (code && block ~ wanted) printf "%s", block; code = !code; block = ""; next }
		{ block = block $0 "\n" }' "$TOP/README.md" | grep . || die "the README has no block with '$1'"
}

# serve_xen_source ROOT RELEASE: the machine has no network, so its apt gets that from the disk
serve_xen_source() {
	grep ^deb-src "$CACHE/apt/$2/sources.list" >"$1/etc/apt/sources.list.d/source.list"
	inside "$1" "apt-get update
		mkdir /srv/source && cd /srv/source
		apt-get source --download-only xen=$(source_version xen "$2")
		dpkg-scansources . >Sources
		echo 'deb-src [trusted=yes] file:/srv/source ./' >/etc/apt/sources.list.d/source.list
		apt-get update && apt-get clean"
}
