#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# PVH guests, as a module and built in.
. "${0%/*}/../rig/rig.sh"

boot vcpus=2 memory=1024 cpu=hybrid xen=patched guests="6.1 6.12+y" power_on=all:0x1b0=13
start_guest m pvh 6.1 "" "vcpus = 2"
is "in a PVH guest the module answers after the fault, with the stub" \
	"$(guest m 'modprobe xen-msrshim rules=epb=forward:6; cd $SHIM; get hook hypercall; probe safe 0x1b0; probe unsafe 0x1b0' | xargs)" \
	"fixup 0 0x6 0x6"
like "the audit works in a PVH guest" "$(guest m 'probe write 0x1b0 1; probe write 0x19a 0x12; cat $DEBUG/faults')" \
	'0x19a +IA32_CLOCK_MODULATION +write +1 probe_write'
save_and_restore m
is "a PVH guest's rules survive save, restore and hotplug" "$(guest m 'cd /sys/devices/system/cpu/cpu1; echo 0 >online; echo 1 >online
	probe read_on 0x1b0 1; rmmod xen-msrshim; probe safe 0x1b0' | xargs)" "0x6 fault"
must xl destroy m

trapped=$(traps 0x1b0)
holds "a PVH guest's reads do fault under the module" "$trapped >= 4"
start_guest b pvh 6.12+y xen_msrshim.rules=epb=forward:6
is "a PVH guest with the shim built in reads the stub" "$(guest b 'cd $SHIM; get hook hypercall; probe safe 0x1b0; probe unsafe 0x1b0' | xargs)" "paravirt 0 0x6 0x6"
is "a PVH guest's built-in stub does not enter Xen" "$(traps 0x1b0)" "$trapped"
is "no guest touched the host's registers" "$(reads 0x1b0) $(writes)" "0 "

# Without this rule the guest's boot warns of an unchecked MSR access, which would fail the test.
start_guest p pv 6.12+y xen_msrshim.rules=k8_int_pending_msg=stub:0
# Xen gives dom0 and HVM guests a value for the first of these.
is "in a PV guest on AMD, two registers from public reports are audited" \
	"$(guest p 'echo >$DEBUG/faults; { probe safe 0xc001001a; probe storm 0xc0010058 2; } >/dev/null; grep ^0x $DEBUG/faults | tr -s " "')" \
	'0xc0010058 MSR_FAM10H_MMIO_CONF_BASE read 2 probe_storm [rig_probe]
0xc001001a MSR_K8_TOP_MEM1 read 1 probe_safe [rig_probe]'

done_testing
