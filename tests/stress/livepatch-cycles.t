#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The live patch comes and goes 100 times, in real time, under readers on every vCPU and a running guest.
. "${0%/*}/../rig/rig.sh"

CYCLES=100

files=$(livepatch_files)
# With more spinning CPUs than the host has cores, Xen seldom stops them all in time.
boot smp=2 xen=4.17+source with="flock sensors" files="$files" guests=6.12+y \
	power_on="$THROTTLED all:0x1b0=13"
# On a busy host Xen often fails to stop its pCPUs in time. The tool tries again.
expect_message "$LIVEPATCH_TIMED_OUT"
start_guest g pv 6.12+y
must modprobe xen-msrshim watch=1
upload "${0%.t}.sh"
guest g '(while probe raw 0x1b0; do sleep 0.1; done >/tmp/seen) >/dev/null 2>&1 &' >/dev/null
must 'touch /tmp/go; (while [ -e /tmp/go ]; do sensors; states; sleep 0.2; done >/tmp/watched 2>&1 &)'

reads=0 wrong=0
for ((cycle = 0; cycle < CYCLES; cycle += 2)); do
	totals=$(dom0 '. /tmp/livepatch-cycles.sh; racing 0x19a two_cycles')
	[[ $totals =~ ^reads=([0-9]+)\ faults=([0-9]+)\ torn=([0-9]+)$ ]] || crash "the readers said: $totals"
	reads=$((reads + BASH_REMATCH[1])) wrong=$((wrong + BASH_REMATCH[2] + BASH_REMATCH[3]))
done
must rm /tmp/go
echo "# $reads reads; the tool tried again $(dom0 'grep -c "trying to" /tmp/said') times"

says "each apply gives the real value, and each revert the stub" 'sort /tmp/results | uniq -c | xargs' \
	"$CYCLES applied:0xd $CYCLES reverted:0x6"
holds "the readers ran throughout the cycles" "$reads > 1000 * $CYCLES"
is "no read faulted or gave a wrong value during the cycles" "$wrong" 0
says_like "sensors showed temperatures during the cycles" 'grep -m1 "^Core" /tmp/watched' '^Core 0: +\+[0-9]+'
says "the pCPUs' states were read during the cycles, and none was unreachable" \
	'grep -qwE "ok|repaired|cleared" /tmp/watched && grep -c unreachable /tmp/watched' 0
is "the guest ran during the cycles, and its every raw read faulted" "$(guest g 'sort -u /tmp/seen')" fault
poke "$THROTTLED"
must 'echo 1 >$SHIM/repair'
is "pinned writes still cure after the cycles" "$(registers 0x19a)" "0x0 0x0"

done_testing
