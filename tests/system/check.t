#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# xen-msrshim-check on stock Xen, where it has only the speed to go by.
. "${0%/*}/../rig/rig.sh"

check() { dom0 "xen-msrshim-check $*; echo exit \$?"; }

boot icount=yes with=xl power_on=
like "without the module it says so" "$(check)" '^UNKNOWN: xen-msrshim is not loaded.*exit 3$'
like "a bad option is no verdict" "$(check --fix)" 'unknown option --fix.*exit 3$'
like "it has help" "$(check --help)" '^usage:.*--repair.*exit 0$'
must modprobe xen-msrshim repair=N
affinity=$(dom0 affinity)
slow_down
like "a healthy host raises no alarm" "$(check --progress)" 'Measuring pCPU 3.*OK: All 4 online pCPUs run at full speed.*exit 0$'

poke 2:0x19a=0x10
like "one slow pCPU is named" "$(check)" 'CRITICAL: pCPU 2 is slow.*Next: Run xen-msrshim-check --repair.*exit 2$'
is "also in JSON" "$(dom0 xen-msrshim-check --json | perl -MJSON::PP -0e '$j = decode_json(<>);
	print "$j->{exit} ", join(",", map { $_->{slow} ? "slow" : "fast" } @{$j->{pcpus}})')" "2 fast,fast,slow,fast"
is "looking changes nothing" "$(writes)" ""

poke "$THROTTLED"
like "with all 4 slow, --repair shows the gain" "$(check --repair)" \
	'OK: Repaired: pCPUs 0, 1, 2, 3 are ([2-9]|[1-9][0-9])\.[0-9] times as fast.*exit 0$'
is "which is real" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
says "no vCPU is left pinned" affinity "$affinity"

must 'mkdir -p /lib/modules/9.1.0/kernel; : >/lib/modules/9.1.0/modules.dep'
like "a newer kernel without the module is a warning" "$(check)" 'WARNING: .* missing from .* kernel, 9.1.0.*exit 1$'

must 'echo nobody:x:1:1::/:/bin/sh >/etc/passwd; chmod 755 /'
like "a user is told to be root" "$(dom0 'su nobody -c /usr/bin/xen-msrshim-check')" 'Only root'
says "and can write no file, nor read the costly ones" 'su nobody -c "
	for f in \$(find $SHIM $PARAM -type f); do [ ! -w \$f ] || echo \$f; done
	for f in $SHIM/pcpu0/speed $DEBUG/summary $DEBUG/faults; do [ ! -r \$f ] || echo \$f; done; cat $SHIM/status"' unverified

done_testing
