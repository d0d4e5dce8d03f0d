#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Whatever keeps happening cannot fill the log, and the lines that are dropped cause no warning.
. "${0%/*}/../rig/rig.sh"

boot icount=yes smp=2 xen=patched linux="${KERNEL:-6.1}"
expect_message 'xen-msrshim: .* fault over 200 times a second' 'xen-msrshim: pCPU 1 .* throttled' 'xen-msrshim: [a-z_]+ takes '
must 'modprobe msr; modprobe xen-msrshim pin=N enforce=Y watch=1; forget_log'

for _ in {1..12}; do
	repairs=$(dom0 'get $SHIM/repairs')
	poke 1:0x19a=0x10
	must "await has \$SHIM/repairs $((repairs + 1))"
done
says "firmware that throttles again and again gets ten lines" 'driver_log | grep -c "pCPU 1"' 10

must 'for first in $(seq $((0x2100)) 16 $((0x2140))); do poll-msr 0 250 0 $(seq $first $((first + 15))); sleep 1.1; done'
says "storms on one MSR after another get 71 lines" 'driver_log | grep -c "over 200 times a second"' 71

# Linux's own limit would start again after 5 seconds, and would then warn of the lines that it dropped.
must 'for i in $(seq 12); do get $SHIM/pcpu1/speed; done; sleep 6; get $SHIM/pcpu1/speed'
says "a program that keeps asking for a forbidden measurement gets ten lines" 'driver_log | grep -c "cannot measure"' 10

must 'for i in $(seq 12); do for file in repair hotplug energy_perf_bias; do put junk $SHIM/$file; done; done'
says "each bad value that root writes is explained" 'driver_log | grep -c " takes "' 36

done_testing
