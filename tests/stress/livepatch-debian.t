#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The README's commands for the live patch on a real Debian dom0, and then its systemd unit.
# The payload is compiled inside the machine, from a source that apt fetches from the disk.
. "${0%/*}/../rig/rig.sh"

need_debian
system=$(debian_system)
work=$CACHE/livepatch-work
root=$work/root
unit=xen-msrshim-livepatch.service
# Compiling is slow under emulation, so the unit gets this long too.
TIMEOUT=3000

# The README's block. The machine has no network, so packages are installed in a chroot.
words=$(readme_block 'livepatch apply')
packages=$(grep 'apt-get' <<<"$words") || die "the README has no block that installs packages and applies the live patch"
commands=$(grep -v 'apt-get' <<<"$words")

start() {
	boot xen=4.17+source disk="$work/disk" linux="$work" linux_args="root=/dev/sda rw" memory=1024 smp=2
	expect_message "$LIVEPATCH_TIMED_OUT"
}

# A power cut would lose what the next boot needs.
stop() {
	must sync
	halt
}

copy_system "$system" "$root"
logged "$work/log" inside "$root" "apt-get update
	apt-get install $XEN_WITH_SOURCE xen-utils-4.17 dkms make gcc libc6-dev
	make -C /root/xen-msrshim install
	$packages"
logged "$work/log" serve_xen_source "$root" bookworm
install -D /dev/stdin "$root/etc/systemd/system/$unit.d/rig.conf" <<<$'[Service]\nTimeoutStartSec='$TIMEOUT
make_disk "$root" 6.1 "$work"

start
says "the unit is off by default" "systemctl is-enabled $unit; get \$SHIM/hypercall" $'disabled\n0'
poke all:0x19c=0x883b0000
says_like "the README's commands fetch, build and apply the live patch" "set -e; $commands" \
	'fetching the source of xen.*built /var/cache/xen-msrshim/.*module uses the hypercall'
says_like "sensors works after the README's commands" /usr/bin/sensors 'Core 0: +\+41\.0'
must "systemctl enable $unit"
stop

start
says_like "after a reboot the unit has applied the kept payload" \
	"systemctl is-system-running --wait; journalctl -b -o cat -t ${unit%.*}" \
	$'^running\n[^\n]*applying the live patch.*module uses the hypercall$'
says_like "the unit ends before guests start" 'journalctl -b -o cat' "Finished $unit.*Starting xendomains"
says_like "sensors works after a reboot" /usr/bin/sensors 'Core 0: +\+[0-9]+'
# To the tool, an update of Xen means that the kept payload is another binary's.
must 'cd /var/cache/xen-msrshim && mv *.livepatch 0123-older.livepatch && mv /srv/source /srv/gone'
stop

start
says "without the source the host boots, and only the unit fails" \
	'systemctl is-system-running --wait; systemctl --failed --plain --no-legend | cut -d" " -f1' $'degraded\n'$unit
says_like "the log has the cause of the unit's failure" "journalctl -b -o cat -u $unit" 'could not fetch the source.*Next: '
says "guests start although the unit failed" 'systemctl is-active xendomains' active
is "pinned writes cure the host although the unit failed" "$(registers 0x19a)" "0x0 0x0"
must mv /srv/gone /srv/source
says_like "the unit builds anew when no kept payload fits" "systemctl restart $unit; journalctl -b -o cat -u $unit" \
	'built /var/cache/xen-msrshim/.*module uses the hypercall'
stop
rm -rf "$work"

done_testing
