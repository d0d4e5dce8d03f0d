#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The original report: a pinned dom0 with Linux 5.10, before and after Xen's change.
. "${0%/*}/bench.sh"

start() {
	boot icount=yes cpufreq=yes smp=4,threads=2 linux=5.10 xen_args=dom0_vcpus_pin with=xenpm xen="$1"
	must start_cpufreq
}

# observe NAME CURED: and leave in $speed the pCPUs' mean work per millisecond
observe() {
	is "$1: pCPUs cured" "$(registers 0x19a | tr ' ' '\n' | grep -cx 0x0 || true) of 4" "$2"
	# Each pCPU works twice, and the governor has settled by the second time.
	speed=$(slowed dom0 work 0 0 1 1 2 2 3 3 | awk '{ printf "%d", ($2 + $4 + $6 + $8) / 4 }')
	echo "# $1: $speed rounds per ms"
}

# share NAME LEAST MOST: of the speed on Xen 4.14
share() {
	target "$1, against Xen 4.14" "100 * $speed / $old" % '>=' "$2"
	target "$1, against Xen 4.14" "100 * $speed / $old" % '<=' "$3"
}

start 4.14
observe "Xen 4.14" "4 of 4"
old=$speed

start 4.17
observe "Xen 4.17, ondemand" "0 of 4"
share "the speed on Xen 4.17 under ondemand" 10 16
must xenpm set-scaling-governor performance
observe "Xen 4.17, performance" "0 of 4"
share "the speed on Xen 4.17 under performance" 45 55
must 'xenpm set-scaling-governor ondemand; modprobe xen-msrshim'
observe "Xen 4.17 with the module" "4 of 4"
share "the speed on Xen 4.17 with the module" 95 105

# booted XEN: seconds from power-on to init, on a host that loses time from its first instruction
booted() {
	boot icount=yes cpufreq=yes smp=4,threads=2 xen="$1" slow=yes power_on="$2"
	seconds=$(calc %.2f "$(dom0 probe loaded) / 1e3")
	echo "# Xen $1, power-on values '$2': init after $seconds s"
}

booted 4.17 ""
healthy=$seconds
booted 4.17 "$THROTTLED"
throttled=$seconds
booted cure "$THROTTLED"
target "the boot with the cure, against the throttled one" "$seconds / $throttled" " times" '<=' 0.9
target "the boot with the cure, against a healthy host's" "$seconds / $healthy" " times" '<=' 1.15

done_testing
