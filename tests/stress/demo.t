#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# make demo works in a new Debian 13, and any other system is told at once what it needs.
. "${0%/*}/../rig/rig.sh"

need_debian
system=$(debian_system trixie)
work=$CACHE/demo-work
root=$work/root

copy_system "$system" "$root"
echo "deb $(mirror "$HOST_RELEASE-security") trixie-security main" >>"$root/etc/apt/sources.list"
logged "$work/log" inside "$root" 'apt-get update; apt-get install make'
like "make demo shows the cure on Debian 13" "$(inside "$root" 'make -C /root/xen-msrshim demo 2>&1; echo "exit $?"' || true)" \
	'were throttled, and now run 2\.0 times as fast.*Writes: 0:0x19a=0x0.*exit 0$'

printf '%s\n' ID=ubuntu VERSION_CODENAME=jammy >"$root/usr/lib/os-release"
is "on another system the demo says in one line what it needs" "$(inside "$root" '/root/xen-msrshim/tests/rig/demo 2>&1' || true)" \
	"# rig: this needs Debian 12 or 13 on x86-64 (a container will do), with apt and root or sudo"
rm -rf "$work"

done_testing
