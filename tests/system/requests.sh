# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What must hold for reads on another vCPU, in each kind of domain and with each kernel.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

# answers_in_caller NAME dom0|guest GUEST: the domain has the shim, and at least two vCPUs
answers_in_caller() {
	local name=$1 run=("${@:2}") trapped result
	# counting COMMAND: run it on vCPU 0, and then print the interrupts that vCPU 1 got meanwhile.
	local counting='counting() { n=$(calls_to 1); on_vcpu 0 "$@"; echo $(($(calls_to 1) - n)); }'
	local few='[0-9]{1,2}'

	"${run[@]}" '[ -e /dev/cpu/0/msr ] || modprobe msr; echo 0x60a=stub:0x1122334455667788,0x60b=fail >$PARAM/rules'
	trapped="$(traps 0x60a) $(traps 0x60b)"
	like "$name: each function that reads on another vCPU gives the stub" \
		"$("${run[@]}" 'on_vcpu 0 "probe read_on_each 0x60a 1; probe unsafe_on_each 0x60a 1"' | xargs) " '^(0:0x1122334455667788 ){2,4}$'
	like "$name: under a fail rule the safe ones give EIO and 0, and the others just 0" \
		"$("${run[@]}" 'on_vcpu 0 "probe read_on_each 0x60b 1; probe unsafe_on_each 0x60b 1"' | xargs) " '^(-5:0x0 ){1,2}(0:0x0 ){1,2}$'
	like "$name: 1,000 ruled reads do not interrupt the other vCPU" \
		"$("${run[@]}" "$counting; counting probe storm_on 0x60a 1000; counting poll-msr 1 1000 0 0x60b" | xargs)" \
		"^0 $few 1000 reads failed $few\$"
	is "$name: no ruled read for another vCPU enters Xen" "$(traps 0x60a) $(traps 0x60b)" "$trapped"

	trapped=$(traps 0x60c)
	result=$("${run[@]}" "$counting; counting poll-msr 1 20000 0 0x60c" | xargs)
	like "$name: of a program's 20,000 refused reads, a few hundred interrupt the other vCPU" "$result" '^20000 reads failed [0-9]{1,3}$'
	like "$name: a few hundred of those reads enter Xen" "$(($(traps 0x60c) - trapped))" '^[2-9][0-9]{2}$'
	like "$name: the audit names the program" "$("${run[@]}" 'grep ^0x60c $DEBUG/faults')" 'poll-msr \(via /dev/cpu/N/msr\)$'
	like "$name: a vCPU that does not exist gives ENXIO, even for a stub" \
		"$("${run[@]}" 'probe read_on_each 0x60a 99999; probe unsafe_on_each 0x60a -1' | xargs) " '^(-6:0x0 ){2,4}$'
}
