#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How long xen-msrshim-check takes, by the emulated machine's own clock.
. "${0%/*}/bench.sh"

# microseconds OPTION...: from before its start to after its end, by the kernel's trace. $WHO runs it.
microseconds() {
	dom0 "cd \$TRACING; echo nobody:x:1:1::/:/bin/sh >/etc/passwd; chmod 755 /; echo root:x:0:0::/:/bin/sh >>/etc/passwd
		echo >trace; echo from >trace_marker; su ${WHO:-root} -c 'PATH=\$0 exec xen-msrshim-check $*' \$PATH >/tmp/said
		echo to >trace_marker"'
		awk "/mark_write/ { t[\$NF] = \$(NF - 2) + 0 } END { printf \"%d\n\", (t[\"to\"] - t[\"from\"]) * 1000000 }" trace'
}

start() {
	boot icount=yes power_on= "$@"
	must 'echo 0 >$TRACING/options/irq-info; modprobe xen-msrshim watch=0'
	slow_down
}

declare -A took
for pcpus in 4 16; do
	start smp=$pcpus vcpus=$pcpus
	took[$pcpus]=$(microseconds)
	says_like "the timed check measured all $pcpus pCPUs" 'cat /tmp/said' "OK: All $pcpus online pCPUs run"
done
target "measuring 16 healthy pCPUs" "${took[16]} / 1e6" " s" '<=' 4
target "measuring 16 pCPUs against 4, for each pCPU" "${took[16]} / ${took[4]} / 4" " times" '<=' 1.25
poke "$THROTTLED"
target "measuring 16 throttled pCPUs" "$(microseconds) / 1e6" " s" '<=' 4
says_like "the timed check found all 16 pCPUs slow" 'cat /tmp/said' 'CRITICAL: pCPUs 0-15 are slow'

for xen in 4.17 patched; do
	start xen=$xen smp=64 vcpus=2 mitigations=on
	for option in --quick --prometheus; do
		target "Xen $xen: $option for 64 pCPUs, as a user" "$(WHO=nobody microseconds $option) / 1e3" " ms" '<=' 50
		says_like "Xen $xen: the timed $option saw all 64 pCPUs" 'grep "All 64" /tmp/said' 'All 64 online pCPUs'
	done
done

start cpufreq=yes smp=64 vcpus=2 mitigations=on with="xl xenpm"
must start_cpufreq
target "--quick for 64 pCPUs, as root, with Xen's averages" "$(microseconds --quick) / 1e3" " ms" '<=' 300
says_like "the timed --quick asked Xen's cpufreq" 'cat /tmp/said' 'All 64 online pCPUs.*not busy'

done_testing
