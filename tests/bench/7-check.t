#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How long xen-msrshim-check takes, by the emulated machine's own clock.
. "${0%/*}/bench.sh"

# microseconds OPTION...: from before its start to after its end, by the kernel's trace. $WHO runs it.
microseconds() {
	dom0 "cd \$TRACING; echo nobody:x:1:1::/:/bin/sh >/etc/passwd; chmod 755 /; echo root:x:0:0::/:/bin/sh >>/etc/passwd
		echo >trace; echo from >trace_marker; su ${WHO:-root} -c 'PATH=\$0 ${SETTING:-} exec xen-msrshim-check $*' \$PATH >/tmp/said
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
says_like "the timed check found all 16 pCPUs slow" 'head -n 1 /tmp/said; grep -c " slow$" /tmp/said' '^CRITICAL: .*clock modulation.*.16$'

# The limits of the quick checks include 50 ms for the sample of a healthy host.
for xen in 4.17 patched; do
	start xen=$xen smp=64 vcpus=2 mitigations=on
	for option in --quick --prometheus; do
		target "Xen $xen: $option for 64 pCPUs, as a user" "$(WHO=nobody microseconds $option) / 1e3" " ms" '<=' 100
		says_like "Xen $xen: the timed $option saw all 64 pCPUs" 'grep "All 64" /tmp/said' 'All 64 online pCPUs'
	done
done

start cpufreq=yes smp=64 vcpus=2 mitigations=on with="xl xenpm"
must start_cpufreq
target "--quick for 64 pCPUs, as root, with Xen's averages" "$(microseconds --quick) / 1e3" " ms" '<=' 350
says_like "the timed --quick asked Xen's cpufreq" 'cat /tmp/said' 'All 64 online pCPUs.*not busy'

# The sample alone: a user's check without the module, against the same with no sample to take.
sample_ms() {
	local whole without

	whole=$(WHO=nobody microseconds --quick)
	must 'cp /tmp/said /tmp/sampled'
	without=$(WHO=nobody SETTING=XEN_MSRSHIM_ROOT=/ microseconds --quick)
	calc %.1f "($whole - $without) / 1e3"
}

start cpufreq=yes smp=16 mitigations=on with=xenpm
must 'rmmod xen-msrshim; start_cpufreq'

# The sample waits until ondemand raises the clock, and gives the time that is left to further vCPUs.
# That wait depends on where in its period the governor is, so take the median of five runs.
usual=$(for _ in {1..5}; do
	must sleep 1
	sample_ms
	echo
done | sort -n | sed -n 3p)
target "the sample of an idle, healthy host under ondemand" "$usual" " ms" '<=' 50
says_like "the timed sample waited for ondemand" 'grep ^Sample /tmp/sampled' '^Sample: [12][0-9]{3} MHz .*no regular gaps'

must xenpm set-scaling-governor performance
target "the sample of an idle, healthy host under performance" "$(sample_ms)" " ms" '<=' 50
says_like "the timed sample was of eight vCPUs" 'grep ^Sample /tmp/sampled' 'on 8 of .*no regular gaps'
must xenpm set-scaling-governor ondemand

set_cap all:400
target "the sample of a host whose clock stays low" "$(sample_ms)" " ms" '<=' 300
set_cap all:2700
poke "$THROTTLED"
target "the sample of a throttled host" "$(sample_ms)" " ms" '<=' 300
says_like "the timed sample found the throttling" 'cat /tmp/sampled' '^CRITICAL: .*clock modulation'

done_testing
