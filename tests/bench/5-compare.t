#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The README's table: what people use today, and this.
. "${0%/*}/bench.sh"

rows=()

# row NAME XEN XEN-ARGS COMMAND CURED
row() {
	local cured leak rebuilt=yes

	[[ $2 != 4.* ]] || rebuilt=no
	boot xen="$2" xen_args="$3" guests=6.12+n power_on="$THROTTLED all:0x1b0=13"
	must "$4"
	cured=$(registers 0x19a | tr ' ' '\n' | grep -cx 0x0 || true)
	start_guest g pv 6.12+n
	[ "$(guest g probe raw 0x1b0)" = 0xd ] && leak=yes || leak=no
	is "$1" "$cured" "$5"

	counting_boot xen="$2" xen_args="$3"
	must "$4"
	rows+=("| $1 | $cured of 4 | $(cost 0x19a) | $leak | $rebuilt |")
}

kernel_dir 6.12+y >/dev/null
row "Stock Xen" 4.17 "" true 0
row '`dom0=msr-relaxed`' 4.17 dom0=msr-relaxed true 0
row "Reads allowed (the 2022 proposal)" 2022 "" true 0
row 'The same, with `dom0_vcpus_pin`' 2022 dom0_vcpus_pin true 2
row "xen-msrshim, stock Xen" 4.17 "" "modprobe xen-msrshim" 4
row "xen-msrshim, Xen with our hypercall" patched "" "modprobe xen-msrshim" 4

printf '# %s\n' "| | pCPUs cured | Instructions per read | A guest sees a host value | Xen must be rebuilt |" \
	"|---|---|---|---|---|" "${rows[@]}"

done_testing
