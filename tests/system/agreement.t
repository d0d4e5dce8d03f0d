#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Xen's hypercall, the driver and the ABI file cannot share their lists, so this compares them on a running host.
. "${0%/*}/../rig/rig.sh"

# With cpufreq=yes the CPU has each register that the hypercall can offer.
boot xen=patched icount=yes cpufreq=yes smp=2
must modprobe -a xen-privcmd xen-msrshim

offered=$(dom0 'msr-op call 1 0 0' | grep -oE '0x[0-9a-f]+' | xargs)
like "the hypercall lists its registers" "$offered" '^(0x[0-9a-f]+ ){5,}0x[0-9a-f]+$'
for msr in $offered; do
	says "the driver takes a rule for $msr, which the hypercall offers" \
		"echo $msr=stub:5 >\$PARAM/rules; probe safe $msr" 0x5
done

expect_message 'xen-msrshim: .*(energy|bias)'
# Each prints the values from 0 to 20 that are taken.
through_xen='for bias in $(seq 0 20); do msr-op call 2 0 1 1 0 0x1b0 2 0 0 $bias | grep -q ERANGE || echo $bias; done | xargs'
through_driver='for bias in $(seq 0 20); do
	put $bias $SHIM/pcpu1/energy_perf_bias | grep -q "Invalid argument" || echo $bias; done | xargs'
says "the hypercall takes the energy biases from 0 to 15" "$through_xen" "$(seq 0 15 | xargs)"
says "the driver takes the same ones" "$through_driver" "$(seq 0 15 | xargs)"

is "the ABI file has each of the driver's files in sysfs, and no other" \
	"$(dom0 'find $SHIM -type f' | sed 's/pcpu[0-9]*/pcpuN/' | sort -u)" \
	"$(awk '$1 == "What:" { print $2 }' "$TOP/Documentation/ABI/testing/sysfs-hypervisor-msrshim" | sort -u)"

done_testing
