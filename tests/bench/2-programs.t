#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What a program pays for a whole pread() of /dev/cpu/N/msr, against the same boot without the module.
# BENCH_DOMAINS picks among PV, PVH and HVM.
. "${0%/*}/bench.sh"

TIMEOUT=900
declare -A msrs=([1]=0x611
	[16]="0x606 0x611 0x619 0x639 0x641 0x613 0x61b 0x60d 0x3f8 0x3f9 0x3fa 0x3fc 0x3fd 0x3fe 0x34 0x35")
declare -A bare
vcpus=(own another)
low_rates=(10 100) high_rates=(10000 100000)

# pread VCPU RATE READS [MSR...]: instructions for each, from vCPU 0
pread() { "${run[@]}" "taskset 1 time-pread $*"; }

# enough RATE: reads for ten bursts, and no fewer than 400
enough() { echo $(($1 > 400 ? $1 : 400)); }

# A refused read without the module is slow to emulate, so there are fewer of those.
measure_bare() {
	local vcpu rate count

	empty=$(pread 0 10000 5000)
	for vcpu in 0 1; do
		for rate in "${low_rates[@]}" 1000 "${high_rates[@]}"; do
			for count in 1 16; do
				bare[$vcpu $rate $count]=$(pread $vcpu "$rate" $((rate > 100 ? 1000 : 400)) "${msrs[$count]}")
			done
		done
	done
}

# measure VCPU RATE COUNT: set $name, $was and $now. A storm is timed once the module has found it,
# which takes 200 faults of each MSR within a second.
measure() {
	name="$domain, ${vcpus[$1]} vCPU, $2 a second, MSRs: $3" was=${bare[$1 $2 $3]}
	(($2 < 1000)) || pread "$1" "$2" $(($2 > 1000 ? 5000 + 250 * $3 : 500)) "${msrs[$3]}" >/dev/null
	now=$(pread "$1" "$2" "$(enough "$2")" "${msrs[$3]}")
	name+=" ($was, now $now)"
}

against_empty() { echo "# that is $(calc %.1f "100 * ($now - $empty) / $empty")% above an empty pread() of $empty; the aim is 10%"; }

compare() {
	local vcpu count rate least=(1.7 10)

	"${run[@]}" modprobe msr
	measure_bare
	"${run[@]}" modprobe xen-msrshim
	for vcpu in 0 1; do
		for count in 1 16; do
			for rate in "${low_rates[@]}" 1000; do
				measure $vcpu "$rate" $count
				target "$name" "100 * ($now - $was) / $was" "% dearer" '<=' 15 5
			done
			for rate in "${high_rates[@]}"; do
				measure $vcpu "$rate" $count
				target "$name" "$was / $now" " times cheaper" '>=' "${least[vcpu]}"
				against_empty
			done
			# The next row starts with no storm.
			"${run[@]}" sleep 2
		done
	done

	"${run[@]}" 'echo 0x611=stub:1 >$PARAM/rules'
	for rate in 10 10000; do
		was=${bare[1 $rate 1]} now=$(pread 1 $rate "$(enough $rate)" 0x611)
		target "$domain, a stub on another vCPU, $rate a second ($was, now $now)" "$was / $now" " times cheaper" '>=' 10
		against_empty
	done
}

for domain in ${BENCH_DOMAINS:-PV PVH HVM}; do
	run=(dom0)
	case $domain in
	PV)
		counting_boot smp=2 vcpus=2 power_on=
		bursts=$(dom0 probe bursts 500 10) single=$(dom0 probe bursts 1 1000)
		compare
		must 'echo >$PARAM/rules; sleep 2'
		now=$(dom0 probe bursts 1 1000)
		echo "# inside the kernel, 100 reads a second: $single, now $now"
		now=$(dom0 probe bursts 500 500)
		target "PV, inside the kernel, 500 reads every 10 ms ($bursts, now $now)" "$bursts / $now" " times cheaper" '>=' 30 45
		;;
	PVH)
		counting_boot smp=2 vcpus=2 power_on= cpu=hybrid dom0=pvh
		compare
		;;
	HVM)
		counting_boot smp=2 vcpus=1 power_on= cpu=hybrid memory=1024 with=hvm guests=6.1
		start_guest g hvm 6.1 "" "vcpus = 2"
		run=(guest g)
		compare
		;;
	*) die "there is no domain $domain" ;;
	esac
done

done_testing
