#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check's notes on stored settings: a line that is not plain, and a setting that is not saved.
. "${0%/*}/check.sh"

o='options xen-msrshim'
notes() { json '.result, .notes[]' --quick; }

# odd LINES QUOTED
odd() {
	host_file /etc/modprobe.d/my.conf "$1"
	like "${1@Q} is quoted, beside what is in force" "$(notes)" \
		"^OK.[^\"]*\"${2:-$1}\" \\(line . of /etc/modprobe.d/my.conf\\)[^\"]* The settings in force are audit=Y enforce=N .* watch=5\\.[^\"]*\$"
}

host ok
loaded watch=5
for words in 'watch=5 enforce' 'enforce = Y' 'watch= 5' 'repair=N # repair only by hand' ignore_tpc=typo repair= \
	repair=N,enforce=Y wacth=5 Enforce=Y; do
	odd "$o $words"
done
odd $'\r\n\toptions xen_msrshim \\\r\nwatch=30 #do not enforce\r' 'options xen_msrshim watch=30 #do not enforce'
for name in msrshim Xen-MSRshim xen-msrshim.ko; do odd "options $name pin=N"; done

host_file /etc/modprobe.d/my.conf "# $o enforce
options xen-netback enforce
$o repair=\"Yes\" \"pin=y\" ignore-tpc=off epb= rules=\"0x34 = stub:1\" rules=+0x35=fail watch=5"
host_file /lib/modprobe.d/my.conf "$o enforce"
is "plain lines, and a file that another hides, get no note" "$(notes)" OK

host ok
host_file /proc/cmdline 'ro xen_msrshim.enforce quiet xen-msrshim.pin = N xen_msrshim.repair=N a.b'
is "odd words of the kernel's command line are quoted too" "$(notes | grep -o '".*line)')" \
	"$(printf "\"%s\" (the kernel's command line)\n" xen_msrshim.enforce xen-msrshim.pin)"

for release in 1 2 3 4; do
	host ok
	install -D "$TOP/tests/releases/$release/modprobe.conf" "$XEN_MSRSHIM_ROOT/etc/modprobe.d/my.conf"
	"$TOP/scripts/migrate-settings" "$XEN_MSRSHIM_ROOT" >/dev/null 2>&1
	is "what release $release stored gets no note after the upgrade" "$(notes)" OK
done

# unsaved WORDS STORED NAME=VALUE...: $BIAS is what root has asked for since the load
unsaved() {
	host ok
	loaded "${@:3}"
	host_file /etc/modprobe.d/my.conf "$o $2"
	[ -z "${BIAS:-}" ] || echo "$BIAS" >"$SHIM/energy_perf_bias"
	is "with '$2' stored and '${*:3}${BIAS:+ bias $BIAS}' in force, '$1' is not saved" \
		"$(notes | sed 's/^These settings are not saved.*"options xen-msrshim \(.*\)".*/\1/' | xargs)" "OK${1:+ $1}"
	is "a report of that host has the same notes" "$("$CHECK" --quick --report | json '.result, .notes[]' --replay -)" "$(notes)"
}
unsaved '' 'ignore-tpc=yes watch=0x10 "audit=n"' ignore_tpc=Y watch=16 audit=N
unsaved 'repair=Y watch=5' 'repair=N' watch=5
unsaved '' 'rules="rapl_power_unit = FAIL, 0x034=stub:7" rules=+0x35=pass' rules=0x34=stub:0x7,0x35=pass,0x606=fail
unsaved '' 'rules=+smi-count=stub:1,MSR-IA32-Therm_Status=fail' rules=0x34=stub:0x1,0x19c=fail
unsaved rules=0x34=fail,0x35=fail 'rules=0x34=fail' rules=0x34=fail,0x35=fail
BIAS=4 unsaved '' epb=Balance_Performance epb=4
BIAS=15 unsaved epb=15 epb=normal epb=6
BIAS=15 unsaved '' epb=15 epb=6
BIAS=0 unsaved epb=0 ''
unsaved '' '' 'audit=N (built without it)'
unsaved '' '' 'rules=0x34=fail, and type this'

host ok
loaded enforce=Y watch=5
host_file "/lib/modules/$(uname -r)/modules.builtin" kernel/drivers/xen/msrshim/xen-msrshim.ko
like "a driver that is built in keeps its settings on the kernel's command line" "$(notes)" \
	'add xen_msrshim.enforce=Y xen_msrshim.watch=5 to the kernel'

done_testing
