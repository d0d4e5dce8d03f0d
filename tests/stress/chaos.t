#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Everything at once, under every checker, on a debug Xen. STRESS_ONLY picks runs by name.
. "${0%/*}/../rig/rig.sh"

# chaos NAME SECONDS LOADS MACHINE...
chaos() {
	local result

	[[ $1 == *${STRESS_ONLY:-}* ]] || return 0
	boot xen=debug xen_args=xsm=dummy memory=1024 "${@:4}"
	upload "$TOP/tests/stress/chaos.sh"
	result=$(TIMEOUT=7200 dom0 "PAUSE=${PAUSE:-0.3} SECONDS_WANTED=$2 LOADS_WANTED=$3; . /tmp/chaos.sh; chaos")
	like "$1: $result" "$result" '^loads=[0-9]+( [a-z01]+=[1-9][0-9]*){6}$'
	holds "every load worked" "$(grep -oP 'loads=\K\d+' <<<"$result") >= $3"
	says_like "no value was torn" '. /tmp/chaos.sh; torn' '^0 of [0-9]{3,}$'
	says "no vCPU is left pinned: Xen has no override to lift" \
		'for mask in 1 2; do taskset $mask sh -c ". /etc/functions; probe pin -1"; done | xargs' "-22 -22"
	[[ $4 != *debug* ]] || says "nothing leaked" '. /tmp/chaos.sh; leaks' ""
	is "only the expected values were written" "$(writes | tr ' ' '\n' | cut -d: -f2 | sort -u | xargs)" "0x19a=0x0 0x1b0=0x4"
}

# A KASAN kernel can't be a PV domain, so each kind of dom0 and each route takes a share.
chaos "PV, hypercall" 600 "${STRESS_LOADS:-30}" linux=6.12+m+debug
chaos "PV, pinned writes" 120 10 linux=6.12+m+debug xen_args="xsm=dummy msr-op=off"
chaos "PVH, KASAN" 120 10 linux=6.12+m+debug+kasan cpu=hybrid dom0=pvh
# Under the checkers a load takes seconds, so the long run of them is on Debian's kernel,
# with the other jobs at a slower pace.
PAUSE=3 chaos "Debian" 0 1000 linux=6.1 xen=patched xen_args= linux_args=rcupdate.rcu_expedited=1

done_testing
