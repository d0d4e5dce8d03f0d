#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The table of alternatives in Documentation/performance.rst: what people use today, and this.
. "${0%/*}/bench.sh"

rows=()

packaged_ids=$(readelf -n "$(xen_dir 4.17)/xen" "$(xen_dir 4.17+source)/xen" | awk '/Build ID/ { print $3 }')
files=$(livepatch_files)

# guest_sees_host: whether what a guest reads of the energy bias follows the host's
guest_sees_host() {
	local bias

	for bias in 0xd 0x3; do
		poke "all:0x1b0=$bias"
		[[ $(guest g 'probe raw 0x1b0; probe safe 0x1b0') == *"$bias"* ]] || return 1
	done
}

# row NAME XEN XEN-ARGS COMMAND CURED LEAK REBUILT: the last three are what the manual says
row() {
	local modulation cured running_id leak=no rebuilt=yes

	boot xen="$2" xen_args="$3" vcpus=2 guests=6.1 icount=yes files="$files" with=flock
	must "$4"
	modulation=$(registers 0x19a | tr ' ' '\n')
	cured="$(grep -cx 0x0 <<<"$modulation" || true) of $(wc -l <<<"$modulation")"
	is "$1: pCPUs cured" "$cured" "$5"

	start_guest g pv 6.1
	! guest_sees_host || leak=yes
	is "$1: whether a guest sees a host value" $leak "$6"

	running_id=$(dom0 xl info build_id)
	! grep -qxF "$running_id" <<<"$packaged_ids" || rebuilt=no
	is "$1: whether the running Xen is another than Debian's binary" $rebuilt "$7"

	counting_boot xen="$2" xen_args="$3" files="$files" with="xl flock"
	must "$4"
	rows+=("| $1 | $cured | $(cost 0x19a) | $(storm 1 1000000) | $leak | $rebuilt |")
}

row "Stock Xen" 4.17 "" true "0 of 4" no no
row '`dom0=msr-relaxed`' 4.17 dom0=msr-relaxed true "0 of 4" no no
row "Reads allowed (the 2022 proposal)" 2022 "" true "0 of 4" yes yes
row 'The same, with `dom0_vcpus_pin`' 2022 dom0_vcpus_pin true "2 of 4" yes yes
row "Xen with our cure, and no module" cure "" true "4 of 4" no yes
row "xen-msrshim, stock Xen" 4.17 "" "modprobe xen-msrshim" "4 of 4" no no
row "xen-msrshim, Debian's Xen, live patched" 4.17+source "" \
	"modprobe xen-msrshim; xen-msrshim-livepatch apply --payload /msr-op.livepatch" "4 of 4" no no
row "xen-msrshim, Xen with our hypercall" patched "" "modprobe xen-msrshim" "4 of 4" no yes

printf '# %s\n' "| | pCPUs cured | Instructions per read | The same, in a storm | A guest sees a host value | Xen must be rebuilt |" \
	"|---|---|---|---|---|---|" "${rows[@]}"

done_testing
