#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Other users of the functions that the module hooks.
. "${0%/*}/../rig/rig.sh"

boot linux=6.12 smp=2
must 'cd $TRACING; echo "p:before xen_read_msr_safe msr=%di:x32" >kprobe_events; echo 1 >events/kprobes/enable
	modprobe xen-msrshim rules=0x606=stub:0x1122334455667788'
reads='probe safe 0x606; probe unsafe 0x606; probe safe 0xc0000606; probe nmi 0x1b0'
answers=$'0x1122334455667788\n0x1122334455667788\nfault\n0x6'
says "beside a kprobe, reads are answered" "$reads" "$answers"
says_like "a kprobe on the read op sees answered reads" 'cat $TRACING/trace' 'before: .* msr=0x606'

for tracer in function function_graph; do
	must "cd \$TRACING; echo 'xen*read_msr* fixup_exception' >set_ftrace_filter; echo $tracer >current_tracer"
	says "beside the $tracer tracer, reads are answered" "$reads" "$answers"
done
says_like "beside the graph tracer, the audit finds the caller" 'echo >$DEBUG/faults; probe safe 0x34; cat $DEBUG/faults' '0x34 .* probe_safe'
says_like "the fault hook is of the kind that ftrace never attaches to every function" \
	'grep ^fixup_exception $TRACING/enabled_functions' '^fixup_exception \([0-9]\) +(R )?I'
says "ftrace keeps a live patch off rdmsr_safe_on_cpu() while the module answers there" 'probe divert 2' -16
says "ftrace can't be switched off under the module" 'put 0 /proc/sys/kernel/ftrace_enabled' "Device or resource busy"
says "unloading leaves other users of ftrace in place" 'rmmod xen-msrshim; echo nop >$TRACING/current_tracer; probe safe 0x606
	grep -o "^[a-z_]* ([0-9])" $TRACING/enabled_functions' $'fault\nxen_read_msr_safe (1)'

must 'probe divert 2; modprobe msr; forget_log; modprobe xen-msrshim rules=0x606=fail'
says_like "where another user diverts rdmsr_safe_on_cpu(), the log and the summary say so" 'driver_log; cat $DEBUG/summary' \
	'a live patch or a BPF program has rdmsr_safe_on_cpu.*/dev/cpu: +each read goes to its vCPU'
trapped=$(traps 0x606)
says "there each read goes to its vCPU, which answers it, and the audit names the program" 'before=$(calls_to 1)
	on_vcpu 0 poll-msr 1 100 1000 0x606 0x34; echo $(($(calls_to 1) - before >= 100)); grep -c "^0x34 .* poll-msr" $DEBUG/faults
	rmmod xen-msrshim' $'200 reads failed\n1\n1'
is "there a ruled read still does not enter Xen" "$(traps 0x606)" "$trapped"

expect_message 'xen-msrshim: cannot (use ftrace|hook the paravirt read)' 'xen-msrshim: rules unchanged: "0x19c'
says "with ftrace off there is no hook, but repair works" 'cd /proc/sys/kernel; echo 0 >ftrace_enabled
	modprobe xen-msrshim; get $SHIM/hook $SHIM/repairs; probe safe 0x1b0; rmmod xen-msrshim; echo 1 >ftrace_enabled' $'none 2\nfault'
says "where another user diverts the fault handler, reads are answered and faults audited" \
	'probe divert 1; modprobe xen-msrshim; get $SHIM/hook; probe safe 0x1b0; probe safe 0x34
	grep -c probe_safe $DEBUG/faults; rmmod xen-msrshim' $'0\nftrace\n0x6\nfault\n1'
says "where another user diverts the read, the fixup hook takes over" \
	'probe divert; modprobe xen-msrshim; get $SHIM/hook; probe safe 0x1b0' $'0\nfixup\n0x6'
says_like "under the fixup hook, a rule for 0x19c is refused, since its read never faults" 'put 0x19c=stub:9 $PARAM/rules; last_log' \
	'^Operation not supported.*the fixup hook sees only reads that fault'
says "under the fixup hook, a fail rule fails and is not audited" \
	'echo >$DEBUG/faults; echo 0x606=fail >$PARAM/rules; probe safe 0x606; grep -c ^0x $DEBUG/faults' $'fault\n0'
expect_message 'xen-msrshim: .* fault over 200 times a second'
says_like "under the fixup hook a storm goes on, and the log names the built-in shim" \
	'probe storm 0x611 2000; await sh -c "dmesg | grep 0x611"; get $SHIM/spared_count; last_log' \
	'^2000.0.reads of MSR 0x611 by probe_storm .*\(outcome: fixup\) because the fixup hook sees these reads only after the fault.* see xen-msrshim\(4\)'

done_testing
