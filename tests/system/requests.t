#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A read for another vCPU is answered in the caller if its answer is known, and gives what it would have given.
. "${0%/*}/requests.sh"

boot icount=yes smp=2 linux="${KERNEL:-5.10}" xen=patched xen_args=dom0_vcpus_pin power_on="0:0x1b0=3 1:0x1b0=9"
must modprobe xen-msrshim
answers_in_caller PV dom0
says "a forwarded read runs on the vCPU that it is for" 'on_vcpu 0 probe read_on 0x1b0 1; on_vcpu 1 probe read_on 0x1b0 0' $'0x9\n0x3'
says "an offline vCPU gives ENXIO, for a stub and for a refusal that it remembers" \
	'taskset -p 1 1 >/dev/null; on_vcpu 0 "probe storm_on 0x611 1000; echo 0 >/sys/devices/system/cpu/cpu1/online
	probe read_on_each 0x611 1; probe read_on_each 0x60a 1"' $'1000\n-6:0x0 -6:0x0\n-6:0x0 -6:0x0'

boot icount=yes smp=2 linux="${KERNEL:-6.12}" cpu=hybrid dom0=pvh xen_args="dom0_vcpus_pin dom0=msr-relaxed"
refuse 1 0x1a2
must 'modprobe msr; modprobe xen-msrshim; on_vcpu 0 poll-msr 1 99999999 100 0x1a2 >/tmp/polled &
	await sh -c "dmesg | grep \"ended a storm\""'
says "PVH: a refusal on one vCPU says nothing of another" 'on_vcpu 1 poll-msr 0 1 0 0x1a2; cat /tmp/polled' \
	"0 reads failed, and then one gave 0x0"
refuse 1 0
says_like "PVH: a register that becomes readable in the middle of a storm is read" 'await test -s /tmp/polled; cat /tmp/polled' \
	'^[0-9]{3,} reads failed, and then one gave 0x0$'

boot icount=yes smp=2 linux="${KERNEL:-6.12}" cpu=hybrid dom0=pvh
must modprobe xen-msrshim
answers_in_caller PVH dom0
trapped=$(traps 0x611)
like "PVH: a program's storm on its own vCPU ends too" "$(dom0 on_vcpu 0 poll-msr 0 5000 0 0x611) $(($(traps 0x611) - trapped))" \
	'^5000 reads failed 2[0-4][0-9]$'
expect_message 'xen-msrshim: .* fault over 200 times a second'
says_like "PVH: a storm inside the kernel goes on, and is not called ended" 'probe storm 0x619 2000; grep ^0x619 $DEBUG/storms' \
	'^2000.0x619 read fixup 2000 probe_storm'
says_like "PVH: nor is one with interrupts off" 'probe irqoff_storm 0x639 2000; grep ^0x639 $DEBUG/storms' '^2000.0x639 read fixup 2000 '

done_testing
