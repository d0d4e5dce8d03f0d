#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The udev rule, when Linux asks Xen in the middle of a hotplug and so sends no "online" event.
. "${0%/*}/../rig/rig.sh"

# race 0|1: take pCPU 1 offline or online, until Linux drops its devices. vCPU 0 gets Xen's
# notice, and is idle while vCPU 1 asks. Only the last try's writes are kept.
race() {
	for _ in {1..20}; do
		must "pcpu 1 $((1 - $1)) 2>/dev/null; sleep 0.2; udevadm settle"
		writes >/dev/null
		must "taskset 2 plug 1 $1; sleep 0.2; udevadm settle"
		[ -n "$(dom0 'ls /sys/bus/xen_cpu/devices')" ] || return 0
	done
	die "Linux never dropped its xen_cpu devices"
}

boot xen=late vcpus=2 with=udev
must 'modprobe xen-msrshim watch=0; start_udev'
writes >/dev/null
must 'udevadm trigger --action=add --subsystem-match=xen_cpu; udevadm settle'
is "the events that udev replays at boot write nothing" "$(writes)" ""

race 1
is "a pCPU, and no other, is written when Linux drops its devices as it arrives" "$(writes)" 1:0x19a=0x0

must 'pcpu 1 0'
race 0
writes >/dev/null
must 'pcpu 1 1; await test -e /sys/bus/xen_cpu/devices/xen_cpu1; udevadm settle'
is "a pCPU, and no other, is written when Linux adds its devices again as it arrives" "$(writes)" 1:0x19a=0x0

done_testing
