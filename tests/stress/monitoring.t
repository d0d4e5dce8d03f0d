#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check through Debian's NRPE and node exporter, set up with the manual's and the unit's own lines.
. "${0%/*}/../rig/rig.sh"

nrpe() { dom0 '/usr/lib/nagios/plugins/check_nrpe -H 127.0.0.1 -t 120 -c check_xen_cpus; echo exit $?'; }
unit() { sed -n "s/^$1=//p" "$TOP/tools/systemd/xen-msrshim-prometheus.service"; }
# What the timer does, and then what Prometheus does.
scrape() { dom0 "$(unit Environment); $(unit ExecStart) && wget -qO- http://127.0.0.1:9100/metrics"; }

manual() { sed -n "s/^  \($1.*\)/\1/p" "$TOP/Documentation/monitoring.rst"; }

textfiles=/var/lib/prometheus/node-exporter
set_up_nrpe() {
	must "chmod 755 /; chmod u+s /usr/bin/sudo; ip link set lo up; hostname localhost
		ln -s ../bin/xen-msrshim-check /usr/lib/xen-4.17/bin/xenpm /usr/sbin/
		mkdir -p /etc/nagios/nrpe.d /etc/pam.d /run/nagios $textfiles
		printf '%s:x:%s::/:/bin/sh\n' root 0:0 nagios 101:101 prometheus 102:102 >/etc/passwd
		printf '%s\n' root:x:0: nagios:x:101: >/etc/group
		printf '%s required pam_permit.so\n' auth account session >/etc/pam.d/sudo
		echo 127.0.0.1 localhost >/etc/hosts
		echo '$(manual 'nagios ALL')' >/etc/sudoers
		echo '$(manual 'command\[')' >/etc/nagios/nrpe.d/xen-msrshim.cfg
		echo 'command[whoami]=/bin/busybox whoami' >/etc/nagios/nrpe_local.cfg
		chown nagios /run/nagios
		nrpe -c /etc/nagios/nrpe.cfg -d; await /usr/lib/nagios/plugins/check_nrpe -H 127.0.0.1"
}

# both_catch WHAT RESULT CODE CAUSE
both_catch() {
	like "NRPE catches $1" "$(nrpe)" "^$2: .*exit $3\$"
	says_like "the timer catches $1" "$(unit Environment); $(unit ExecStart) && cat \$METRICS_FILE" \
		"_check_result $3.*_cause_found\{cause=\"$4\"\} 1"
}

# busy_host XEN: cured at the load, with Xen's cpufreq, and no pCPU idle
busy_host() {
	boot xen="$1" icount=yes cpufreq=yes smp=1 with="nrpe sudo xenpm"
	set_up_nrpe
	slow_down
	must 'start_cpufreq; modprobe xen-msrshim watch=0; spin'
}

boot vcpus=1 xen=patched with="nrpe sudo sensors" power_on=1:0x19a=0x14
set_up_nrpe
must "su prometheus -c '/usr/bin/prometheus-node-exporter --web.listen-address=127.0.0.1:9100 \
		--web.disable-exporter-metrics --collector.disable-defaults --collector.textfile' >/dev/null 2>&1 &
	await wget -O /dev/null http://127.0.0.1:9100/metrics"
says "NRPE runs its plugins as the user nagios" '/usr/lib/nagios/plugins/check_nrpe -H 127.0.0.1 -t 120 -c whoami' nagios

like "NRPE says UNKNOWN while the module is not loaded" "$(nrpe)" '^UNKNOWN: xen-msrshim is not loaded.*exit 3$'
like "the node exporter says UNKNOWN while the module is not loaded" "$(scrape)" $'\nxen_msrshim_check_result 3'

must modprobe xen-msrshim watch=0 epb=balance-power
like "NRPE says that the module cured the host, with performance data" "$(nrpe)" \
	'^OK: pCPU 1 was throttled[^|]*\| ?online=4;.* throttled_count=1c;.*Could not see: the speed of pCPUs 0-3.*exit 0$'

poke 3:0x19c=0x88020004
both_catch "PROCHOT at 98 degrees" WARNING 1 overheating

writes >/dev/null
poke 2:0x19a=0x18 3:0x19c=0x88360004
like "NRPE says CRITICAL when firmware throttles a pCPU again" "$(nrpe)" \
	'^CRITICAL: pCPU 2 is throttled[^|]*\|.* throttled=1;.*Next: Run xen-msrshim-check --repair.*exit 2$'
metrics=$(scrape)
like "the node exporter reads the check's file without an error" "$metrics" $'\nnode_textfile_scrape_error 0'
like "the node exporter dates the file as the manual's alert expects" "$metrics" 'node_textfile_mtime_seconds\{file="[^"]*xen-msrshim.prom"\}'
for sample in 'check_result 2' 'pcpu_state{pcpu="2",state="throttled"} 1' 'pcpu_throttled_total{pcpu="1"} 1' \
	'pcpu_thermal_flag{flag="prochot",pcpu="3"} 1' 'pcpu_temperature_celsius{pcpu="3"} 46' \
	'pcpu_speedup_ratio{pcpu="1"} 4' 'pcpu_energy_perf_bias{pcpu="0"} 8' \
	'setting_info{name="epb",value="8"} 1' 'pcpu_limited_total{pcpu="0"} 0' 'pcpu_cause{cause="modulation",pcpu="2"} 1' \
	'requested_energy_perf_bias 8' 'pcpu_route_info{pcpu="0",route="hypercall"} 1'; do
	is "the node exporter serves $sample" "$(grep -F "xen_msrshim_${sample% *} " <<<"$metrics" | grep -v '^#')" "xen_msrshim_$sample"
done
is "promtool takes a real host's metrics" "$(dom0 "cat $textfiles/*" | promtool check metrics 2>&1 || echo failed)" ""
is "monitoring writes no register" "$(writes)" ""

busy_host 4.17
like "NRPE says OK for a busy host that was cured, and what it could not see" "$(nrpe)" \
	'^OK: No pCPU is slow.*Could not see: whether clock modulation came back.*exit 0$'
poke all:0x19a=0x14
both_catch "throttling that came back on stock Xen" CRITICAL 2 modulation

busy_host patched
poke all:0x1b1=0x88370c00
set_cap all:840
both_catch "a power limit at 40% of the speed" CRITICAL 2 power-limit

done_testing
