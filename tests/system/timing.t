#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Stock Xen: the timing around a write tells what was throttled, and enforce=Y keeps it cured.
. "${0%/*}/../rig/rig.sh"

counts='get $SHIM/pcpu*/throttled_count'

boot icount=yes linux="${KERNEL:-5.10}" with=udev power_on="1:0x19a=0x10 2:0x19a=0x10 3:0x19a=0x0e"
slow_down
must 'listen; modprobe xen-msrshim watch=0'
says "the load's log names the pCPUs that were throttled, and the gain" 'driver_log | head -n 2' \
	$'pCPUs 0,3 were not throttled just now\npCPUs 1-2 were throttled, and now run 2.0 times as fast'
says "only throttled pCPUs are counted, and the others have no speedup" "$counts"'; get $SHIM/pcpu[03]/speedup' \
	$'0 1 1 0\n[No data available] [No data available]'
says "a timing leaves the states' words as they were" 'states; get $SHIM/status' $'cleared cleared cleared cleared\nunverified'
says_like "a timed repair sends uevents for finding and for repairing" 'take_events 4 | xargs' \
	'^pcpu1 found throttled pcpu1 repaired cleared [0-9]{3} pcpu2 found throttled pcpu2 repaired cleared [0-9]{3}$'

for us in "50 50" "10 10" "100 100" "10 100" "100 10"; do
	model_set period "${us% *}"
	model_set lag "${us#* }"
	poke 0:0x19a=0x10 1:0x19a=0x12 2:0x19a=0x14 3:0x19a=0x18
	near "speedups at 0x10, 0x12, 0x14 and 0x18 are within 10%, with a period and lag of $us us" \
		"$(dom0 'echo 1 >$SHIM/repair; get $SHIM/pcpu*/speedup')" "200 800 400 200"
	poke 0:0x19a=0x1e
	near "throttling to 87.5% is noticed, with a period and lag of $us us" \
		"$(dom0 'echo 1 >$SHIM/repair; get $SHIM/pcpu0/speedup')" 114
done
says "each throttled pCPU was counted once for each repair" "$counts" "10 6 6 5"

model_set wander 100
must 'for i in $(seq 25); do echo 1 >$SHIM/repair; done'
says "100 repairs of healthy pCPUs whose clock rate jumps raise no alarm" "$counts" "10 6 6 5"
model_set wander 0

poke 2:0x19a=0x18
writes >/dev/null
must 'echo 1 >$PARAM/watch; sleep 3; echo 0 >$PARAM/watch'
is "without enforce the watch writes no register that it cannot read" "$(writes)" ""
set_tpc 8
poke 3:0x19a=0x18
must 'forget_log; echo Y >$PARAM/enforce; echo 1 >$PARAM/watch; await has $SHIM/pcpu2/throttled_count 7; sleep 3; echo 0 >$PARAM/watch'
is "enforce=Y clears what came back, but not against _TPC" "$(registers 0x19a)" "0x0 0x0 0x0 0x18"
says "enforce=Y logs only what it found" driver_log "pCPU 2 was throttled, and now runs 2.0 times as fast"
set_tpc 0
must 'echo N >$PARAM/enforce; echo 1 >$PARAM/watch; await has $SHIM/pcpu3/throttled_count 6; echo 0 >$PARAM/watch'
is "on stock Xen the watch repairs a pCPU whose _TPC limit was lifted" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

must 'forget_log; echo Y >$PARAM/enforce; echo 1 >$PARAM/watch'
for count in {11..24}; do
	poke 0:0x19a=0x18
	must "await has \$SHIM/pcpu0/throttled_count $count"
done
holds "14 relapses in a row get fewer than 10 log lines" "$(dom0 'driver_log | wc -l') < 10"

done_testing
