#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Temperatures, through the real clients: 2 packages of 2 cores of 2 threads.
# dom0 has 2 vCPUs, since 8 would take several times as long to boot.
. "${0%/*}/../rig/rig.sh"

# celsius MSR DEGREES CPU...: the model's TjMax is 100
celsius() {
	local cpu

	for cpu in "${@:3}"; do poke "$cpu:$1=$((0x88000000 | (100 - $2) << 16))"; done
}
table='sensors -A | sed "s/  */ /g; s/ $//" | grep .'

boot icount=yes vcpus=2 xen=patched smp=8,sockets=2,cores=2,threads=2 with="sensors udev" power_on=
celsius 0x19c 41 0 1
celsius 0x19c 42 2 3
celsius 0x19c 53 4 5
celsius 0x19c 54 6 7
celsius 0x1b1 45 0 1 2 3
celsius 0x1b1 57 4 5 6 7
must modprobe xen-msrshim watch=0

limits='C (high = +80.0 C, crit = +100.0 C)'
says "sensors shows each package and core" "$table | sort" "Core 0: +41.0 $limits
Core 0: +53.0 $limits
Core 1: +42.0 $limits
Core 1: +54.0 $limits
Package id 0: +45.0 $limits
Package id 1: +57.0 $limits
coretemp-isa-0000
coretemp-isa-0001"
says_like "sensors gives a core's readings as JSON" 'sensors -j coretemp-isa-0001 | tr -d " \n"' \
	'"Core1":\{"temp3_input":54.000,"temp3_max":80.000,"temp3_crit":100.000,"temp3_crit_alarm":0.000\}'
metrics=$(dom0 'ip link set lo up
	prometheus-node-exporter --web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.hwmon 2>/dev/null &
	await wget -O /tmp/metrics http://127.0.0.1:9100/metrics; kill $!; grep ^node_hwmon /tmp/metrics')
like "the node exporter has coretemp's series" "$metrics" 'temp_celsius\{chip="platform_coretemp_1",sensor="temp2"\} 53'
like "the node exporter has coretemp's labels" "$metrics" 'chip="platform_coretemp_0",label="[Pp]ackage.id.0",sensor="temp1"'

chip='cd /sys/devices/platform/coretemp.1/hwmon/hwmon*'
looks=$(reads 0x19c)
seconds=$(dom0 "$chip"'; a=$(date +%s); for i in $(seq 100); do read -r t <temp2_input; done; echo $(($(date +%s) - a))')
holds "100 readings reach the CPU once a second at most" "$(reads 0x19c) - $looks <= $seconds + 1"
poke 4:0x19c=0x08200000 6:0x19c=0x88000020
says "an invalid reading is an error, and an alarm shows" "sleep 1.1; $chip; get temp2_input temp3_input temp3_crit_alarm" \
	"[No data available] 100000 1"

poke 6:0x19c=0x88820000
says "a reading 130 degrees below TjMax uses all 8 bits" 'get $SHIM/pcpu6/temperature' -30000
poke 6:0x19c=0x88000020

other='stat -c %i /sys/devices/platform/coretemp.0/hwmon/hwmon*'
device=$(dom0 "$chip; pwd; $other")
says "a core is read through its other thread" "pcpu 4 0; sleep 1.1; $chip; get temp2_input" 53000
must 'start_udev; pcpu 5 0; await sh -c "! ls /sys/devices/platform/coretemp.1/hwmon/*/temp2_label"; udevadm settle'
says "an offline core's sensor goes" "$chip; get temp*_label" "Package id 1 Core 1"
must 'pcpu 5 1; await sh -c "ls /sys/devices/platform/coretemp.1/hwmon/*/temp2_label"; udevadm settle'
says "a core's sensor comes back with it" "$chip; get temp2_label temp2_input" "Core 0 53000"
says "hotplug leaves the package's device its path, and does not touch another's" "$chip; pwd; $other" "$device"

poke 1:0x19c=0x883b0404
says_like "the check gives temperatures, and the hardware's reason" 'xen-msrshim-check; echo $?' \
	'WARNING: pCPU 1 is at a hardware limit.* 1  ok +[0-9]+  41 C  PROCHOT, power limit.*1$'
says "unloading removes the devices" 'devices() { ls /sys/class/hwmon /sys/devices/platform | grep -c "hwmon[0-9]\|coretemp"; }
	devices; rmmod xen-msrshim; devices' $'4\n0'

poke all:0x1a2=0
says "with a TjMax of 0 there is no device, and the summary says why" \
	'modprobe xen-msrshim; ls /sys/class/hwmon; grep ^temperatures $DEBUG/summary' \
	"temperatures: none: these CPUs do not report TjMax, so their readings cannot be converted"

done_testing
