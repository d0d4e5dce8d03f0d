#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# PV guests: the original report, stubs only, and save and restore.
. "${0%/*}/../rig/rig.sh"

boot icount=yes vcpus=2 memory=1024 xen=patched xen_args=dom0_vcpus_pin guests="6.1 6.12+y" \
	power_on="2:0x19a=0x10 3:0x19a=0x10 all:0x1b0=13"
start_guest g pv 6.1 "" $'vcpus = 2\ncpus = "2-3"'
before=$(slowed guest g probe work -1)
must modprobe xen-msrshim
faster "a plain guest on pCPUs that dom0 never uses gains, once dom0 loads the module" \
	"$before" "$(slowed guest g probe work -1)"
writes >/dev/null

looks=$(reads 0x1b0)
is "a PV guest with the module reads the stub" "$(guest g 'modprobe xen-msrshim; probe safe 0x1b0; probe nmi 0x1b0' | xargs)" "0x6 0x6"
is "a guest has none of dom0's files" "$(guest g 'cd $SHIM; ls; get hook hypercall' | xargs)" "hook hypercall refused_count rules spared_count ftrace 0"
like "a guest's summary says that it is a guest" "$(guest g 'cat $DEBUG/summary')" 'PV guest.*2 stubbed, 0 forwarded'
is "a bare forward faults in a guest" "$(guest g 'echo epb=forward >$PARAM/rules; probe safe 0x1b0; echo 0x606=stub:3 >$PARAM/rules')" fault
guest g 'probe write 0x19a 0x12; probe write 0x1b0 1' >/dev/null

both='for cpu in 0 1; do probe read_on 0x606 $cpu; done | xargs'
must 'xl vcpu-set g 1'
guest g 'await has /sys/devices/system/cpu/online 0' >/dev/null
must 'xl vcpu-set g 2'
guest g 'await sh -c "echo 1 >/sys/devices/system/cpu/cpu1/online"' >/dev/null
is "a PV guest's rules survive vCPU hotplug" "$(guest g "$both")" "0x3 0x3"
trapped=$(traps 0x611)
like "a storm ends in a guest" "$(guest g 'modprobe msr; poll-msr 1 5000 0 0x611') $(($(traps 0x611) - trapped))" '^5000 reads failed 2[0-4][0-9]$'
expect_message 'reads of MSR 0x611 .* a pass rule exempts it'
like "in a guest the check names a storm that goes on" \
	"$(guest g 'echo +0x611=pass >$PARAM/rules; poll-msr 1 9999999 0 0x611 >/dev/null & sleep 0.1; xen-msrshim-check; echo "exit $?"
		kill $!; echo 0x606=stub:3 >$PARAM/rules')" 'WARNING: Xen refuses .*reads of MSR 0x611.*exit 1$'
guest g probe straddle 0x60b >/dev/null
trapped=$(traps 0x60b)
save_and_restore g
is "after a migration Xen is asked at once: 201 reads begin the storm, one is remembered, and one is new" \
	$(($(traps 0x60b) - trapped)) 203
is "a PV guest's rules survive save and restore" "$(guest g "$both; rmmod xen-msrshim; probe safe 0x606")" $'0x3 0x3\nfault'
must xl destroy g

trapped=$(traps 0x1b0)
start_guest b pv 6.12+y
is "a PV guest with the shim built in reads the stub" "$(guest b 'get $SHIM/hook; probe unsafe 0x1b0' | xargs)" "paravirt 0x6"
is "a PV guest's built-in stub does not enter Xen" "$(traps 0x1b0)" "$trapped"
trapped=$(traps 0x611)
like "a storm ends in a guest with the shim built in" "$(guest b 'poll-msr 0 5000 0 0x611') $(($(traps 0x611) - trapped))" \
	'^5000 reads failed 2[0-4][0-9]$'
is "no guest's read reached the host's register" "$(reads 0x1b0)" "$looks"
is "no guest's write reached a CPU" "$(writes)" ""

done_testing
