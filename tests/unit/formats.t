#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the check prints, read by real parsers: jq, promtool and the Monitoring Plugins' Perl library.
. "${0%/*}/check.sh"

need libmonitoring-plugin-perl

lint_metrics() { "$CHECK" --prometheus "$@" | promtool check metrics 2>&1 && echo valid; }
# metrics REGEX [OPTION...]
metrics() { "$CHECK" --prometheus "${@:2}" | sed -n 's/^xen_msrshim_//p' | grep -E "$1" || true; }
performance() {
	{ "$CHECK" --plugin "$@" || true; } | perl -MMonitoring::Plugin::Performance -e '($_) = <STDIN> =~ /\|(.*)/;
		print join " ", map { $_->label . "=" . $_->value . $_->uom } Monitoring::Plugin::Performance->parse_perfstring($_)'
}

host "repaired speed=2700 temperature=41000 thermal_status=0x883b0408 throttled_count=2 speedup=395 parked=0 energy_perf_bias=6 limited_count=3" \
	"throttled speed=525 throttled_count=1 parked=0" "offline parked=1 throttled_count=0"
echo 1 >"$SHIM/hypercall"
echo 7 | tee "$SHIM"/{repairs,refused_count,spared_count} >/dev/null
echo degraded >"$SHIM/status"
echo 4 >"$SHIM/energy_perf_bias"
is "the JSON has the host's values" "$(json '[.result, .exit, .status, .hypercall, .repairs, .energy_perf_bias, .nominal_mhz]')" \
	'["CRITICAL",2,"degraded",1,7,4,2100]'
is "the JSON has a pCPU's values" "$(json '.pcpus[0]')" \
	'{"pcpu":0,"state":"repaired","mhz":2700,"mhz_before":null,"slow":false,"celsius":41,"reason":"power limit","throttled_count":2,"speedup":395,"parked":false,"energy_perf_bias":6,"route":"hypercall","speed_error":null,"limited_count":3}'
is "the JSON has the step's parts, and null for those that it lacks" "$(json '.step | map_values(. and test(" xen-msrshim-check --repair$"))')" \
	'{"now":true,"lasting":false,"otherwise":false,"caution":false}'
is "the JSON has the check's version" "xen-msrshim-check $(json .version)" "$("$CHECK" --version)"
before=$EPOCHSECONDS time=$(json .time)
holds "the JSON has the time of the run" "$before - 1 <= $time && $time <= $EPOCHSECONDS"
host_file /sys/module/xen_msrshim/parameters/enforce N
host_file /sys/module/xen_msrshim/parameters/rules "0x606=fail\"\\"
is "the JSON has the causes and the settings" "$(json '[.causes, .settings]')" \
	'[[{"cause":"modulation","pcpus":[1]},{"cause":"parked","pcpus":[2]}],{"enforce":"N","rules":"0x606=fail\"\\"}]'
is "the metrics have the causes and the settings" "$(metrics '(cause|enforce).* [^0]')" \
	'setting_info{name="enforce",value="N"} 1
cause_found{cause="modulation"} 1
cause_found{cause="parked"} 1
cause_pcpus{cause="modulation"} 1
cause_pcpus{cause="parked"} 1
pcpu_cause{pcpu="1",cause="modulation"} 1
pcpu_cause{pcpu="2",cause="parked"} 1'
is "the manual's table has every cause" "$(metrics ^cause_pcpus | cut -d'"' -f2 | sort)" \
	"$(sed -n '/^Cause  /,/^\.\. /s/^``\([a-z-]*\)``.*/\1/p' "$TOP/Documentation/slow-host.rst" | sort -u)"
is "the JSON of --quick has no speeds" "$(json '[.pcpus[] | .mhz, .slow] | unique' --quick)" '[null]'

is "promtool takes the metrics" "$(lint_metrics --measure)" valid
is "the metrics have a pCPU's values, in base units" "$(metrics 'pcpu="0".* [^0]' --measure)" \
	'pcpu_state{pcpu="0",state="repaired"} 1
pcpu_route_info{pcpu="0",route="hypercall"} 1
pcpu_throttled_total{pcpu="0"} 2
pcpu_limited_total{pcpu="0"} 3
pcpu_speedup_ratio{pcpu="0"} 3.95
pcpu_energy_perf_bias{pcpu="0"} 6
pcpu_temperature_celsius{pcpu="0"} 41
pcpu_speed_hertz{pcpu="0"} 2700000000
pcpu_thermal_flag{pcpu="0",flag="power"} 1
pcpu_thermal_flag_logged{pcpu="0",flag="prochot"} 1'
is "what is not known has no sample" "$(metrics '(speedup|thermal|bias|celsius).*pcpu="1"')" ""
like "--prometheus succeeds on a critical host, and the verdict is a metric" "$(check --prometheus)" \
	$'\nxen_msrshim_check_result 2\n.*exit 0$'
