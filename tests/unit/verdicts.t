#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The whole check on made-up hosts: its options, what it reads and writes, and how it ends.
# judge.c has the verdict for each kind of CPU.
. "${0%/*}/check.sh"

# refused NAME REGEX OPTION...
refused() { like "$1" "$(check "${@:3}")$(cat "$SHIM/repair")" "^xen-msrshim-check: .*$2.*; try --help.exit 3\$"; }

host "ok speed=2100"
refused "an unknown option is named, and stops a repair" 'unknown option --fix' --repair --fix
for short in --r --re --rep; do
	refused "$short, which could be --report, does not repair" "unknown option $short" $short
done
refused "an unknown letter is named" 'unknown option -x' -xv
refused "a word that is no option is named" 'unknown option repair' repair
refused "a value for an option that takes none is named" 'unknown option --json=1' --json=1
refused "two formats are refused" 'only one of --json' --json --prometheus
refused "--quick with --measure is refused" 'only one of --quick' --quick --measure
refused "--quick with --repair is refused" 'cannot go with --quick' --quick --repair
refused "--prometheus with --repair is refused without --measure" 'needs --measure' --prometheus --repair
refused "--parked is refused without --repair" '--parked needs --repair' --parked
refused "--timeout is refused without a value" '--timeout needs a value' --timeout
for bad in 0 -1 1.5 soon '' 86401 99999999999999999999; do
	refused "--timeout '$bad' is refused" 'whole seconds from 1 to 86400' --repair --timeout "$bad"
done
for bad in 0 0.01 -1 nan 1,5 1s '' 86401; do
	refused "--interval '$bad' is refused" 'seconds from 0.1 to 86400' --interval "$bad"
done
refused "--count 0 is refused" 'whole number from 1' --count 0
refused "--interval with --repair is refused" 'go only with --json' --interval 1 --repair
refused "an --output in a missing folder stops a repair" 'No such file' --repair --output "$WORK/none/file"
ln -s nowhere "$WORK/link"
refused "an --output that is a link is refused" 'not a regular file' --output "$WORK/link"
like "a time-out may have blanks and a CR around it" "$(check -t $' 5 \r')" 'OK: .*exit 0$'
is "a mistake in a plugin's options is its first line of output" "$("$CHECK" --fix --plugin 2>/dev/null || echo $?)" \
	$'UNKNOWN: unknown option --fix; try --help\n3'
is "--version gives the Makefile's version" "$(check --version)" \
	"xen-msrshim-check $(sed -n 's/^VERSION := //p' "$TOP/Makefile")"$'\nexit 0'
is "the man page has every option that --help has" "$("$CHECK" --help | grep -oE -- '--[a-z]+' | sort -u)" \
	"$(sed -n '/^\.SH OPTIONS/,/^\.SH/{/^\.TP/{n;s/\\//g;p}}' "$TOP/tools/man/xen-msrshim-check.8" | grep -oE -- '--[a-z]+' | sort)"
like "output that cannot be written is an error" "$("$CHECK" 2>&1 >/dev/full || echo "exit $?")" 'No space left.*exit 3$'

host "ok speed=2700 temperature=41000 thermal_status=0x883b0400" "throttled speed=525 thermal_status=0x883b0004" "offline parked=0"
is "the verdict and the next step come first, then any other alarm, and then the table" "$(check | sed 's/ as root://')" "\
CRITICAL: pCPU 1 is throttled by clock modulation.
Next: Run xen-msrshim-check --repair
  Caution: A pCPU is at a thermal limit or under PROCHOT, and this throttling may protect the host. Check the cooling and the power supply first.
Note: pCPU 1 is slowed by the hardware (PROCHOT).
  Look for a TCC offset (a lowered temperature limit) or a power profile in the firmware's setup. Also check the BMC, the power supply or the charger.

pCPU  STATE            MHz  TEMP  REMARK
   0  ok              2700  41 C  power limit
   1  throttled        525     -  slow: PROCHOT
   2  offline            -     -
Speeds are estimates; nominal is 2100 MHz.
exit 2"
is "the check writes nothing without --repair" "$(cat "$SHIM/repair")" ""
like "--repair writes 1 to the module's file" "$(check --repair; cat "$SHIM/repair")" 'BEFORE.*exit 2.1$'

host "bogus speed=fast throttled_count=99999999999999999999 temperature=" "ok speed=2100"
like "a file with nonsense in it counts as unknown" "$(check)" '^WARNING: .* 0  unknown  +- +-.*exit 1$'
host "ok speed=2100"
echo 0 >"$SHIM/nominal_speed"
like "without a nominal speed nothing is measured" "$(check)" '^UNKNOWN: .*nominal speed is unknown.*--quick.exit 3$'
like "--quick needs no nominal speed" "$(check --quick)" 'OK: .*exit 0$'
mkdir "$SHIM/pcpu16383"
like "a pCPU past Xen's limit is refused" "$(check --quick)" 'past the limit of 16383 pCPUs.exit 3$'

