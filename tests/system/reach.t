#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Stock Xen: pCPUs that are offline, in another pool, held by ACPI, or asleep.
. "${0%/*}/../rig/rig.sh"

boot with="xl udev"
must 'pcpu 1 0; xl cpupool-cpu-remove Pool-0 3; xl cpupool-create name=\"other\" cpus=\"3\"'
affinity=$(dom0 affinity)
must modprobe xen-msrshim watch=0
says "an offline pCPU and one in another pool are named" 'states; get $SHIM/status' \
	$'cleared offline cleared unreachable\ndegraded'
is "and only the others were written" "$(writes)" "0:0x19a=0x0 2:0x19a=0x0"
says "a request that misses one fails" 'put 1 $SHIM/repair' "Input/output error"
says "so does EPB on either" 'put 4 $SHIM/pcpu1/energy_perf_bias; put 4 $SHIM/pcpu3/energy_perf_bias' \
	$'No such device\nNo route to host'
says "dom0's affinity survives the failed pins" affinity "$affinity"
must 'xl cpupool-cpu-remove other 3; xl cpupool-destroy other; xl cpupool-cpu-add Pool-0 3'
says "back in the pool, it is reached" 'put 1 $SHIM/repair; states' $'ok\ncleared offline cleared cleared'

writes >/dev/null
must 'start_udev; pcpu 1 1; await has $SHIM/pcpu1/state cleared; udevadm control --exit'
is "udev gets a pCPU cured as it comes online" "$(writes)" "1:0x19a=0x0"
says "and its core is found" 'awk "\$1 == 1 { print \$6 }" $DEBUG/summary' 1
must 'pcpu 1 0; has $SHIM/pcpu1/state offline; pcpu 1 1'
says "without udev its state is not known" states "cleared unknown cleared cleared"
must 'echo 1 >$PARAM/watch; await has $SHIM/pcpu1/state cleared; sleep 2.5; echo 0 >$PARAM/watch'
is "until the watch cures it, and writes no other" "$(writes)" "1:0x19a=0x0"

says "repairs never make Xen refuse to take a pCPU offline, which would corrupt it" 'touch /tmp/go
	while [ -e /tmp/go ]; do echo 1 >$SHIM/repair; done 2>/dev/null &
	for i in $(seq 20); do pcpu 3 0 2 && pcpu 3 1 2; done
	rm /tmp/go; wait; put 1 $SHIM/repair' ok
writes >/dev/null

says "somebody else's pin is an error, and is left alone" 'taskset -p 1 $$ >/dev/null; taskset 1 sh -c "
	. /etc/functions; probe pin 2; put 1 $SHIM/repair; probe pin -1"; taskset -p 3 $$ >/dev/null' $'0\nInput/output error\n0'
is "with nothing written" "$(writes)" ""

must 'rmmod xen-msrshim; taskset 1 sh -c ". /etc/functions; probe pin 2; modprobe xen-msrshim watch=0; probe pin -1"'
says "a load during such a pin knows nothing" states "unknown unknown unknown unknown"
must 'echo 1 >$PARAM/watch; await has $SHIM/status unverified; echo 0 >$PARAM/watch'
is "until the watch finishes it" "$(writes)" "0:0x19a=0x0 1:0x19a=0x0 2:0x19a=0x0 3:0x19a=0x0"

says "EPB takes numbers and words" 'cd $SHIM; put normal energy_perf_bias; put "15\n" pcpu2/energy_perf_bias
	put 16 energy_perf_bias; put fast pcpu0/energy_perf_bias' $'ok\nok\nInvalid argument\nInvalid argument'
is "and reaches each pCPU" "$(registers 0x1b0)" "0x6 0x6 0xf 0x6"

poke "$THROTTLED"
set_tpc 0x9
says "_TPC holds a pCPU, even one that dom0 has no vCPU for" 'put 1 $SHIM/repair; states; get $SHIM/status' \
	$'ok\nheld cleared cleared held\ndegraded'
is "and it stays throttled" "$(registers 0x19a)" "0x10 0x0 0x0 0x10"
set_tpc 0
says_like "the end of a hold is logged" 'states; last_log' '^unknown cleared cleared unknown.pCPU 3 is no longer held'

suspend_and_wake
is "after S3 firmware's throttling is undone again" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
is "and EPB is put back" "$(registers 0x1b0)" "0x6 0x6 0xf 0x6"
says_like "with a log line" 'states; last_log' '^cleared cleared cleared cleared.resume: pCPUs: 4 cleared'
writes >/dev/null
suspend_and_wake
is "and after a second S3" "$(writes | grep -o '0x19a=0x0' | wc -l)" 4

poke "$THROTTLED"
set_tpc 0xf
must 'rmmod xen-msrshim; modprobe xen-msrshim ignore_tpc=Y'
is "ignore_tpc overrides _TPC" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

poke "$THROTTLED"
set_tpc 0xff
expect_message 'ACPI (BIOS )?Error.*(NONE|_TPC)'
says "a _TPC that names a missing object holds, too" 'rmmod xen-msrshim; modprobe xen-msrshim; states' "held held held held"
is "with nothing written" "$(registers 0x19a)" "0x10 0x10 0x10 0x10"

done_testing
