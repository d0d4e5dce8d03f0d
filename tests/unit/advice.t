#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the check advises: leads, the forms of a step that last, --accept, and how all that reads on a terminal.
# tests/stress/leads.t and lasting.t follow it on real boots.
. "${0%/*}/check.sh"

need jq
export WORK
for tool in xl xenpm; do printf '#!/bin/sh\ncat "$WORK/$1" 2>/dev/null\n' >"$WORK/bin/$tool"; done

finds() { like "$1" "$({ "$CHECK" --json "${@:3}" 2>&1 || true; } | verdict_line)" "$2"; }
leads() { "$CHECK" --json | jq -r '[.result, .leads[].lead] | join(" ")'; }

host "ok speed=2100"
while IFS='|' read -r lead line; do
	echo "(XEN) $line" >"$WORK/dmesg"
	is "'$line' is ${lead:-no lead}" "$(leads)" "OK${lead:+ $lead}"
done <<'END'
timer|TSC warp detected, disabling TSC_RELIABLE
timer|[    0.123456] Platform timer is 3.580MHz ACPI PM Timer
timer|Platform timer appears to have unexpectedly wrapped 10 or more times.
timer|Entering ACPI S3 state.
|Platform timer is 14.318MHz HPET
debug-build|Xen version 4.17.7 (a@b) (gcc 12) debug=y Thu Jan  1
|Xen version 4.17.7 (a@b) (gcc 12) debug=n Thu Jan  1
mitigations|  XPTI (64-bit PV only): Dom0 disabled, DomU enabled (with PCID)
|  XPTI (64-bit PV only): Dom0 disabled, DomU disabled (with PCID)
|  PV L1TF shadowing: Dom0 disabled, DomU enabled
mitigations|  Support for HVM VMs: RSB IBPB-entry
END
like "advice on mitigations gives its cost, and is not the next step" "$(check)" \
	'Lead \(mitigations\): .* lets a guest read.*Next: If the host is still slow, see Documentation/slow-host.rst[^(]*exit 0$'
printf '(XEN) %s\n' 'Platform timer is 3.580MHz ACPI PM Timer' 'Switched to Platform timer 2100.000MHz TSC' >"$WORK/dmesg"
is "a slow timer that Xen has left for the TSC is no lead" "$(leads)" OK
printf '(XEN) %s\n' 'TSC warp detected' 'Entering ACPI S3 state.' '  XPTI: Dom0 enabled' >"$WORK/dmesg"
like "a plain OK's next step gives the leads" "$(check)" 'Next: If the host is still slow, follow the leads above \(timer\), and see'
like "monitoring gets no leads" "$(check --plugin)" $'^OK: [^\n]*\nNext: Nothing to do.\nexit 0$'
echo '(XEN) Entering ACPI S3 state.' >"$WORK/dmesg"
echo 'xen_minor : 22' >"$WORK/info"
is "a suspend is no lead on a Xen that keeps time through it" "$(leads)" OK
rm "$WORK"/{dmesg,info}

while read -r total available lead; do
	host_file /proc/meminfo "MemTotal: $((total << 10)) kB"$'\n'"MemAvailable: $((available << 10)) kB"
	is "$available MB of $total are ${lead:-no lead}" "$(leads)" "OK${lead:+ $lead}"
done <<'END'
256 34 dom0-memory
4096 200 dom0-memory
512 200
65536 4000
END
host_file /proc/pressure/memory 'some avg10=40.00 avg60=25.10 avg300=3.00 total=1'
finds "stalls for memory are a lead" 'lead dom0-memory: .* 25% of the last minute'
host "ok speed=2100"
host_file /sys/devices/system/xen_memory/xen_memory0/info/current_kb 1048576
host_file /sys/devices/system/xen_memory/xen_memory0/target_kb 4194304
finds "a balloon that is far from its target is a lead" 'lead dom0-memory: .* 3072 MB from'

