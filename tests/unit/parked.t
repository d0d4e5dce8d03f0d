#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# --repair --parked when it is refused, fails or is interrupted, with stand-ins for Xen's tools.
# tests/system/check.t has the real ones.
. "${0%/*}/check.sh"

export SHIM
install -D /dev/stdin "$WORK/bin/xl" <<'END'
#!/bin/sh
[ "$1" = list ] || exit
cat "$WORK/domains" || exit
[ ! -e "$WORK/domains.next" ] || mv "$WORK/domains.next" "$WORK/domains"
END
install -D /dev/stdin "$WORK/bin/xen-hptool" <<'END'
#!/bin/sh
echo "$*" >>"$WORK/calls"
echo $PPID >"$WORK/parker"
if [ -e "$WORK/fail-$1" ]; then
	cat "$WORK/fail-$1"
	[ -e "$WORK/keep-failing" ] || rm "$WORK/fail-$1"
	exit 1
fi
[ ! -p "$WORK/pause-$1" ] || read -r _ <"$WORK/pause-$1"
case $1 in
smt-enable | cpu-online) echo cleared ;;
*) echo offline ;;
esac | tee "$SHIM/pcpu${2:-1}/state" >"$SHIM/pcpu${2:-3}/state"
END

dom0='Name                                        ID   Mem VCPUs	State	Time(s)
Domain-0                                     0   512     2     r-----       9.1'
guest='web                                          1   256     1     --p---       0.0'

smt_off() {
	host "cleared speed=2100 parked=0" "offline parked=1" "cleared speed=2100 parked=0" "offline parked=1"
	rm -f "$WORK"/{fail-*,pause-*,keep-failing}
	: >"$WORK/calls"
	echo "$dom0" >"$WORK/domains"
	echo 'CPU 1 online failed (error 1: Operation not permitted)' >"$WORK/fail-cpu-online"
}
effects() { echo "calls: $(paste -sd, "$WORK/calls"); repair: $(cat "$SHIM/repair")"; }
run() { check --repair --parked && effects; }
cycle='calls: cpu-online 1,smt-enable,smt-disable'

smt_off
like "under smt=0 SMT is switched on for the repair, and off again" "$(run)" \
	"pCPUs 1, 3 were woken for the repair, and parked again.*exit 0.$cycle; repair: 1\$"
smt_off
rm "$WORK/fail-cpu-online"
like "threads that were taken offline one by one are put back one by one" "$(run)" \
	'exit 0.calls: cpu-online 1,cpu-online 3,cpu-offline 1,cpu-offline 3; repair: 1$'
smt_off
echo 0 | tee "$SHIM"/pcpu{1,3}/parked >/dev/null
like "offline pCPUs that are not parked are left alone" "$(run)" 'exit 0.calls: ; repair: 1$'

smt_off
echo "$guest" >>"$WORK/domains"
like "a paused guest stops everything, and is named" "$(run)" '^UNKNOWN: Nothing was changed.*\(web\).*exit 3.calls: ; repair: $'
smt_off
printf '%s\n' "$dom0" "$guest" >"$WORK/domains.next"
like "a guest that starts during the measurement stops everything" "$(run)" '\(web\).*exit 3.calls: ; repair: $'
smt_off
rm "$WORK/domains"
like "an xl that fails stops everything, with its error" "$(run)" 'xl list could not say.*No such file.*exit 3.calls: ; repair: $'
: >"$WORK/domains"
like "an xl that lists nothing stops everything" "$(run)" 'was not understood.*exit 3.calls: ; repair: $'
smt_off
echo 'web 1 256 1 (some new format)' >>"$WORK/domains"
like "a line of xl's that is not understood stops everything" "$(run)" 'was not understood.*exit 3.calls: ; repair: $'
for row in "${guest/--p---/---sw-}" "${guest/--p---/---s?-}" 'web 1 256 1 (some new format)'; do
	smt_off
	echo "$row" >>"$WORK/domains"
	like "with --report too, the line '${row//  /}' stops everything" \
		"$(check --repair --parked --report; effects)" 'UNKNOWN: Nothing was changed.*calls: ; repair: $'
done

