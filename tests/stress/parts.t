#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The driver without the audit, without pins, and without both: built in, and as a module.
. "${0%/*}/../rig/rig.sh"

left_out="N (the driver was built without this part)"
stored="xen_msrshim.audit=Y xen_msrshim.pin=Y"

# without_audit NAME and without_pins NAME: on stock Xen, with the driver running
without_audit() {
	says "$1: the audit's file and parameter say that it is left out" \
		'probe safe 0x34 >/dev/null; get $PARAM/audit $DEBUG/faults; put Y $PARAM/audit; put N $PARAM/audit' \
		"$left_out # no audit: the driver was built without CONFIG_XEN_MSRSHIM_AUDIT"$'\nOperation not supported\nok'
	says "$1: reads are still answered" 'probe safe 0x1b0' 0x6
}
without_pins() {
	says_like "$1: the log and the parameter say that pins are left out" 'driver_log; get $PARAM/pin' \
		'pin=Y is ignored.*with CONFIG_XEN_MSRSHIM_PIN=n, dom0 needs XENPF_msr_op.*built without this part\)$'
	says_like "$1: the check names the missing part, and does not advise pin=Y" xen-msrshim-check \
		'built without CONFIG_XEN_MSRSHIM_PIN.*Next: dom0 can reach such pCPUs only through the hypercall'
	says "$1: there is no code or thread that could pause dom0" 'grep -ci " t msrshim_pause" /proc/kallsyms; ps | grep -c "\[msrshim/[0-9]"' $'0\n0'
	is "$1: on stock Xen nothing is written" "$(writes)" ""
}

boot linux=6.12+y+noaudit linux_args="$stored"
without_audit "built in, no audit"
is "built in, no audit: pins cure the host" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

boot linux=6.12+y+nopin linux_args="$stored"
without_pins "built in, no pins"
says "built in, no pins: the audit works" 'probe safe 0x34; grep -c probe_safe $DEBUG/faults' $'fault\n1'

boot linux=6.12+y+noaudit+nopin linux_args="$stored" xen=patched
says "built in, neither: the hypercall cures the host" states "repaired repaired repaired repaired"

smallest=6.12+y+nodom0+tiny+noaudit
boot guests=$smallest
start_guest g pv $smallest "$stored"
is "a guest's kernel with the stubs alone reads them" "$(guest g 'get $SHIM/hook; probe unsafe 0x1b0' | xargs)" "paravirt 0x6"
for kernel in "$smallest" 6.12+y; do
	size -t "$(kernel_dir "$kernel")/build/drivers/xen/msrshim/built-in.a" |
		awk -v kernel="$kernel" 'END { print "# " kernel ": " $1 " bytes of code and constants, " $2 + $3 " of data" }' >&2
done

lean_build() {
	copy_sources "${MODULE_SOURCES[@]}" "$TOP/Makefile"
	make -j"$JOBS" module KDIR="$1/build" KCFLAGS=-Werror CONFIG_XEN_MSRSHIM_AUDIT=n CONFIG_XEN_MSRSHIM_PIN=n
	mkdir files
	strip --strip-debug -o files/lean.ko drivers/xen/msrshim/xen-msrshim.ko
}
export -f lean_build
kernel=$(kernel_dir 6.1)
built=$(cached module-lean "$(digest "${kernel##*/}" "${MODULE_SOURCES[@]}" "$(declare -f lean_build)")" "" lean_build "$kernel")
boot files="$built/files"
must insmod /lean.ko audit=Y pin=Y
without_pins "a module with neither"
without_audit "a module with neither"

done_testing
