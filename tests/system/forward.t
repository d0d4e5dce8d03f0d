#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# With XENPF_msr_op: real values, verified repair, the watch, and its uevents.
. "${0%/*}/../rig/rig.sh"

boot xen=patched with="xl udev" power_on="0:0x19a=0x12 2:0x19a=0x4 3:0x19a=0x14 0:0x1b0=3 1:0x1b0=5 2:0x1b0=7 3:0x1b0=9"
expect_message 'xen-msrshim: pCPU [023] is throttled \(0x19a is 0x1[248]\)'
must modprobe xen-msrshim repair=N watch=0
says "each pCPU's registers read back as its own" 'cd $SHIM; get hypercall pcpu*/clock_modulation pcpu*/energy_perf_bias' \
	"1 0x12 0x0 0x4 0x14 3 5 7 9"
says "with repair=N throttled pCPUs are seen and counted" 'states; get $SHIM/status $SHIM/pcpu*/throttled_count' \
	$'throttled ok ok throttled\ndegraded 1 0 0 1'
trapped=$(traps 0x1b0)
says "a read is forwarded to the pCPU that the reader is on" 'for n in 0 1 2 3; do probe read_at 0x1b0 $n; done | xargs' \
	"0x3 0x5 0x7 0x9"
poke all:0x1b0=0xb
says "a read is forwarded from any context" 'for c in safe unsafe irqoff nmi; do probe $c 0x1b0; done | xargs' "0xb 0xb 0xb 0xb"
is "a forwarded read does not fault" "$(traps 0x1b0)" "$trapped"
says "a bare forward serves what is on Xen's list, and only that" \
	'echo 0x1a2=forward 0x606=forward 0x34=forward:5 >$PARAM/rules; probe safe 0x1a2; probe safe 0x606; probe safe 0x34' \
	$'0x641400\nfault\n0x5'
is "with the hypercall, repair=N writes nothing" "$(writes)" ""

must 'rmmod xen-msrshim; xl cpupool-cpu-remove Pool-0 3; xl cpupool-create name=\"other\" cpus=\"3\"
	forget_log; modprobe xen-msrshim watch=0 pin=N'
is "only throttled pCPUs are written, in any pool, even with pin=N" "$(writes)" "0:0x19a=0x0 3:0x19a=0x0"
says "a repair is read back, and the old value gives the speedup" 'states; cd $SHIM; get status repairs pcpu[03]/speedup' \
	$'repaired ok ok repaired\nok 2 800 400'
says "the log has each old value and its gain" 'driver_log | head -n 2' "pCPU 0 was throttled, and now runs 8.0 times as fast (0x19a was 0x12)
pCPU 3 was throttled, and now runs 4.0 times as fast (0x19a was 0x14)"
must 'xl cpupool-cpu-remove other 3; xl cpupool-destroy other; xl cpupool-cpu-add Pool-0 3; echo 1 >$SHIM/repair'
is "a request writes no healthy pCPU" "$(writes)" ""
looks=$(reads 0x19a)
must sleep 1.5
is "with watch=0 nothing reads the pCPUs" "$(reads 0x19a)" "$looks"

must 'forget_log; listen; echo 1 >$PARAM/watch'
poke 1:0x19a=0x10 2:0x19a=0x18
looks=$(reads 0x19a)
await_write
holds "the watch repairs a reserved level at its next pass" "$(reads 0x19a) - $looks <= 2 * 4 + 1"
must 'await has_events 3; sleep 2.5'
is "the watch leaves a valid level alone" "$(writes)" "1:0x19a=0x0"
says "a valid level is logged once" 'dmesg | grep -c "pCPU 2 is throttled (0x19a is 0x18)"; states' $'1\nrepaired repaired throttled repaired'
says "a listener hears of each finding and each repair once" 'take_events 3 | sort' \
	$'pcpu1 found throttled 0x10\npcpu1 repaired repaired\npcpu2 found throttled 0x18'
poke 2:0x19a=0
says "a listener hears when throttling ends by itself" 'take_events 1' "pcpu2 ended ok"

set_tpc 4
poke 2:0x19a=0x18 0:0x19a=0x18
must 'await has_events 2; echo Y >$PARAM/enforce; await has $SHIM/pcpu0/state repaired; echo N >$PARAM/enforce; echo 0 >$PARAM/watch'
is "enforce=Y clears a valid level, but not against _TPC" "$(registers 0x19a)" "0x0 0x0 0x18 0x0"
says "_TPC holds a pCPU against a request" 'put 1 $SHIM/repair; get $SHIM/pcpu2/state' $'ok\nheld'
set_tpc 0
must 'echo 1 >$PARAM/watch; await has $SHIM/pcpu2/state repaired; echo 0 >$PARAM/watch; killall udevadm'
is "the watch repairs a valid level once its _TPC limit is lifted" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

poke 2:0x19a=0x18
set_tpc 4
must 'echo 1 >$SHIM/rescan; has $SHIM/pcpu2/state held'
set_tpc 0
says "a level that someone set stays when _TPC has come and gone" \
	'echo 1 >$PARAM/watch; await sh -c "dmesg | grep \"held by ACPI; the state is now throttled\""; echo 0 >$PARAM/watch; get $SHIM/pcpu2/state' throttled
poke 2:0x19a=0

looks=$(reads 0x19a)
seconds=$(dom0 'a=$(date +%s); as_user "for i in \$(seq 100); do read -r s <$SHIM/status; done"; echo $(($(date +%s) - a))')
holds "a user's 100 reads of status interrupt each pCPU once a second at most" \
	"$(reads 0x19a) - $looks >= 4 && $(reads 0x19a) - $looks <= 4 * ($seconds + 1)"

must 'echo power >$SHIM/pcpu1/energy_perf_bias; pcpu 1 0; echo 1 >$SHIM/hotplug'
poke 1:0x1b0=0 1:0x19a=0x12
says "an offline pCPU's register gives an error" 'get $SHIM/pcpu1/clock_modulation' "[No such device]"
must 'pcpu 1 1; echo 1 >$PARAM/watch; await has $SHIM/pcpu1/energy_perf_bias 15; echo 0 >$PARAM/watch'
is "a pCPU comes back online cured, with its energy bias" "$(registers 0x19a), $(registers 0x1b0)" "0x0 0x0 0x0 0x0, 0xb 0xf 0xb 0xb"
writes >/dev/null
suspend_and_wake
is "after S3 just what is needed is written" "$(writes)" "0:0x19a=0x0 1:0x1b0=0xf 3:0x19a=0x0"

done_testing
