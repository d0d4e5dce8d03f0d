#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# An HVM guest's time from xl create to init, by the machine's clock: never throttled, throttled, cured.
. "${0%/*}/bench.sh"

TIMEOUT=1800

# start_up NAME
start_up() {
	local times

	times=$(dom0 "$(guest_config "$1" hvm 5.10)
		cut -d' ' -f1 /proc/uptime; $(guest_creation "$1"); cut -d' ' -f1 /proc/uptime" | xargs)
	must xl destroy "$1"
	calc %.2f "${times#* } - ${times% *}"
}

# HVM needs the AMD model, and there only the hypercall reaches the registers.
boot icount=yes smp=2 memory=1024 cpu=hybrid xen=patched linux=5.10 xen_args=dom0_vcpus_pin \
	with=hvm guests=5.10 power_on=
# A host's first guest takes seconds longer than the rest, which would flatter the cure.
start_up first >/dev/null
# The AMD model has no governor to make things worse, so here 0x10 leaves a quarter of the speed.
model_set reserved 4
slow_down
never=$(start_up never)
poke "$THROTTLED"
throttled=$(start_up throttled)
must modprobe xen-msrshim
cured=$(start_up cured)
echo "# never throttled $never s, throttled $throttled s, cured $cured s"
target "an HVM guest's start-up, throttled against never throttled" "$throttled / $never" " times" '>=' 2
target "an HVM guest's start-up, cured against never throttled" "$cured / $never" " times" '<=' 1.05

done_testing
