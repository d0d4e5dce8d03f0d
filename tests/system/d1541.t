#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The CPU of the original report, with its 16 threads and Xen's own governor: the cause of
# its three speeds, and what the module's timing makes of it.
. "${0%/*}/../rig/rig.sh"

counts='get $SHIM/pcpu?/throttled_count $SHIM/pcpu1?/throttled_count'
each() { yes "$1" | head -n 16 | xargs; }

boot icount=yes cpufreq=yes smp=16,threads=2 vcpus=2 with=xenpm
must start_cpufreq
slow_down
near "throttled, ondemand asks for 800 MHz and gets half of that" "$(dom0 mhz 3)" 400
near "throttled, performance gets half of turbo" \
	"$(dom0 'xenpm set-scaling-governor performance; mhz 3; xenpm set-scaling-governor ondemand')" 1350

must modprobe xen-msrshim watch=0
says "both threads of each core are found" "$counts" "$(each 1)"
near "both threads of each core get their speedup" "$(dom0 'get $SHIM/pcpu*/speedup')" "$(each 200)"
near "cured, ondemand gets turbo" "$(dom0 mhz 3)" 2700

says "after a reload the log does not claim that firmware left the pCPUs healthy" \
	'rmmod xen-msrshim; forget_log; modprobe xen-msrshim watch=0; driver_log | grep -v disturbed | sed "s/pCPUs [0-9,-]*/pCPUs/;q"' \
	"pCPUs were not throttled just now"

# At rest the governor stays at the lowest P-state, so that no step of its own blurs the timing.
must sleep 0.1
model_set gaps false
poke 4:0x19a=0x14 5:0x19a=0x14 9:0x19a=0x10
must 'echo 1 >$SHIM/repair'
near "throttling that makes no gaps is found by the speed before and after" \
	"$(dom0 'get $SHIM/pcpu[4589]/speedup')" "400 400 200 200"
says "throttling that makes no gaps is counted on its own cores alone" "$counts" "0 0 0 0 1 1 0 0 1 1 0 0 0 0 0 0"

done_testing
