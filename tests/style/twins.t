#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What Xen's side, the driver and the check must each keep for themselves agrees.
. "${0%/*}/../rig/rig.sh"

need_rig
cd "$TOP"
driver=drivers/xen/msrshim
index=$(linux_source 6.12)/pristine/arch/x86/include/asm/msr-index.h

xen_table() { sed -n 's/^    { \(0x[0-9a-f]*\),.* \([0-9]*\), *[^ ]* }, .*/\1 \2/p' xen/arch/x86/msr-op.c | sort; }
driver_states=$(sed -n '/msrshim_state_names.* = {/{n;s/[",]//gp}' $driver/pcpu/decide.c | xargs)

is "the driver's thermal registers are those that the hypercall offers" \
	"$(sed -n '/^static bool is_thermal/,/^}/p' $driver/shim/rules.c | grep -o 'MSR_IA32\w*' | while read -r name; do
		printf '%#x\n' "$(awk -v name="$name" '$2 == name { print $3 }' "$index")"
	done | sort | xargs)" "$(xen_table | cut -d' ' -f1 | xargs)"
is "the driver's highest energy bias is the hypercall's" "$(awk '/define MSRSHIM_EPB_MAX/ { print $3 + 1 }' $driver/pcpu/pcpu.h)" \
	"$(xen_table | sed -n 's/^0x1b0 //p')"
like "the driver has words for its states" "$driver_states" '^unknown .* offline$'
is "the check has the driver's words for the states" \
	"$(grep -rohP '^\t\[STATE_\w+\] = (\{ )?"\K\w+' tools/check/host.c | xargs)" "$driver_states"

done_testing