smt_off
echo 'CPU 1 online failed (error 16: Device or resource busy)' >"$WORK/fail-cpu-online"
like "SMT is not touched when Xen is merely busy" "$(run)" 'could not wake.*resource busy.*exit 3.calls: cpu-online 1; repair: $'
smt_off
echo 'Unable to enable SMT' >"$WORK/fail-smt-enable"
like "SMT is switched off again when switching it on fails half-way" "$(run)" "Unable to enable SMT.*exit 3.$cycle; repair: \$"
smt_off
echo busy >"$WORK/fail-smt-disable"
like "parking is tried again when Xen refuses it" "$(run)" "exit 0.$cycle,smt-disable; repair: 1\$"
smt_off
echo busy >"$WORK/fail-smt-disable"
touch "$WORK/keep-failing"
like "threads that cannot be parked again are critical" "$(run)" 'CRITICAL: pCPUs 1, 3 could not be parked again.*smt-disable.*exit 2'

smt_off
echo busy >"$WORK/fail-smt-disable"
touch "$WORK/keep-failing"
like "a time-out does not hide that threads were left awake" "$(check --repair --parked --timeout 1)" \
	'CRITICAL: The woken pCPUs could not be parked again.*run xen-hptool smt-disable.*exit 2'

smt_off
mv "$WORK"/fail-cpu-{online,offline}
touch "$WORK/keep-failing"
like "threads that were woken one by one are not sent to smt-disable" "$(run)" \
	$'run xen-hptool cpu-offline 1; xen-hptool cpu-offline 3\n.*exit 2'

smt_off
mkdir "$XEN_MSRSHIM_ROOT/run"
echo 1 | tee "$SHIM"/pcpu{0,2}/throttled_count >/dev/null
like "--parked ends the warning about parked threads, even if they were healthy" \
	"$(check --quick; run; check --quick)" 'WARNING: pCPUs 1, 3 are parked.*exit 1.*exit 0.*exit 0$'

echo 2 | tee "$SHIM"/pcpu{0,2}/throttled_count >/dev/null
like "after a resume that warning is back" "$(check --quick)" 'WARNING: pCPUs 1, 3 are parked.*exit 1$'
echo 1 | tee "$SHIM"/pcpu{0,2}/throttled_count >/dev/null
mv "$SHIM" "$WORK/unloaded"
cp -r "$WORK/unloaded" "$SHIM"
like "after a reload of the module, which restarts the counts, that warning is back" "$(check --quick)" \
	'WARNING: pCPUs 1, 3 are parked.*exit 1$'

# As under sched-gran=core. The stand-in must not inherit blocked signals.
cp "$WORK/bin/xen-hptool" "$WORK/hptool"
sed -i '2i [ "$1" != smt-enable ] || exec tail -f -n 99 /proc/self/status >"$WORK/mask"' "$WORK/bin/xen-hptool"
smt_off
like "a xen-hptool that never ends is stopped after the time-out, and the state of SMT is told" \
	"$(check --repair --parked --timeout 1; effects; grep -m 1 SigBlk "$WORK/mask")" \
	'timed out.*SMT is as it was.*exit 3.calls: cpu-online 1; repair: .SigBlk:.0+$'
cp "$WORK/hptool" "$WORK/bin/xen-hptool"

# kill_parker: while it waits for smt-enable
kill_parker() {
	mkfifo "$WORK/pause-smt-enable"
	run >"$WORK/said" &
	{ kill -KILL "$(cat "$WORK/parker")" && echo go; } >"$WORK/pause-smt-enable"
	wait $!
}
smt_off
kill_parker
like "if the process that wakes the threads is killed, the check parks them, and says so" "$(cat "$WORK/said")" \
	"^UNKNOWN: No repair was made.*was killed.*Note: The threads are parked.*exit 3.$cycle; repair: \$"
smt_off
echo busy >"$WORK/fail-smt-disable"
touch "$WORK/keep-failing"
kill_parker
like "if SMT then stays on, the verdict says that" "$(cat "$WORK/said")" 'CRITICAL: .*could not be parked again.*smt-disable.*exit 2'

# As at a terminal, the check has a process group, all of which gets the signal.
for signal in INT TERM HUP KILL; do
	smt_off
	mkfifo "$WORK/pause-smt-enable"
	setsid env --default-signal "$CHECK" --repair --parked >/dev/null &
	{ kill -$signal -- -$! && echo go; } >"$WORK/pause-smt-enable"
	wait $! && status=0 || status=$?
	# Any other signal must make the check wait for the parking itself.
	[ $signal != KILL ] || { await grep -q smt-disable "$WORK/calls" && await grep -q offline "$SHIM/pcpu3/state"; }
	is "SIG$signal while the threads wake ends the check, with no repair and with them parked" \
		"$(kill -l "$status") $(effects) $(cat "$SHIM/pcpu3/state")" "$signal $cycle; repair:  offline"
done 2> >(grep -vE 'Hangup|Killed|Terminated|stopped; the threads are parked' >&2)

done_testing
