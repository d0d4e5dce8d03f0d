#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The original report: a pinned dom0 with Linux 5.10, before and after Xen's change.
. "${0%/*}/bench.sh"

# observe NAME CURED: and leave in $speed the pCPUs' mean work per millisecond
observe() {
	is "$1: pCPUs cured" "$(registers 0x19a | tr ' ' '\n' | grep -cx 0x0 || true) of 4" "$2"
	speed=$(work | awk '{ printf "%d", ($1 + $2 + $3 + $4) / NF }')
	echo "# $1: $speed rounds per ms"
}

boot icount=yes linux=5.10 xen_args=dom0_vcpus_pin xen=4.14
observe "Xen 4.14" "4 of 4"
old=$speed

boot icount=yes linux=5.10 xen_args=dom0_vcpus_pin xen=4.17
observe "Xen 4.17" "0 of 4"
target "the speed on Xen 4.17, against 4.14" "100 * $speed / $old" % '<=' 50
must modprobe xen-msrshim
observe "Xen 4.17 with the module" "4 of 4"
target "the speed on Xen 4.17 with the module, against 4.14" "100 * $speed / $old" % '>=' 95

done_testing
