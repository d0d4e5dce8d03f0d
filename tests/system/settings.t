#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A switch that lets the driver write or pin is on only by default or by a plain yes, and the check names each slip.
. "${0%/*}/../rig/rig.sh"

# loads OPTIONS SETTINGS: repair, ignore_tpc, enforce, pin and watch, with that line in modprobe.d
loads() {
	says "\"$1\" gives $2" "rmmod xen-msrshim 2>/dev/null; printf '%b\n' 'options xen-msrshim $1' >/etc/modprobe.d/mine.conf
		forget_log; modprobe xen-msrshim && cd \$PARAM && get repair ignore_tpc enforce pin watch" "$2"
}
# named NAME REGEX
named() { says_like "$1" 'xen-msrshim-check --quick' "$2"; }

boot smp=1 linux=6.12
expect_message 'xen-msrshim: .*ftrace' 'xen_msrshim: unknown parameter'
# Loads are quicker without ftrace.
must 'mkdir /etc/modprobe.d; echo 0 >/proc/sys/kernel/ftrace_enabled'
set_tpc 1

loads 'repair=N # repair only by hand' "N N N Y 60"
named "the check quotes a comment at a line's end, beside what is in force" \
	'# repair only by hand.*line 1 of /etc/modprobe.d/mine.conf.*The settings in force are .* repair=N'
loads 'pin=N # never pin dom0' "Y N N N 60"
loads 'watch=30 # ignore_tpc=Y' "Y N N Y 30"
says_like "the log says what a comment has kept from counting" driver_log '"ignore_tpc" after a # is ignored'
loads 'watch=30 # do not enforce here' "Y N N Y 30"
loads 'watch=30 #do not enforce here' "Y N N Y 30"
loads 'watch=0 repair=N # watch=5 repair=Y epb=4 rules=junk audit=what epb rules' "N N N Y 0"
loads 'watch=30 # why\noptions xen-msrshim repair=N watch=20' "N N N Y 20"
loads 'pin = N' "Y N N N 60"
says_like "the log says that a switch with no value is N" driver_log '^pin is taken as pin=N'
loads 'ignore_tpc = Y enforce repair=' "N N N Y 60"
named "the check names a value that stands apart" 'ignore_tpc = Y.*line 1 of /etc/modprobe.d/mine.conf'
loads 'ignore_tpc=typo repair=N,enforce=Y' "N N N Y 60"
named "the check names a value that is no plain yes or no" 'ignore_tpc=typo.*line 1 of'
loads 'enforced=Y' "Y N N Y 60"
named "the check names a setting that the module does not have" 'enforced=Y.*line 1 of'
is "no slip has written against ACPI's limit, or set an energy bias" "$(writes)" ""

set_tpc 0
loads 'watch=30 # watch and repair more often' "Y N N Y 30"
is "a load with a comment repairs" "$(writes)" "0:0x19a=0x0"
loads 'enforce=On ignore-tpc=yes watch=5\r' "Y Y Y Y 5"
said=$(dom0 xen-msrshim-check --quick)
is "the check has nothing to say of clean settings" "$(grep -oE '^OK|may reject or misread|are not saved' <<<"$said")" OK
must 'echo N >$PARAM/audit; echo +smi_count=stub:7 >$PARAM/rules; echo balance_power >$SHIM/energy_perf_bias'
named "the check notes settings made through sysfs, with the line that keeps them" \
	'These settings are not saved.*"options xen-msrshim audit=N epb=8 rules=0x34=stub:7"'

done_testing