# governor NAME MAXIMUM COMMAND-LINE
governor() {
	host "cleared speed=800"
	printf '%s\n' 'cpu id : 0' 'cpuinfo frequency : max [2100000] min [800000]' "current_governor : $1" \
		"scaling frequency : max [$2] min [800000]" >"$WORK/get-cpufreq-para"
	echo "xen_commandline : $3" >"$WORK/info"
}
governor powersave 2100000 'smt=0 cpufreq=xen:powersave'
host_file /etc/default/grub '#GRUB_CMDLINE_XEN="cpufreq=none"'
host_file /etc/default/grub.d/mine.cfg 'GRUB_CMDLINE_XEN_DEFAULT="cpufreq=xen:powersave"'
finds "Xen's option is named, with the file that has it" \
	'has cpufreq=xen:powersave\).*replace cpufreq=xen:powersave by cpufreq=xen in /etc/default/grub.d/mine.cfg, and type "update-grub". Until the next boot, run xenpm set-scaling-governor ondemand$'
host_file /etc/xensource-inventory ''
finds "XCP-ng gets its own tool" 'xen-cmdline --set-xen cpufreq=xen"\. Until'
governor performance 800000 cpufreq=xen:performance,maxfreq=800000
finds "a maximum on Xen's command line goes, and the governor stays" 'by cpufreq=xen:performance in'
governor powersave 800000 cpufreq=xen:powersave,maxfreq=800000
finds "powersave and a maximum on Xen's command line both go" 'maxfreq=800000 by cpufreq=xen in'
governor powersave 2100000 'cpufreq=xen:powersave cpufreq=xen'
finds "of two options the first governor is named, as Xen takes that" 'replace cpufreq=xen:powersave by'
governor powersave 2100000 cpufreq=xen:performance
finds "an option that is not the cause is not named" '^CRITICAL governor:0 \|[^=]*$'

for words in governor ' Governor, cpu_cap' $'TURBO-OFF governor\r'; do
	finds "--accept ${words@Q} lists the cause, and raises no alarm" \
		'^OK governor:0 \| No cause was found but what is accepted.*\| Accepted: pCPU 0 is kept at 800' --accept "$words"
done
like "--accept keeps the plugin and the metrics green" "$(check --plugin --measure --accept governor; check --prometheus --accept governor)" \
	'^OK: .* slow=0;.*exit 0.*check_result 0.*cause_found\{cause="governor"\} 1'
finds "--accept of another cause changes nothing" '^CRITICAL governor:0 \|' --accept hardware
echo 400 >"$SHIM/pcpu0/speed"
finds "an accepted cause does not hide another" '^CRITICAL governor:0 unknown:0 \|' --accept governor
like "--accept of an unknown word names it, and the causes" "$(check --accept governor,powersave)" 'no cause "powersave", only modulation, .*exit 3$'
like "--accept of nothing is refused" "$(check --accept ,)" 'needs one of modulation, .*exit 3$'
rm "$WORK"/{get-cpufreq-para,info}

while IFS='|' read -r file step; do
	host "unreachable speed=2100"
	host_file "$file" ''
	finds "with $file the step to the hypercall is one that works there" "\\| [^|]*$step\$" --repair
done <<'END'
/etc/debian_version|livepatch.service for later boots.* run xen-msrshim-livepatch apply
/etc/xensource-inventory|livepatch.rst.* run xen-msrshim-livepatch apply --payload msr-op.livepatch
/etc/qubes-release|rebuild Xen as [^ ]*patches.rst says.
END

# loaded NAME=VALUE...: over the defaults
loaded() {
	local word

	for word in repair=Y ignore_tpc=N enforce=N watch=60 pin=Y audit=Y epb= rules= "$@"; do
		host_file "/sys/module/xen_msrshim/parameters/${word%%=*}" "${word#*=}"
	done
}
host "cleared speed=2100 throttled_count=1"
loaded
finds "a host that was throttled once is told to keep the module" '\| Keep the module loaded[^|]*$'
echo 2 >"$SHIM/pcpu0/throttled_count"
finds "throttling that has come back is sent to enforce=Y, with its caveat and its line" \
	'^OK \|.*come back.* BMC .*pause.*"options xen-msrshim enforce=Y" to /etc/modprobe.d/.*run echo Y >/sys/module/xen_msrshim/parameters/enforce$'
