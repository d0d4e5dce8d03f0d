#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Temperatures with no hypercall of ours, through XENPF_resource_op, as on XCP-ng and Xen 4.22.
. "${0%/*}/../rig/rig.sh"

linux=${KERNEL:-5.10}
table='sensors -A | sed "s/ *(.*//; s/  */ /g" | grep . | sort'
# The model's TjMax is 100, so these are 41, 52, 45 and 57 degrees.
warm="0:0x19c=0x883b0000 1:0x19c=0x88300000 0:0x1b1=0x88370000 1:0x1b1=0x882b0000"

boot xen=resource xen_args=sched=credit linux="$linux" smp=2,sockets=2 with=sensors power_on="$THROTTLED $warm"
must modprobe xen-msrshim
says "through XENPF_resource_op, sensors shows each package and core" "$table" "Core 0: +41.0 C
Core 0: +52.0 C
Package id 0: +45.0 C
Package id 1: +57.0 C
coretemp-isa-0000
coretemp-isa-0001"
poke 1:0x19c=0x88140000
says_like "through XENPF_resource_op, a temperature follows the CPU's" 'sleep 1.1; sensors coretemp-isa-0001' 'Core 0: +\+80\.0'
says "XENPF_resource_op does not let a repair be read back" 'get $SHIM/hypercall; states' $'0\ncleared cleared'
is "beside XENPF_resource_op, pinned writes cure each pCPU" "$(registers 0x19a)" "0x0 0x0"

# Xen tells a PVH dom0 no topology.
boot xen=resource cpu=hybrid dom0=pvh icount=yes smp=2 vcpus=1 with=sensors power_on="$warm"
must modprobe xen-msrshim
says "without topology, sensors shows each pCPU" "$table" $'coretemp-isa-0000\npCPU 0: +41.0 C\npCPU 1: +52.0 C'
says_like "without topology, the summary says why the labels differ" 'grep ^temperatures $DEBUG/summary' 'by pCPU, since Xen gives no topology'

done_testing
