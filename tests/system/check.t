#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# xen-msrshim-check on stock Xen, where it has only speeds to go by. Its next steps are typed as printed.
. "${0%/*}/../rig/rig.sh"

# run COMMAND: leave its output and status in $said
run() { said=$(dom0 "$*; echo exit \$?"); }
check() { run xen-msrshim-check "$@"; }
take_next_step() { run "$(sed -En 's/^Next: (.* )?[Rr]un //p' <<<"$said")"; }
online() { dom0 'xl info nr_cpus'; }

boot icount=yes smp=4,cores=2,threads=2 xen_args=smt=0 with=xl guests=6.1
expect_message 'rules unchanged: "0x606=stab:0"' "invalid for parameter .rules"
must 'mkdir /etc/modprobe.d; echo "options xen-msrshim rules=0x606=stab:0" >/etc/modprobe.d/mine.conf; ! modprobe xen-msrshim'
check
like "a typo that stopped the load is quoted, with its place" "$said" \
	'^UNKNOWN: xen-msrshim is not loaded.*line 1 of /etc/modprobe.d/mine.conf.*stab.*Next: Correct .*exit 3$'
must 'echo "options xen-msrshim watch=0" >/etc/modprobe.d/mine.conf'
slow_down
take_next_step
is "the step after a refused load loads the module" "$said" "exit 0"

check --quick
like "throttled parked threads are named, and the sample shows what they cost" "$said" \
	'^CRITICAL: pCPUs 1, 3 are parked, and probably still throttled.*gaps that take 50%.*exit 2$'
writes >/dev/null
advice=$said
must "xl create -qpe /dev/null 'name=\"web\"' 'kernel=\"/guests/6.1/vmlinux\"' memory=128"
take_next_step
like "--parked is refused while a guest exists, with nothing woken or written" "$said $(online) $(writes)" '\(web\).*exit 3 2 $'
must 'xl destroy web'
said=$advice
take_next_step
like "the step for parked threads reports their repair" "$said" \
	'^OK: Repaired: pCPUs 0-3 are 2.0 times as fast.*parked again.*a reboot undoes their repair.*exit 0$'
is "--parked repairs the parked threads, and parks them again" "$(registers 0x19a), $(online)" "0x0 0x0 0x0 0x0, 2"
says_like "after --parked Xen again refuses to wake a second thread" 'xen-hptool cpu-online 1' 'not permitted'
check --quick
like "the warning about parked threads ends with their repair" "$said" 'OK: .*exit 0$'

must 'rmmod xen-msrshim; xen-hptool smt-enable; modprobe xen-msrshim repair=N'
writes >/dev/null
affinity=$(dom0 affinity)
check --progress
like "a healthy host raises no alarm, and is told how to be sure" "$said" 'Measuring pCPU 3.*OK: .*To find out, run.*exit 0$'
poke 2:0x19a=0x10
is "the JSON names both threads of the one slow core" "$(dom0 xen-msrshim-check --json | perl -MJSON::PP -0e '$j = decode_json(<>);
	print "$j->{exit} ", join(",", map { $_->{slow} ? "slow" : "fast" } @{$j->{pcpus}})')" "2 fast,fast,slow,slow"
must 'xen-msrshim-check --repair --progress 2>/tmp/progress & await test -s /tmp/progress; kill $!; wait; sleep 3'
is "looking writes nothing, and neither does a --repair that is killed while it measures" "$(writes)" ""

poke 0:0x19a=0x14
check --quick
take_next_step
like "the step for an unrepaired host repairs it, and gives the range of the gains" "$said" \
	'OK: Repaired: pCPUs 0-3 are (1\.9.|2\.[01]) to (3\.[6-9]|4\.[0-4]) times as fast.*exit 0$'
is "the repair that the check reports is real" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
says "the check leaves no vCPU pinned" affinity "$affinity"

must 'echo nobody:x:1:1::/:/bin/sh >/etc/passwd; chmod 755 /'
run 'su nobody -c /usr/bin/xen-msrshim-check'
like "a user who would measure is sent to --quick" "$said" '^UNKNOWN: Only root.*--quick.Sample: .*exit 3$'
run 'su nobody -c "/usr/bin/xen-msrshim-check --quick"'
like "a user learns from --quick what the module has cured, and what only root could see" "$said" \
	'OK: pCPUs 0, 2 were throttled.*Could not see: the speed of pCPUs 0-3 .root is needed.*exit 0$'
says "a user can write none of the module's files, nor read the costly ones" 'su nobody -c "
	for f in \$(find $SHIM $PARAM -type f); do [ ! -w \$f ] || echo \$f; done
	for f in $SHIM/pcpu0/speed $DEBUG/summary $DEBUG/faults; do [ ! -r \$f ] || echo \$f; done; cat $SHIM/status"' unverified

poke 1:0x19a=0x10
set_tpc 0x2
must 'echo 1 >$SHIM/repair; xl cpupool-cpu-remove Pool-0 2-3'
check
like "pCPUs outside the cpupool of dom0 are said to be" "$said" 'pCPUs 2-3 could not be measured: .*another cpupool'
take_next_step
is "the step for a held pCPU repairs it while the module stays loaded" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
set_tpc 0

run 'xen-msrshim-check --progress 2>/tmp/unloading & await test -s /tmp/unloading; rmmod xen-msrshim; wait $!'
like "a module that is unloaded during a measurement is named as the cause" "$said" '^UNKNOWN: xen-msrshim was unloaded.*exit 3$'
must 'xl cpupool-cpu-add Pool-0 2-3; modprobe xen-msrshim pin=N'
check
like "pin=N is named as the reason why nothing is measured" "$said" 'UNKNOWN: No pCPU could be measured: .*pin=N.*exit 3$'

done_testing
