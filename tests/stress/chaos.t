#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Everything at once, under every checker, on a debug Xen. STRESS_ONLY picks runs by name.
# The jobs are readers, rule changes, repairs, measurements, hotplug of vCPUs and pCPUs, loads and unloads.
# The checkers are lockdep, RCU's, UBSAN, kmemleak and the slab's, and KASAN where it can run.
. "${0%/*}/../rig/rig.sh"

# chaos NAME SECONDS LOADS MACHINE...
chaos() {
	local result

	[[ $1 == *${STRESS_ONLY:-}* ]] || return 0
	TIMEOUT=600 boot xen=debug vcpus=2 xen_args=xsm=dummy memory=1024 linux_args=rcupdate.rcu_expedited=1 "${@:4}"
	expect_message 'rig: [0-9]+ loads' 'xen-msrshim: rules unchanged: "junk"' 'xen-msrshim: .* fault over 200 times'
	# For each AMD vCPU that comes up, Linux tries that write, and declines Intel's kind of _PTC.
	[[ $* != *hybrid* ]] || expect_message 'WRMSR 0xc0010015 .* unimplemented' 'ACPI: HARDWARE addr space'
	upload "$TOP/tests/stress/chaos.sh"
	result=$(TIMEOUT=10000 dom0 "PAUSE=${PAUSE:-0.3} SECONDS_WANTED=$2 LOADS_WANTED=$3; . /tmp/chaos.sh; chaos")
	like "$1: each job got work done: $result" "$result" '^loads=[0-9]+( [a-z_12]+=[1-9][0-9]*){8}$'
	holds "$1: every load worked" "$(grep -oP 'loads=\K\d+' <<<"$result") >= $3"
	says_like "$1: no value was torn" '. /tmp/chaos.sh; torn' '^0 of [0-9]{3,}$'
	says "$1: no pin override is left" \
		'for mask in 1 2; do taskset $mask sh -c ". /etc/functions; probe pin -1"; done | xargs' "-22 -22"
	[[ $4 != *debug* ]] || says "$1: nothing leaked" '. /tmp/chaos.sh; leaks' ""
	is "$1: only the expected values were written" "$(writes | tr ' ' '\n' | cut -d: -f2 | sort -u | xargs)" "0x19a=0x0 0x1b0=0x4"
}

# A KASAN kernel can't be a PV domain, so each kind of dom0 and each route takes a share.
# Under the checkers a load takes seconds, so beside the 1,000 the other jobs go at a slower pace.
PAUSE=3 chaos "PV, hypercall" 600 "${STRESS_LOADS:-1000}" linux=6.12+m+debug
chaos "PV, pinned writes" 180 20 linux=6.12+m+debug xen_args="xsm=dummy msr-op=off"
chaos "PVH, KASAN" 600 20 linux=6.12+m+debug+kasan cpu=hybrid dom0=pvh
# Its ftrace has an older interface.
chaos "Debian's 6.1" 120 20 linux=6.1

done_testing