host "cleared speed=-" "cleared speed=2090"
answers "$SHIM/pcpu0/speed" 900 2080
like "a low speed is measured again, the best counts, and a good one is not" "$(check -t 30)" '^OK: .* 0  cleared +2080.*exit 0$'
host "cleared speed=- speedup=200"
answers "$SHIM/pcpu0/speed" 420 420 420 2100
like "--repair says what its own figure includes, beside the module's" "$(check -t 30 --repair)" \
	'^OK: Repaired: pCPU 0 is 5.0 times as fast.* includes any change of the clock frequency; the repair alone made it 2.0 times'
host "cleared speed=2100 throttled_count=1 speedup=200"
like "a later check gives the module's figure in the same words" "$(check)" '^OK: .*the repair alone made it 2.0 times'
host "cleared speed=-"
answers "$SHIM/pcpu0/speed" 1850 2110
like "--repair measures before and after" "$(check -t 30 --repair)" '^OK: pCPU 0 is 1.14 times.* 1850 +2110.*exit 0$'
mapfile -t pcpus < <(yes "cleared speed=500" | head -n 16)
host "${pcpus[@]}"
is "16 slow pCPUs take 22 measurements, not three each" "$(check --progress | grep -o Measuring | wc -l)" 22
host "cleared speed=500" "cleared speed=-"
answers "$SHIM/pcpu1/speed"
is "a low speed is not measured again after the time-out" "$(check --progress -t 2 | grep -o 'Measuring pCPU 0' | wc -l)" 1

host "cleared speed=-"
answers "$SHIM/pcpu0/speed"
for option in --quick --plugin --prometheus; do
	like "$option does not measure" "$(check $option -t 30)" 'switched off.*exit 0$'
done
like "a measurement that hangs ends at the time-out, with no repair" \
	"$(check --plugin --measure --repair -t 1; cat "$SHIM/repair")" '^UNKNOWN: The check timed out after 1 s.*exit 3$'

"$CHECK" --repair --progress >/dev/null 2>"$WORK/progress" &
await test -s "$WORK/progress"
kill $!
wait $! && status=0 || status=$?
is "kill ends the check, leaves no reader behind, and stops its repair" \
	"$status $(echo 2100 | dd of="$SHIM/pcpu0/speed" oflag=nonblock 2>&1 | grep -o 'No such device') $(cat "$SHIM/repair")" \
	"143 No such device "

check >"$WORK/said" &
{ rm "$SHIM/status" && echo 2100; } >"$SHIM/pcpu0/speed"
wait $!
like "a module that goes away during the check is named as the cause" "$(cat "$WORK/said")" \
	'^UNKNOWN: xen-msrshim was unloaded during the check.*modprobe xen-msrshim.exit 3$'

host "ok speed=2100"
host_file /sys/module/xen_msrshim/initstate going
like "a module that is being unloaded is not asked" "$(check)" '^UNKNOWN: xen-msrshim is not loaded'

# kernel RELEASE [MODULE]
kernel() {
	host_file "/lib/modules/$1/modules.dep" "${2:-kernel/fs/ext4.ko}:"
	mkdir "$XEN_MSRSHIM_ROOT/lib/modules/$1/kernel"
	[ -z "${2:-}" ] || host_file "/lib/modules/$1/$2" ''
}

host "ok speed=2100"
kernel 99.9.0 updates/dkms/xen-msrshim.ko.xz
host_file /lib/modules/100.0.0/modules.dep ''
kernel '101.0;reboot'
like "a removed kernel, and a folder whose name is no release, are not the newest kernel" "$(check)" 'OK: .*exit 0$'
kernel 99.10.0
like "a module that was never installed is not sent to dkms" "$(check)" 'WARNING: .*Next: Install the module as [^ ]*install.rst says.*exit 1$'
host_file /var/lib/dkms/xen-msrshim/1.3/source ''
like "the step for a newest kernel without the module names that kernel" "$(check)" \
	'WARNING: .* newest installed kernel, 99.10.0.*dkms autoinstall -k 99.10.0..pCPU .*exit 1$'
distribution xenenterprise
finds "on XCP-ng a newer kernel boots only if it is chosen, and so is just a note" '^OK \|.*missing from kernel 99.10.0'
rm "$XEN_MSRSHIM_ROOT/etc/os-release"
kernel 99.1.0 extra/xen-msrshim/xen-msrshim.ko
like "a module that was installed without DKMS is not sent to dkms" "$(check)" 'make install DKMS=no KVER=99.10.0..pCPU .*exit 1$'
host_file /usr/share/licenses/xen-msrshim-module-1.1/COPYING ''
like "a host with the module's RPM is sent to make rpm" "$(check)" 'make rpm KDIR=DIR, where DIR is .* rpm -i xen-msrshim-module-\*.rpm..pCPU .*exit 1$'

