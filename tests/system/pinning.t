#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Stock Xen: a pinned dom0, core scheduling, and parked siblings.
. "${0%/*}/../rig/rig.sh"

# One TSC is put ahead below, which Xen makes up for only if it does not trust them.
boot icount=yes invtsc=no vcpus=2 with=xl xen_args="dom0_vcpus_pin dom0=msr-relaxed"
affinity=$(dom0 affinity)
before=$(work)
must modprobe xen-msrshim rules=0x606=stub:0
says_like "a stored rule that msr-relaxed makes useless is dropped at load, with a log line" 'get $SHIM/rules; driver_log' \
	'^0x19a=forward:0,0x1b0=forward:6.rule 0x606=stub:0 dropped: .*msr-relaxed'
is "a pinned dom0 of 2 vCPUs cures 4 of 4" "$(writes)" "0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"
faster "each pCPU does more work after a pinned dom0's repair" "$before" "$(work)"
says "a pinned dom0 has true states" states "cleared cleared cleared cleared"
like "dom0_vcpus_pin did pin dom0" "$affinity" '0 / .*1 / '
poke 3:0x19a=0x10
faster "speed is the pCPU's own, outside dom0's affinity too" \
	"$(slowed dom0 'get $SHIM/pcpu3/speed')" "$(slowed dom0 'get $SHIM/pcpu2/speed')"
says "dom0 is still pinned after a measurement" affinity "$affinity"
expect_message 'xen-msrshim: rules unchanged: "0x606'
says_like "under msr-relaxed root's rule for another MSR is refused" 'put 0x606=stub:1 $PARAM/rules; last_log' \
	'^Operation not supported.*msr-relaxed'
model_set ahead '"1:10000000000"'
faster "speed is the pCPU's own when the reader's pCPU has a clock that is ahead" \
	"$(slowed dom0 'taskset 2 cat $SHIM/pcpu3/speed')" "$(slowed dom0 'get $SHIM/pcpu2/speed')"

boot icount=yes xen=4.20 smp=4,cores=2,threads=2 xen_args=sched-gran=core
is "under icount the rig gives Xen a TSC that it trusts" "$(grep -a 'TSC.*writable\|TSC warp' "$RUN/console")" ""
must modprobe xen-msrshim
says "core scheduling puts second threads out of reach" 'states; get $SHIM/status' \
	$'cleared unreachable cleared unreachable\ndegraded'
is "under core scheduling only first threads are written" "$(registers 0x19a)" "0x0 0x10 0x0 0x10"

boot icount=yes smp=4,cores=2,threads=2 xen_args=smt=0
must modprobe xen-msrshim
says_like "parked siblings are marked, and mentioned in the log" 'states; get $SHIM/pcpu*/parked; last_log' \
	'^cleared offline cleared offline.0 1 0 1.*parked siblings'

boot icount=yes xen_args=sched=credit with=xl
must 'modprobe xen-msrshim watch=0; spin; xl sched-credit -d 0 -c 10'
poke "$THROTTLED"
said=$(dom0 xen-msrshim-check --repair || true)
like "a cap that keeps a busy dom0 from being paused is named" "$said" $'Xen caps dom0 at 10% of a CPU.*run xl sched-credit -d 0 -c 0\n'
says "a repair that a cap has stopped leaves what was known" states "cleared cleared cleared cleared"
must "$(sed -n 's/^Next: .* run //p' <<<"$said"); killall spin; echo 1 >\$PARAM/watch; sleep 3"
is "once the cap is lifted as printed, the watch finishes the repair" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

done_testing
