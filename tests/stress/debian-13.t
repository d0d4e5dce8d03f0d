#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A Debian 13 dom0 follows the README: install, cure, live patch, sensors, a reboot, and removal.
# The machine has no network, so apt and DKMS run in a chroot. The payload is compiled in the machine.
. "${0%/*}/../rig/rig.sh"

need_debian
system=$(debian_system trixie)
work=$CACHE/debian-13-work
root=$work/root
TIMEOUT=3000

start() {
	boot xen=4.20 disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" memory=1024 smp=2 "$@"
	expect_message "$LIVEPATCH_TIMED_OUT"
}

install=$(readme_block 'make install')
patch=$(readme_block 'livepatch apply')
copy_system "$system" "$root"
logged "$work/log" inside "$root" "apt-get install xen-hypervisor-4.20-amd64 xen-utils-4.20
	cd /root/xen-msrshim
	$(grep -E 'apt-get|make' <<<"$install")
	$(grep apt-get <<<"$patch")"
logged "$work/log" serve_xen_source "$root" trixie
make_disk "$root" 6.12 "$work"

# The check measures speed, which needs icount. Compiling is faster without.
start icount=yes
is "the module that DKMS built cures the host at the boot" "$(registers 0x19a)" "0x0 0x0"
says_like "the README's last commands of the installation work, with Debian's own xenpm" \
	"set -e; $(grep -vE 'apt-get|make' <<<"$install")" '^OK: .*no working cpufreq driver'
must sync

start
poke all:0x19c=0x883b0000
says_like "the README's commands fetch, build and apply the live patch" "set -e; $(grep -v apt-get <<<"$patch")" \
	'fetching the source of xen 4\.20.*module uses the hypercall.*Core 0: +\+41\.0'
must 'systemctl enable xen-msrshim-livepatch; sync'

start
says_like "after a reboot the unit has applied the kept payload" \
	'systemctl is-system-running --wait; journalctl -b -o cat -t xen-msrshim-livepatch; /usr/bin/sensors' \
	$'^running\n[^\n]*applying the live patch.*module uses the hypercall.*Core 0: +\\+[0-9]+'
said=$(dom0 'make -s -C /root/xen-msrshim uninstall 2>&1')
like "make uninstall says that Xen stays patched" "$said" 'the live patch stays applied'
says_like "the command that it prints takes the live patch out" "${said##*run: }; xen-livepatch list" 'Nothing to list$'
says "the removal leaves no file" 'find /etc /usr /var/cache /var/lib/dkms -name "*msrshim*"' ""
halt
rm -rf "$work"

done_testing