host
rm -r "$SHIM"
like "a host with the check alone is told to install the module" "$(check)" \
	'missing from the running kernel..Next: Install the module as [^ ]*install.rst says..exit 3$'
host_file /var/lib/dkms/xen-msrshim/1.3/source ''
kernel 99.0 updates/dkms/xen-msrshim.ko
like "a module that only a newer kernel has is not sent straight to modprobe" "$(check)" \
	'missing from the running kernel.*Boot the newest.*dkms autoinstall && modprobe'
kernel "$(uname -r)" updates/dkms/xen-msrshim.ko
host_file /etc/modprobe.d/other.conf $'# options xen-msrshim x\noptions xen-netback x'
like "a module that is merely not loaded is sent to modprobe" "$(check)" \
	'^UNKNOWN: xen-msrshim is not loaded\..Next: To load the module.* modprobe xen-msrshim.exit 3$'
host_file /etc/modprobe.d/my.conf $'\r\n\toptions\txen_msrshim rules=0x606=stab:0\r'
host_file /proc/cmdline 'quiet xen_msrshim.watch=5'
like "without the log, the places that configure the module are named" "$(check)" \
	"line 2 of /etc/modprobe.d/my.conf and the kernel's command line.*Next: .* modprobe xen-msrshim"
log='3,1,1,-;xen-msrshim: rules unchanged: "0x606=stab:0": unknown action; the module was not loaded, so nothing was repaired
3,2,2,-;xen_msrshim: `0x606=stab:0'"'"' invalid for parameter `rules'"'"'
6,3,3,-;eth0: link up'
host_file /dev/kmsg "$log"
like "a refused load is explained by the module's own line in the log" "$(check)" \
	'line 2 of /etc/modprobe.d/my.conf.*last attempt to load the module failed: rules unchanged: "0x606=stab:0": unknown action.*Next: Correct '
host_file /dev/kmsg "$log"$'\n5,4,4,-;xen-msrshim: hook ftrace'
like "a refusal is forgotten once a later load has worked" "$(check)" '^UNKNOWN: xen-msrshim is not loaded\..*A mistake'
host_file /dev/kmsg '3,1,1,-;xen-msrshim: rules unchanged: "x": unknown name'
like "a refused write to sysfs is not taken for a refused load" "$(check)" '^UNKNOWN: xen-msrshim is not loaded\..*The module.s last message was an error'
host_file /dev/kmsg "$log"$'\n5,4,4,-;xen-msrshim: hook ftrace\n3,5,5,-;xen_msrshim: `maybe'"' invalid for parameter \`repair'"
like "a value that the kernel itself refused is explained by the kernel's line" "$(check)" 'last attempt to load the module failed: `maybe. invalid'
host_file /dev/kmsg '3,1,1,-;xen-msrshim: cannot start: error -12'
like "a start that failed is quoted, and not blamed on the settings" "$(check)" 'an error: cannot start: error -12.Next: Correct that error'
host_file /dev/kmsg '5,1,1,-;Lockdown: modprobe: unsigned module loading is restricted; see man kernel_lockdown.7'
like "a refusal under Secure Boot is explained" "$(check)" 'not signed.*Next: Enrol the key'
for kind in 'unsigned module' 'module with unavailable key'; do
	host_file /dev/kmsg "5,1,1,-;Loading of $kind is rejected"
	like "without lockdown, the refusal of a $kind is explained" "$(check)" 'not signed.*Next: Enrol the key'
done

host "unreachable speed=-"
while read -r word step; do
	echo "$word" >"$SHIM/pinning"
	like "pinning=$word gets its own step" "$(check --quick)" "Next: $step.*exit 1\$"
done <<'END'
allowed To try again
forbidden Take pin=N out
unsafe-scheduler dom0 can reach such pCPUs only through the hypercall
left-out dom0 can reach such pCPUs only through the hypercall
END

host "cleared speed=2700" "cleared speed=1350" "cleared speed=1350"
cpuinfo=$'processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: '
host_file /proc/cpuinfo "${cpuinfo}86"
like "two slow pCPUs of a Xeon D are throttled again" "$(check)" 'CRITICAL: pCPUs 1-2 are slow'
host_file /proc/cpuinfo "${cpuinfo}143"
like "two slow pCPUs of a Sapphire Rapids are no small cores" "$(check)" 'CRITICAL: pCPUs 1-2 are slow'
host_file /proc/cpuinfo "${cpuinfo}151"
like "two slow pCPUs of an Alder Lake are its small cores" "$(check)" 'OK: pCPUs 1-2 are below.*small cores'

done_testing
