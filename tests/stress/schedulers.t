#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check names caps and contention under both credit schedulers, and its steps end them as typed.
# In a guest it gives the steal time. STRESS_ONLY=credit or credit2 picks one.
. "${0%/*}/../system/causes.sh"

steal() { guest busy 'xen-msrshim-check --json || true' | jq -r '"\(.result) \(.steal_percent)"'; }

# Beside the busy guest.
dom0_weight() {
	must spin
	finds "$1: a busy dom0 that has the guest's weight is told to take more" \
		"^OK cpu-contention:0,1/d0/d1 \\|.*run xl sched-$1 -d 0 -w 2000 >" --quick
	take_step
	says "$1: that step sets the weight" "xl sched-$1 -d 0 | awk 'END { print \$3 }'" 2000
	must "killall spin; xl sched-$1 -d 0 -w 256"
}

guest_causes() {
	start_busy_guest 6.1 4
	keep=$1-four-on-two finds "$1: four busy vCPUs on two pCPUs are named, and the host stays OK" \
		'^OK cpu-contention:0,1/d1 \| vCPUs of domain 1.* 4 busy vCPUs share 2 pCPUs.*run xentop >' --quick
	dom0_weight "$1"
	must 'xl vcpu-pin busy all 1'
	keep=$1-pinned finds "$1: four busy vCPUs pinned to one pCPU, beside an idle one, are a warning" \
		'^WARNING cpu-contention:1/d1 \|.* 4 busy vCPUs are pinned to 1 pCPU, while another pCPU is idle.*cpus=' --quick
	must "xl sched-$1 -d busy -c 200"
	finds "$1: a cap that the pin keeps out of reach is not blamed" '^WARNING cpu-contention:1/d1 \|' --quick
	take_step
	finds "$1: the step for that unpins them" '^OK cpu-contention:0,1/d1 \|' --quick
	must "xl vcpu-set busy 2; xl sched-$1 -d busy -c 0; await sh -c '[ \$(xl vcpu-list busy | grep -c -- --p) = 2 ]'"
	keep=$1-well-used finds "$1: with as many busy vCPUs as pCPUs, the full host is merely well used" '^OK \|' --quick

	must 'xl vcpu-set busy 1'
	like "$1: a guest that gets its time sees little steal, and is OK" "$(steal)" '^OK (1?[0-9])$'
	must "xl sched-$1 -d busy -c 10"
	like "$1: a guest that is capped at 10% sees most of its time stolen" "$(steal)" '^WARNING ([7-9][0-9]|100)$'
	keep=$1-guest-capped finds "$1: a guest that is capped at 10% is named, and the host stays OK" \
		"^OK cpu-cap:/d1 \\| Xen caps domain 1.* at 10% .*run xl sched-$1 -d 1 -c 0 >.*cap= "
	take_step
	finds "$1: the step for a guest's cap ends it" '^OK \|' --quick
	guest busy 'killall spin' || crash "the guest would not rest"
	must "xl sched-$1 -d busy -c 10"
	finds "$1: a guest's cap that is not reached is no finding" '^OK \|' --quick
	must 'xl destroy busy'
}

dom0_causes() {
	must "xl sched-$1 -d 0 -c 20"
	keep=$1-dom0-idle finds "$1: a cap that an idle dom0 does not reach is no finding" '^OK \|' --quick
	must spin
	keep=$1-dom0-capped finds "$1: a busy dom0 that is capped at 20% is a warning" \
		"^WARNING cpu-cap:/d0 \\| Xen caps dom0 at 20% .*run xl sched-$1 -d 0 -c 0( |\$)"
	take_step
	finds "$1: the step for dom0's cap ends it" '^OK \|' --quick
	must 'xl vcpu-pin 0 all 0'
	finds "$1: dom0's own busy vCPUs on one pCPU are a warning" '^WARNING cpu-contention:0/d0 \|' --quick
	step_cures "$1: the step for that unpins them"
}

# The guest never runs again. An idle machine's clock races ahead under icount, so the guest
# would wake many seconds later, and would warn of a stall.
paused_guest() {
	start_busy_guest 6.1 4
	finds "$1: a busy guest waits before it is paused" '^OK cpu-contention:0,1/d1 \|' --quick
	must 'xl pause busy'
	finds "$1: a paused guest does not wait" '^OK \|' --quick
	must 'xl destroy busy'
}

boot_with() {
	boot icount=yes smp=2 xen_args="sched=$1" power_on= with=xenpm guests=6.1
	must modprobe xen-msrshim
}

for scheduler in ${STRESS_ONLY:-credit2 credit}; do
	boot_with "$scheduler"
	guest_causes "$scheduler"
	dom0_causes "$scheduler"
	boot_with "$scheduler"
	paused_guest "$scheduler"
done
done_testing
