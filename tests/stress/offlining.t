#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# 200 offlinings during measurements, in each configuration. STRESS_ONLY picks boots by name.
# Xen's Credit scheduler has a race of its own, which a loaded computer can bring out here: while a pCPU
# leaves its cpupool, csched_tick() can run after its data has been unlinked, and Xen then crashes.
. "${0%/*}/../rig/rig.sh"

for xen in 4.17 patched; do
	for sched in credit credit2; do
		[[ "$xen $sched " == *${STRESS_ONLY:-}* ]] || continue
		boot xen=$xen with=xl xen_args=sched=$sched
		must modprobe xen-msrshim
		# Linux may drop its xen_cpu devices during the first run's hotplug, so sysfs comes first.
		for run in "unpinned sysfs hptool firmware" "pinned hptool firmware"; do
			affinity=${run%% *}
			result=$(TIMEOUT=3600 dom0 ". /etc/offlining
				pinning offline_often 200 $run | xargs")
			like "Xen $xen, $sched, dom0 $affinity, refuses no offlining: $result" "$result" \
				'^offlined=200 of 200 speeds=[1-9][0-9]+$'
		done
		must 'set_affinity unpinned; xl vcpu-pin 0 0 0'
		TIMEOUT=3600 says_like "Xen $xen, $sched, takes 20 xl commands during measurements" \
			'. /etc/offlining; pinning manage_often 4' '^speeds=[1-9][0-9]*$'
	done
done

done_testing