echo '(XEN) Entering ACPI S3 state.' >"$WORK/dmesg"
finds "throttling at a resume, which the module cures, is not" '\| Keep the module loaded'
rm "$WORK/dmesg"
loaded enforce=Y
finds "enforce=Y is not advised twice, but noted if it is not stored" \
	'\| Keep the module loaded.*next load will lose.*"options xen-msrshim enforce=Y"'

# loses WORDS STORED NAME=VALUE...
loses() {
	host ok
	loaded "${@:3}"
	host_file /etc/modprobe.d/my.conf "options xen-msrshim $2"
	[ -z "${BIAS:-}" ] || echo "$BIAS" >"$SHIM/energy_perf_bias"
	is "with '$2' stored, '${*:3}${BIAS:-}' loses '$1'" \
		"$(check --quick | sed -n 's/.*will lose.*"options xen-msrshim \(.*\)".*/\1/p; /^exit/p' | xargs)" "${1:+$1 }exit 0"
}
loses '' 'ignore-tpc=yes watch=0x10 "audit=n"' ignore_tpc=Y watch=16 audit=N
loses 'repair=Y watch=5' 'repair=N' watch=5
loses '' 'rules="rapl_power_unit = FAIL, 0x034=stub:7" rules=+0x35=pass' rules=0x34=stub:0x7,0x35=pass,0x606=fail
loses rules=+0x34=stub:0x8 'rules=0x34=stub:7' rules=0x34=stub:0x8
loses rules=+0x34=fail,0x35=fail 'rules=0x34=fail' rules=0x34=fail,0x35=fail
BIAS=4 loses '' epb=Balance_Performance
BIAS=15 loses epb=15 epb=normal
# The check knows the driver's words for the bias a second time.
parser=$(sed -n '/^int msrshim_parse_epb/,/^}/p' "$TOP/drivers/xen/msrshim/ui/words.c")
mapfile -t words < <(grep -oP '"\K[a-z-]+(?=")' <<<"$parser")
mapfile -t values < <(grep 'values.. =' <<<"$parser" | grep -oP ' \K\d+')
for i in "${!values[@]}"; do BIAS=${values[i]} loses '' "epb=${words[i]}"; done
is "each of the driver's words for the bias was tried" "${#words[@]} ${#values[@]}" "5 5"
loses '' '' 'audit=N (built without it)'

host "cleared speed=2100 throttled_count=1 speedup=200" "cleared speed=2100 throttled_count=1 speedup=200"
on_terminal() { script -qc "stty cols $1; $CHECK" /dev/null </dev/null | tr -d '\r' | sed '1,/^$/d' || true; }
like "on a terminal an OK leads with one short sentence, and what was not seen has its own line" "$(on_terminal 60)" \
	$'^OK: No pCPU is slow.\n  pCPUs 0-1 were throttled.*\nCould not see: .*\nNext: '
is "on a terminal every line fits" "$(on_terminal 60 | wc -L | awk '{ print ($1 > 50 && $1 <= 60) }')" 1
host "held speed=900"
like "on a terminal a command is never broken" "$(on_terminal 40)" $'\n  echo Y >[^\n]* && xen-msrshim-check --repair$'
like "on a terminal a line to store is never broken" "$(on_terminal 40)" '"options xen-msrshim ignore_tpc=Y"'
host "cleared speed=1600" "cleared speed=900"
like "a slow pCPU's row says more than its state" "$(check)" 'cleared +1600 +- +somewhat slow: unknown.*cleared +900 +- +slow: unknown'

done_testing
