#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The module and the tools that are unpacked from the RPMs cure a host.
. "${0%/*}/../rig/rig.sh"

need_rig
kernel=$(kernel_dir 6.1)
release=$(debian_release 6.1)
rpms=$(rpm_dir KDIR="$kernel/build")

# The rig brings a module and a check of its own, so the packages go under /rpm.
files=$(mktemp -d)
unpack_rpms "$files/rpm" "$rpms"/*.rpm
touch "$files/rpm/lib/modules/$release"/modules.{order,builtin,builtin.modinfo}
depmod -b "$files/rpm" "$release"
boot icount=yes smp=2 files="$files"
rm -r "$files"

is "before the RPM's module is loaded, both pCPUs are throttled" "$(registers 0x19a)" "0x10 0x10"
before=$(slowed dom0 work 0 1)
says_like "the name in the RPM's modules-load.d file loads the RPM's module" \
	'modprobe -v -d /rpm $(grep -v ^# /rpm/usr/lib/modules-load.d/*)' '^insmod /rpm/lib/modules/.*/xen-msrshim\.ko'
is "the RPM's module clears both pCPUs" "$(registers 0x19a)" "0x0 0x0"
faster "each pCPU does more work with the RPM's module" "$before" "$(slowed dom0 work 0 1)"
says_like "the RPM's check says OK" '/rpm/usr/sbin/xen-msrshim-check --quick; echo "status $?"' '^OK: .*status 0$'
says_like "the RPM's live patch tool finds its parts" '/rpm/usr/sbin/xen-msrshim-livepatch --help' '^usage: '

done_testing
