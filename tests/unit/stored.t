#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check names each stored setting that does not mean what it says, with the corrected line.
. "${0%/*}/check.sh"

notes() { check --quick | grep -E '^(Note: The setting|exit)'; }

# corrects LINES WHY CORRECTED: and the corrected line, once stored, gets no note
corrects() {
	host_file /etc/modprobe.d/my.conf "$1"
	like "${1@Q} is named" "$(notes)" "^Note: The setting \".*\" \(line . of /etc/modprobe.d/my.conf\) [^.]*$2.*Write: "
	is "${1@Q} is corrected" "$(notes | sed 's/.*Write: //')" "options xen-msrshim $3"$'\nexit 0'
	host_file /etc/modprobe.d/my.conf "options xen-msrshim $3"
	is "${1@Q} gets no note once it is corrected" "$(notes)" "exit 0"
}

host ok
o='options xen-msrshim'
corrects "$o watch=5 enforce" 'means N' 'watch=5 enforce=Y'
corrects "$o enforce = Y pin =no repair= off ignore-tpc N" 'stands apart' 'enforce=Y pin=N repair=N ignore-tpc=N'
corrects "$o watch = 5 epb= power" 'stands apart' 'watch=5 epb=power'
corrects "$o repair=N # repair only by hand" 'no comment' 'repair=N'
corrects $'\r\n\toptions  xen_msrshim \\\r\n watch=30 #do not enforce\r' 'no comment' 'watch=30'
corrects "$o ignore_tpc=typo" 'no plain yes' 'ignore_tpc=N'
corrects "$o repair=" 'no plain yes' 'repair=N'
corrects "$o repair=N,enforce=Y" 'no plain yes' 'repair=N enforce=Y'
corrects "$o wacth=5 pin=N" 'none of those' 'pin=N'
corrects "$o Enforce=Y pin=N" 'none of those' 'pin=N'
corrects "$o rules=0x606=fail"$'\n'"$o rules=\"0x34=fail, 0x35=fail\"" 'replaces the rules' 'rules="+0x34=fail, 0x35=fail"'
for name in xen-msr-shim xen_mrsshim xen-msrshin msrshim Xen-MSRshim xen-msrshim.ko; do
	corrects "options $name pin=N" "not the module's name" 'pin=N'
done

host_file /etc/modprobe.d/my.conf "# $o enforce
options xen-netback enforce
$o audit repair=\"Yes\" \"pin=n\" epb= rules=\"0x34 = stub:1\" rules=+0x35=fail dyndbg"
host_file /lib/modprobe.d/my.conf "$o enforce"
host_file /dev/kmsg "4,1,1,-;xen_msrshim: unknown parameter 'old' ignored"
is "clean lines, a file that another hides, and an earlier load get no note" "$(notes)" "exit 0"

host ok
host_file /proc/cmdline 'ro xen_msrshim.enforce quiet xen-msrshim.pin = N xen_msrshim.repair=N xen_msrshm.watch=5 a.b'
is "words of the kernel's command line are corrected in its own form" "$(notes | sed 's/.*(\(.*\)).*Write:/\1:/')" \
	"$(printf "the kernel's command line: xen_msrshim.%s\n" enforce=Y pin=N watch=5)"$'\nexit 0'
host ok
host_file /etc/modprobe.d/xen-msrshim "$o pin=N"
like "a file that modprobe does not read is named" "$(notes)" 'does not end in .conf. Rename.*exit 0$'

done_testing