is "every metric, JSON key and label of performance data of release 2 is there" \
	"$({ metrics . --measure | grep -o '^[a-z_]*'; json 'keys[], (.pcpus[0] | keys[])'; performance --measure | grep -oP '\w+(?==)'; } |
		grep -vxFf - <(grep -v '^#' "$TOP/tests/releases/2/names" | xargs -n 1) || true)" ""
# A made-up host has no sample, and dom0 no steal time. The report of a real guest has both.
every_metric() { "$CHECK" --prometheus && "$CHECK" --prometheus --replay "$TOP/tests/reports/guest-throttled.txt"; }
is "the manual lists every metric" "$(every_metric | sed -n 's/^# TYPE xen_msrshim_\([^ ]*\).*/\1/p' | sort -u)" \
	"$(sed -n '/^Metric  /,/^$/s/^``\([a-z_]*\)``.*/\1/p' "$TOP/Documentation/monitoring.rst" | sort)"

like "the plugin's first line is the verdict, and its status the verdict's" "$(check --plugin)" \
	$'^CRITICAL: pCPU 1 is throttled by clock modulation. \\| [^\n|]*\nNext: [^|]*exit 2$'
is "the Monitoring Plugins' library reads the performance data" "$(performance --measure)" \
	"online=2 throttled=1 held=0 unreachable=0 unknown=0 throttled_count=3c repairs=7c slow=1 min_mhz=525 max_celsius=41"

mkdir "$WORK/textfile"
echo old >"$WORK/textfile/x.prom"
exec 3<"$WORK/textfile/x.prom"
is "--output prints nothing" "$(umask 077 && check --prometheus --output "$WORK/textfile/x.prom")" "exit 0"
is "--output writes what would have been printed" "$(cat "$WORK/textfile/x.prom")" "$("$CHECK" --prometheus)"
is "--output never writes into the file that a reader has open" "$(cat <&3)" old
is "--output leaves one file, which everybody can read" "$(find "$WORK/textfile" -type f -printf '%P %m')" "x.prom 644"
like "an --output that fails half-way is an error, and leaves the old file alone" \
	"$(cd "$WORK/textfile" && echo old >x.prom && (trap '' XFSZ && ulimit -f 1 && check --prometheus --output x.prom) && cat ./*)" \
	'File too large.exit 3.old$'

# The manual's rules, on the check's own metrics: a healthy host, then the one above, then no new file.
sed -n '/^  groups:/,/^[^ ]/s/^  //p' "$TOP/Documentation/monitoring.rst" >"$WORK/rules.yml"
cat >"$WORK/test.yml" <<EOF
rule_files: [rules.yml]
tests:
- interval: 1m
  input_series:
  - series: 'xen_msrshim_check_result{instance="h"}'
    values: '0+0x19 $(metrics ^check_result | cut -d' ' -f2)+0x40'
  - series: 'node_textfile_mtime_seconds{instance="h",file="/var/lib/prometheus/node-exporter/xen-msrshim.prom"}'
    values: '0+60x30 1800+0x30'
  promql_expr_test:
  - { eval_time: 19m, expr: 'count(ALERTS)', exp_samples: [] }
  - eval_time: 30m
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
    exp_samples: [{ labels: '{alertname="XenCpuThrottled"}', value: 1 }]
  - eval_time: 55m
    expr: 'count(ALERTS{alertstate="firing",alertname="XenCpuCheckStale"})'
    exp_samples: [{ labels: '{}', value: 1 }]
EOF
# fires ALERT METRIC VALUES: that alert alone, within the second hour
fires() {
	local series=$2

	# A bare name stands for the first such series that the check prints. domains.t has domain_cause.
	[[ $series = *'{'* ]] || series=$(metrics "^$2[ {]" | sed 's/ .*//;q')
	cat >>"$WORK/test.yml" <<EOF
- interval: 1m
  input_series: [{ series: 'xen_msrshim_$series', values: '$3' }]
  promql_expr_test:
  - { eval_time: 59m, expr: 'count(ALERTS)', exp_samples: [] }
  - eval_time: 90m
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
    exp_samples: [{ labels: '{alertname="$1"}', value: 1 }]
EOF
}
fires XenCpuThrottlingFlaps check_result '0+0x60 2 2 0 0 0 2 0 0 2 2 0+0x30'
fires XenCpuThrottledAgain pcpu_throttled_total '1+0x70 2+0x30'
fires XenCpuLimitBegan pcpu_limited_total '0+0x70 1+0x30'
fires XenCpuHypercallLost hypercall_version '1+0x60 0+0x40'
fires XenDomainWaits 'domain_cause{domain="1",cause="cpu-contention"}' '_x60 1+0x40'
like "each of the manual's alerts fires for its case, and not before" \
	"$(promtool test rules "$WORK/test.yml" 2>&1 || true)" 'SUCCESS'

