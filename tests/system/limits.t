#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Thermal and power limits, with the hypercall: what the check calls them, and the watch's events.
. "${0%/*}/causes.sh"

counts='get $SHIM/pcpu*/limited_count'
cool="all:0x19c=0x883c0000 all:0x1b1=0x88370000"

boot xen=patched icount=yes smp=2 with=udev power_on=
must 'listen; modprobe xen-msrshim watch=0'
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
says "the watch takes a power limit at full speed for no event" "echo 1 >\$PARAM/watch; sleep 3; echo 0 >\$PARAM/watch; $counts" "0 0"
set_clock all:40
says "a power limit that slows the package is a uevent for each pCPU" 'echo 1 >$PARAM/watch; take_events 2' \
	$'pcpu0 limited ok power\npcpu1 limited ok power'
says "the start of a limit is logged" last_log "pCPUs 0-1 are at a hardware limit (power); xen-msrshim-check says more"
set_clock all:100
poke "$cool" 1:0x19c=0x88020004
says "a graver limit is counted too, and any user can read the counts" "await has \$SHIM/pcpu1/limited_count 2; as_user $counts" "1 2"

done_testing
