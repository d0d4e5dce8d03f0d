#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# 625 checks, quick and measuring, raise no alarm on healthy hosts where ondemand rightly asks for little.
# On each, the same check sees a slow pCPU. ROUNDS=N shortens it, and STRESS_ONLY=NAME picks a host.
. "${0%/*}/../system/causes.sh"

ROUNDS=${ROUNDS:-25}

host() {
	boot icount=yes cpufreq=yes with="xl xenpm" power_on= "$@"
	must 'start_cpufreq; modprobe xen-msrshim watch=0'
}

# rounds NAME [PREFIX]: each round has a measuring check and four quick ones
rounds() {
	local check="${2:-} xen-msrshim-check --plugin" mode

	slow_down
	for mode in --measure:1 --quick:4; do
		is "$1: $((ROUNDS * ${mode#*:})) checks with ${mode%:*} are OK" \
			"$(TIMEOUT=3600 dom0 "for _ in \$(seq $((ROUNDS * ${mode#*:}))); do $check ${mode%:*} | head -n 1; done" |
				sed 's/^OK: .*/OK/' | sort | uniq -c | sed 's/^ *//')" "$((ROUNDS * ${mode#*:})) OK"
	done
	set_cap all:400
	# At a fifth of the speed, a check that gets little time needs more than a plugin's 8 seconds.
	says_like "$1: a measuring check sees that host slowed" "$check --measure --timeout 120" '^CRITICAL: .* slow'
}

idle_without_smt() {
	host smp=4,threads=2 xen_args=smt=0
	rounds "idle, with smt=0"
}

beside_a_guest() {
	host smp=3 vcpus=2 xen_args=dom0_vcpus_pin guests=6.1
	start_busy_guest 6.1 1
	rounds "beside a busy guest, with dom0_vcpus_pin"
	model_set slow false
	must xl destroy busy
}

capped() {
	host smp=2 xen_args=sched=credit
	must xl sched-credit -d 0 -c 50
	rounds "dom0 capped at 50%"
}

niced() {
	host smp=2 xen_args=dom0_vcpus_pin
	must 'spin; spin; for pid in $(pidof spin); do taskset -p 1 $pid; done; taskset 2 duty 70'
	must 'printf "#!/bin/sh\nrenice 10 -p \$\$ >/dev/null && exec taskset 1 \"\$@\"\n" >/bin/niced; chmod +x /bin/niced'
	rounds "at nice 10 beside busy tasks, with a pCPU 70% busy" niced
	says_like "a quick check at nice 10 sees that host slowed" 'niced xen-msrshim-check --quick' 'CRITICAL: .* slow'
}

under_hwp() {
	host smp=2 xen=4.20 cpufreq=hwp with=xl-4.20
	rounds "idle, under HWP"
}

for run in ${STRESS_ONLY:-idle_without_smt beside_a_guest capped niced under_hwp}; do $run; done
done_testing
