#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Debian's own Xen binary gains and loses the hypercall by live patch, and is as strict as before.
# The module stays loaded throughout.
. "${0%/*}/../rig/rig.sh"

sweeps='probe sweep; probe write_sweep'
temperature='sensors -u 2>/dev/null | sed -n "s/ *temp2_input: //p"'
no_hwmon='await sh -c "! ls /sys/class/hwmon/hwmon*"'

# sweeps_are_unchanged WHEN
sweeps_are_unchanged() {
	local looks

	writes >/dev/null
	looks=$(reads 0x1b0)
	says "raw RDMSR and WRMSR fault alike in dom0 $1" "$sweeps" "$dom0_sweeps"
	is "raw RDMSR and WRMSR fault alike in a guest $1" "$(guest g "$sweeps")" "$guest_sweeps"
	is "no sweep reaches the host's registers $1" "$(reads 0x1b0) $(writes)" "$looks "
}

# is_patched WHEN DEGREES
is_patched() {
	says "a read gives the host's energy bias $1" 'probe safe 0x1b0' 0xd
	poke 2:0x19a=0x12 "all:0x19c=$((0x88000000 | (100 - $2) << 16))"
	says "the module reads a pCPU's real clock modulation $1" 'get $SHIM/pcpu2/clock_modulation' 0x12
	says "a repair is verified $1" 'echo 1 >$SHIM/repair; get $SHIM/status' ok
	is "a repair cures the pCPU $1" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
	says "sensors shows the core's temperature $1" "sleep 1.1; $temperature" "$2.000"
}

# is_stock WHEN
is_stock() {
	says "a read gives the stub $1" 'probe safe 0x1b0' 0x6
	says "Xen lacks the hypercall $1" 'msr-op call 1 1; get $SHIM/hypercall' $'ENOSYS\n0'
	poke 3:0x19a=0x12
	says "a repair uses pinned writes $1" 'echo 1 >$SHIM/repair; states' "cleared cleared cleared cleared"
	is "a repair cures the pCPU $1" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
	says "sensors shows no temperature $1" "$no_hwmon; sensors 2>&1 | head -n 1" "No sensors found!"
}

files=$(livepatch_files)
boot xen=4.17+source with="flock sensors" files="$files" guests=6.12+y icount=yes power_on="$THROTTLED all:0x1b0=13"
start_guest g pv 6.12+y
must modprobe xen-msrshim watch=0
dom0_sweeps=$(dom0 "$sweeps")
guest_sweeps=$(guest g "$sweeps")
like "most raw RDMSRs and WRMSRs fault before the live patch" "$dom0_sweeps $guest_sweeps" \
	'^(3[0-9]{4} of 32768 .*2[0-9]{4} of 24576 .*){2}$'
is_stock "before the live patch"

says_like "apply loads the live patch and tells the module" 'xen-msrshim-livepatch apply --payload /msr-op.livepatch; echo $?' \
	'live patch is applied.*module uses the hypercall.0$'
says_like "Xen lists the live patch as applied" 'xen-livepatch list' 'xen-msrshim +\| APPLIED'
says_like "a second apply is harmless" 'xen-msrshim-livepatch apply; echo $?' 'applied already.*uses the hypercall.0$'
is_patched "with the live patch" 41
sweeps_are_unchanged "with the live patch"
is "a guest is refused the live patched hypercall" \
	"$(guest g 'msr-op call 1 1; msr-op call 2 0 0 1 0 0x1b0 1; msr-op call 2 1 0 1 0 0x19a 2' | xargs)" "EPERM EPERM EPERM"
says "the replaced handler still serves Xen's other platform ops" \
	'for online in 0 1; do pcpu 3 $online; xl info nr_cpus; done' $'3\n4'

poke 1:0x19a=0x18
says_like "revert takes the live patch out and tells the module" 'xen-msrshim-livepatch revert; xen-livepatch list' \
	'is reverted.*works without the hypercall.Nothing to list$'
is "a revert leaves a level that someone has set since the last look" "$(registers 0x19a)" "0x0 0x18 0x0 0x0"
is_stock "after revert"
sweeps_are_unchanged "after revert"

must xen-msrshim-livepatch apply --payload /msr-op.livepatch
is_patched "after a second apply" 57

must xen-livepatch revert xen-msrshim
is_stock "after a revert that nobody told the module of"
must xen-msrshim-livepatch apply --payload /msr-op.livepatch
is_patched "after an apply that follows a plain revert" 63

set_tpc 4
poke 2:0x19a=0x18
expect_message 'xen-msrshim: pCPU 2 is throttled.*_TPC'
says "with pin=N a held pCPU is still held after a revert" 'rmmod xen-msrshim; modprobe xen-msrshim watch=0 pin=N
	xen-msrshim-livepatch revert >/dev/null; get $SHIM/pcpu2/state; driver_log | grep -c "no longer held"' $'held\n0'
set_tpc 0
must xen-msrshim-livepatch apply --payload /msr-op.livepatch
is "the repair that ACPI put off is made once the hypercall is back" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

done_testing
