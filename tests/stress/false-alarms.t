#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# 1,000 timed repairs of healthy pCPUs find no throttling while Xen's governor runs; and real throttling is found.
. "${0%/*}/../rig/rig.sh"

# repairs NAME ROUNDS: of all 4 pCPUs
repairs() {
	local before

	before=$(dom0 'forget_log; get $SHIM/repairs')
	TIMEOUT=1800 must "for i in \$(seq $2); do echo 1 >\$SHIM/repair || exit; done"
	says "$((4 * $2)) repairs $1 raise no alarm ($(dom0 'driver_log | grep -c disturbed' || true) passes had no verdict)" \
		'cd $SHIM; get repairs pcpu*/throttled_count' "$((before + 4 * $2)) 0 0 0 0"
}

found() { dom0 'echo $(($(get $SHIM/pcpu*/throttled_count | tr " " +)))'; }

boot icount=yes cpufreq=yes smp=4,threads=2 with=xenpm guests=6.1 power_on=
must 'start_cpufreq; modprobe xen-msrshim watch=0'
slow_down
repairs "on an idle host" 50
for us in 20 100 500; do
	model_set wander $us
	repairs "while the clock rate jumps every $us us" 40
done
model_set wander 0
model_set slow false
start_busy_guest 6.1 8
slow_down
repairs "beside a busy guest" 40
model_set wander 100
repairs "beside a busy guest, while the clock rate jumps" 40

poke all:0x19a=0x18
says_like "beside a busy guest and a jumping clock, a speedup is right or is not given" \
	'echo 1 >$SHIM/repair; get $SHIM/pcpu*/speedup' '^( ?(1[89][0-9]|2[01][0-9]|.No data available.)){4}$'
is "beside a busy guest the repair itself works" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

# A timing that never finds anything would raise no false alarm either.
model_set wander 0
for gaps in true false; do
	model_set gaps $gaps
	before=$(found)
	for _ in {1..5}; do
		poke all:0x19a=0x14
		must 'sleep 0.1; echo 1 >$SHIM/repair'
	done
	holds "beside a busy guest most of 20 throttled pCPUs are found, with gaps=$gaps ($(($(found) - before)))" \
		"$(found) - $before >= 15"
done
model_set slow false
must xl destroy busy

done_testing
