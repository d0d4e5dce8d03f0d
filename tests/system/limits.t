#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Thermal and power limits, with the hypercall: what the check calls them, and the watch's events.
. "${0%/*}/causes.sh"

counts='get $SHIM/pcpu*/limited_count'
watch='echo 1 >$PARAM/watch; sleep 3; echo 0 >$PARAM/watch'
cool="all:0x19c=0x883c0000 all:0x1b1=0x88370000"

boot xen=patched icount=yes smp=2 with=udev power_on=
must 'listen; mkdir /etc/modprobe.d; echo options xen-msrshim watch=0 >/etc/modprobe.d/mine.conf; modprobe xen-msrshim'
slow_down

poke all:0x1b1=0x88000003
set_clock all:40
says "the package's status is there for root alone" \
	'get $SHIM/pcpu1/package_thermal_status; as_user get $SHIM/pcpu1/package_thermal_status' $'0x88000003\n[Permission denied]'
finds "heat in the package's register alone is named" '^CRITICAL overheating:0,1 \|'
poke all:0x1b1=0x88370c00
finds "a power limit in the package's register alone is named" '^CRITICAL power-limit:0,1 \|'
set_clock all:100
finds "a power limit at full speed is no cause" '^OK \|'
poke "$cool" 1:0x19c=0x881f0008
finds "an earlier PROCHOT on a pCPU that was never hot is a note about the outside" \
	'^OK \|.*\| pCPU 1 was slowed by something outside[^|]*$' --quick

poke all:0x1b1=0x88370c00
set_clock all:40
says "where Xen gives no ratio, the watch counts no power limit" "$watch; $counts" "0 0"

boot xen=patched icount=yes cpufreq=yes smp=2 with=udev power_on=all:0x1b1=0x88370c00
must 'listen; modprobe xen-msrshim watch=0 rules=perf_status=forward'
says "the hypercall gives the ratio, and not the voltage" 'probe safe 0x198' 0x1500
set_ratio 1:800
says "the watch takes a power limit for no event while a pCPU runs at full speed" "$watch; $counts" "0 0"
set_ratio all:800
says "the watch pauses dom0 for no power limit" "$watch; pauses" "$(dom0 'pauses | grep .' || echo no threads)"
says "a power limit that slows the package is a uevent for each pCPU" 'take_events 2' \
	$'pcpu0 limited ok power\npcpu1 limited ok power'
says "the start of a limit is logged" last_log "pCPUs 0-1 are at a hardware limit (power); run xen-msrshim-check for details"
must 'echo 1 >$PARAM/watch'
poke "$cool" 1:0x19c=0x88020004
says "a graver limit is counted too, and any user can read the counts" "await has \$SHIM/pcpu1/limited_count 2; as_user $counts" "1 2"

done_testing
