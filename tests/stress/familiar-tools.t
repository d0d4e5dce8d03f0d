#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The table of familiar tools in Documentation/slow-host.rst, row by row.
. "${0%/*}/../rig/rig.sh"

# run COMMAND: its output and status, on one line
run() { dom0 "$*; echo exit \$?" | tr '\n' ' '; }

boot icount=yes smp=2 with=power-tools linux_args=msr.allow_writes=on
must 'modprobe msr'
like "without the module rdmsr fails" "$(run rdmsr 0x19a)" 'cannot read MSR.*exit 4'
must 'modprobe xen-msrshim repair=N'
is "wrmsr succeeds" "$(run /usr/sbin/wrmsr -a 0x19a 0)" "exit 0 "
like "rdmsr still fails, since no stub may hide the throttling" "$(run rdmsr 0x19a)" 'cannot read MSR.*exit 4'
is "x86_energy_perf_policy succeeds" "$(run x86_energy_perf_policy performance)" "exit 0 "
like "turbostat fails" "$(run turbostat -n 1 -i 0.1)" 'exit [1-9]'
like "cpupower cannot set the energy bias" "$(run cpupower set -b 0)" 'exit [1-9]'
like "cpupower finds no cpufreq driver" "$(run cpupower frequency-info)" 'no or unknown cpufreq driver'
is "none of these tools has written to a CPU" "$(writes), $(registers 0x19a)" ", 0x10 0x10"
must 'echo 1 >$SHIM/repair; echo performance >$SHIM/energy_perf_bias'
is "what the table offers instead does write" "$(writes)" "0:0x19a=0x0 0:0x1b0=0x0 1:0x19a=0x0 1:0x1b0=0x0"
is "after the repair rdmsr shows the stub" "$(run rdmsr -a 0x19a)" "0 0 exit 0 "

done_testing