host "cleared speed=2100" unreachable
is "what the module does not show is null in the JSON" \
	"$(json '[.hypercall, .repairs, (.pcpus[0] | .throttled_count, .speedup, .parked)] | unique')" '[null]'
is "promtool takes the metrics without those" "$(lint_metrics)" valid
is "on stock Xen the route is a pin, or none" "$(json '[.pcpus[].route]')" '["pin","none"]'

rm -r "$SHIM"
host_file /dev/kmsg $'3,1,1,-;xen-msrshim: a"b\\c\\n|d=1\t\033[2J\xff\r} 1%s; nothing was repaired'
safe='a"b\c\n|d=1??[2J??} 1%s; nothing was repaired'
is "text from the log stays one string in the JSON" "$(json '.verdict | sub(".*an error: "; "")')" "$safe"
is "text from the log stays one label in the metrics" "$(lint_metrics; metrics . | wc -l)" $'valid\n2'
is "text from the log starts no performance data, and moves no cursor" \
	"$(check --plugin | sed -n 's/.*an error: //p')" "${safe/|/?}"
is "the JSON has every key where the check cannot tell" "$(json 'keys_unsorted | join(" ")')" \
	"result exit verdict next step notes version time status hypercall repairs energy_perf_bias nominal_mhz causes leads settings refused_count spared_count refused_per_second storms steal_percent sample pcpus"

pcpus=()
for nr in {0..255}; do
	case $nr in
	*[13579]) pcpus+=("offline parked=1") ;;
	64) pcpus+=("throttled speed=600 temperature=40000") ;;
	*) pcpus+=("ok speed=$((2900 + nr)) temperature=$((40 + nr % 20))000") ;;
	esac
done
host "${pcpus[@]}"
is "256 pCPUs are grouped, and the odd one stands alone" "$(check | sed '1,/^$/d; /^Speeds/,$d')" "\
pCPUs                 STATE                MHz      TEMP  REMARK
0, 2, ..., 62, 66,    ok             2900-3154   40-58 C
68, ..., 254
1, 3, ..., 255        offline                -         -  parked
64                    throttled            600      40 C  slow: modulation"
is "--verbose gives each of 256 pCPUs a row, in order" "$(check --verbose | awk '$1 ~ /^[0-9]+$/ { print $1 }')" "$(seq 0 255)"
holds "the live view of 256 pCPUs fits a terminal" "$(check --interval 0.1 --count 1 | wc -l) < 24"
host_file /sys/kernel/debug/xen-msrshim/storms "0x606 read direct 50 $(printf 'a long name %.0s' {1..10})"
for nr in {0..254..2}; do echo ok >"$SHIM/pcpu$nr/state" && echo 2900 >"$SHIM/pcpu$nr/speed"; done
like "an OK's first line has at most 120 characters before the performance data" "$(check --plugin)" '^OK: [^|]{20,116}\| online='
answers "$SHIM/refused_count" 0 10000000 20000000
like "a longer sentence is cut there, and comes whole after the next step" "$(check --plugin -t 30)" \
	$'^WARNING: [^|]{90,106} \\.\\.\\. \\| online=[^\n]*\nNext: .*(a long name ){9}'
rm "$SHIM/refused_count"
for nr in {1..11}; do
	echo throttled | tee "$SHIM"/pcpu{$((2 * nr * nr)),$((2 * nr * nr + 1))}/state >/dev/null
done
like "a long list of pCPUs gives way to their number, so that the cause stays on the first line" "$(check --plugin)" \
	'^CRITICAL: 22 pCPUs are throttled by clock modulation\. \| .*pCPUs 2-3, 8-9, '
is "the JSON has each of 256 pCPUs" "$(json '.pcpus | length')" 256
holds "the plugin's output for 256 pCPUs fits NRPE's 1024 bytes" "$(check --plugin | wc -c) < 1024"

done_testing
