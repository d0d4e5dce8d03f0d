#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A slip in a stored setting never switches on an option that writes, and the check names it.
. "${0%/*}/../rig/rig.sh"

# loads NAME OPTIONS SWITCHES: repair, ignore_tpc, enforce and pin, with that line in modprobe.d
loads() {
	says "$1" "rmmod xen-msrshim 2>/dev/null; printf '%b\n' 'options xen-msrshim $2' >/etc/modprobe.d/mine.conf
		modprobe xen-msrshim && cd \$PARAM && get repair ignore_tpc enforce pin" "$3"
}
# named NAME REGEX
named() { says_like "$1" 'xen-msrshim-check --quick' "$2"; }

boot smp=1 linux=6.12
expect_message 'xen-msrshim: .*(ftrace|in doubt|stray)' 'xen_msrshim: unknown parameter'
# Loads are quicker without ftrace.
must 'mkdir /etc/modprobe.d; echo 0 >/proc/sys/kernel/ftrace_enabled'
set_tpc 1

loads "blanks around = give what was meant" 'ignore_tpc = N enforce = N pin = N' "Y N N N"
named "the check names a value that stands apart" 'ignore_tpc = N.*line 1 of /etc/modprobe.d/mine.conf'
loads "a blank before =, or in its place, gives what was meant" 'ignore_tpc =no enforce OFF repair = 0\r' "N N N Y"
loads "an unknown word after = leaves the switch off" 'ignore_tpc = nein enforce = typo' "Y N N Y"
loads "a word that only starts like true leaves ignore_tpc off" 'ignore_tpc=typo' "Y N N Y"
named "the check names a value in doubt" 'ignore_tpc=typo.*line 1 of'
loads "a setting after a comma switches nothing on" 'repair=N,enforce=Y' "N N N Y"
named "the check names what a comma has swallowed" 'repair=N,enforce=Y.*line 1 of'
loads "a prohibition after a comma is obeyed" 'ignore_tpc=Y,repair=N' "N Y N Y"
loads "a misspelt name switches nothing on" 'enforced=Y' "Y N N Y"
named "the check names a setting that the module does not have" 'enforced=Y.*line 1 of'
is "no slip has written against ACPI's limit" "$(writes)" ""

loads "a bare switch, a yes that stands apart and a lax word work as before" 'enforce ignore_tpc = Y repair=never' "N Y Y Y"
loads "clean settings load" 'enforce ignore-tpc=yes watch=5' "Y Y Y Y"
says "the check has nothing to say of clean settings" 'xen-msrshim-check --quick | grep -c setting' 0
must 'rmmod xen-msrshim; modprobe xen-msrshim wacth=5'
named "the check names a slip on modprobe's own command line" 'wacth'

done_testing
