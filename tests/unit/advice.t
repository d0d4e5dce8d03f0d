#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the check advises: leads, the forms of a step that last, --accept, and how all that reads on a terminal.
# tests/stress/leads.t and lasting.t follow it on real boots.
. "${0%/*}/check.sh"

fake_tools xl xenpm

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
like "plain output names a lead that most hosts have in one line, and it is not the next step" "$(check)" \
	$'\nNext: If the host is still slow, see [^\n]*slow-host.rst\n.*\nLeads that most healthy hosts have too: mitigations\\. [^\n]*\nexit 0$'
like "--verbose explains that lead, with its cost" "$(check --verbose)" 'Lead \(mitigations\): .*Caution: Without IBPB-entry, a guest can read'
printf '(XEN) %s\n' 'Platform timer is 3.580MHz ACPI PM Timer' 'Switched to Platform timer 2100.000MHz TSC' >"$WORK/dmesg"
is "a slow timer that Xen has left for the TSC is no lead" "$(leads)" OK
printf '(XEN) %s\n' 'TSC warp detected' 'Entering ACPI S3 state.' '  XPTI: Dom0 enabled' >"$WORK/dmesg"
like "a plain OK's next step gives the leads" "$(check)" 'Next: If the host is still slow, follow the leads below \(timer\), and see'
is "monitoring gets no leads" "$(check --plugin | grep -E '^(Next|exit)|[Ll]ead|timer')" $'Next: Nothing to do.\nexit 0'
printf '(XEN) %s\n' 'Disabling HPET for being unreliable' 'Platform timer is 3.580MHz ACPI PM Timer' >"$WORK/dmesg"
is "an HPET that Xen itself refuses is a lead without a step" "$(leads) $(check --verbose | grep -c 'firmware\|leads below')" "OK timer 0"

echo '(XEN) Entering ACPI S3 state.' >"$WORK/dmesg"
while read -r id minor extra lead; do
	printf '%s\n' "xen_minor : $minor" "xen_extra : $extra" >"$WORK/info"
	distribution "$id"
	is "a suspend on $id's Xen 4.$minor$extra is ${lead:-no lead}" "$(leads)" "OK${lead:+ $lead}"
done <<'END'
debian 19 .5 timer
debian 20 .3 timer
debian 20 .4
debian 20 .4-pre timer
debian 21 .1 timer
debian 21 .2
debian 22 .0
qubes 19 .4 timer
qubes 19 .5
END
rm "$WORK"/{dmesg,info}

like "an OK says that it did not look at disks and networks" "$(check)" '^OK: [^:]*Disks and networks were not looked at'
host_file /proc/stat 'cpu  100 0 200 80 620 0 0 0'
is "the few seconds for which a boot waits for disks are no lead" "$(leads)" OK
host_file /proc/stat 'cpu  2000 0 7000 66000 25000 0 0 0'
finds "a quarter of the time in iowait is a lead, with the tools to use" 'lead disk-wait: .* 25% .*iostat.*xentop'
host_file /proc/stat 'cpu  20000 0 70000 900000 10000 0 0 0'
is "a hundredth is not" "$(leads)" OK
host_file /proc/pressure/io $'some avg10=50.00 avg60=45.10 avg300=3.00 total=1\nfull avg10=40.00 avg60=35.10 avg300=3.00 total=1'
finds "stalls for I/O in the last minute are" 'lead disk-wait: .* 35% '
host "ok speed=2100"
host_file /proc/stat 'cpu  0 0 0 90000 0 0 0 0'
mkfifo "$WORK/vcpu-list"
host_file /proc/stat 'cpu  0 0 0 90060 40 0 0 0' >"$WORK/vcpu-list" &
finds "so is iowait while the check runs" 'lead disk-wait: .* 40% '
rm "$WORK/vcpu-list"
host "ok speed=2100"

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
finds "a balloon that is far from its target is a lead" 'lead dom0-memory: .* 3072 MB away from'

# governor NAME MAXIMUM COMMAND-LINE
governor() {
	host "cleared speed=800"
	distribution debian
	printf '%s\n' 'cpu id : 0' 'cpuinfo frequency : max [2100000] min [800000]' "current_governor : $1" \
		"scaling frequency : max [$2] min [800000]" >"$WORK/get-cpufreq-para"
	echo "xen_commandline : $3" >"$WORK/info"
}
governor powersave 2100000 'smt=0 cpufreq=xen:powersave'
host_file /etc/default/grub '#GRUB_CMDLINE_XEN="cpufreq=none"'
host_file /etc/default/grub.d/mine.cfg 'GRUB_CMDLINE_XEN_DEFAULT="cpufreq=xen:powersave"'
finds "Xen's option is named, with the file that has it" \
	'has cpufreq=xen:powersave\. \| Run[^>]* xenpm set-scaling-governor ondemand > To make it last, replace cpufreq=xen:powersave by cpufreq=xen in /etc/default/grub.d/mine.cfg, and run[^|]* update-grub( \||$)'
like "in next, a command that more text follows is in backticks" "$(json .next)" '^Run.* `xenpm set-scaling-governor ondemand`\. To make it last, .* update-grub$'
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
		'^OK governor:0 \| The only causes found are those that --accept names.*\| Accepted: pCPU 0 is kept at 800' --accept "$words"
done
# A check that does not measure is UNKNOWN if this call of xenpm fails.
: >"$WORK/get-cpufreq-states"
like "--accept keeps the plugin and the metrics green" "$(check --plugin --measure --accept governor; check --prometheus --accept governor)" \
	'^OK: .* slow=0;.*exit 0.*check_result gauge.xen_msrshim_check_result 0.*cause_found\{cause="governor"\} 1'
rm "$WORK/get-cpufreq-states"
finds "--accept of another cause changes nothing" '^CRITICAL governor:0 \|' --accept hardware
echo 400 >"$SHIM/pcpu0/speed"
finds "an accepted cause does not hide another" '^CRITICAL governor:0 unknown:0 \|' --accept governor
like "--accept of an unknown word names it, and the causes" "$(check --accept governor,powersave)" 'no cause "powersave", only modulation, .*exit 3$'
like "--accept of nothing is refused" "$(check --accept ,)" 'needs one of modulation, .*exit 3$'
rm "$WORK"/{get-cpufreq-para,info}

host "cleared speed=2100 throttled_count=1"
loaded
finds "a host that was throttled once is told to keep the module" '\| Keep the module loaded[^|]*$'
echo 2 >"$SHIM/pcpu0/throttled_count"
finds "without Xen's log, a second throttling may be that of a resume" '\| Keep the module loaded[^|]*$'
echo '(XEN) Platform timer is 14.318MHz HPET' >"$WORK/dmesg"
finds "throttling that has come back is sent to enforce=Y, with its caveat and its line" \
	'^OK \|.*come back.* echo Y >/sys/module/xen_msrshim/parameters/enforce > .*"options xen-msrshim enforce=Y" to /etc/modprobe.d/.* > Caution: .* BMC .*pause'
echo '(XEN) Entering ACPI S3 state.' >"$WORK/dmesg"
finds "throttling at a resume, which the module cures, is not" '\| Keep the module loaded'
echo '(XEN) Platform timer is 14.318MHz HPET' >"$WORK/dmesg"
loaded enforce=Y
finds "enforce=Y is not advised twice, but noted if it is not stored" \
	'\| Keep the module loaded.*These settings are not saved.*"options xen-msrshim enforce=Y"'
rm "$WORK/dmesg"

host "throttled speed=2100 throttled_count=1 clock_modulation=0x1e"
loaded
finds "a level that may be meant is repaired only with a caution" '^CRITICAL modulation:0 \|.* --repair > Caution: .*on purpose'
answers "$SHIM/pcpu0/state" throttled repaired
finds "a level that the load has left alone is not said to have come back" \
	'^OK \| Repaired[^|]*\| The module had not cleared [^|]*echo Y >[^ ]*/enforce >' --repair -t 30
host "throttled speed=500 clock_modulation=0x10"
finds "the reserved level needs no caution" '^CRITICAL modulation:0 \|.* --repair$'

host "cleared speed=2100 throttled_count=1 speedup=200" "cleared speed=2100 throttled_count=1 speedup=200"
on_terminal() { script -qc "stty cols $1; $CHECK" /dev/null </dev/null | tr -d '\r' | sed 's/.*Measuring pCPU .*   *\(OK\|CRITICAL\)/\1/' || true; }
like "an OK leads with one short sentence, and what was not seen follows the table" "$(on_terminal 60)" \
	$'^OK: No pCPU is slow.\n  pCPUs 0-1 were throttled.*\nNext: .*\npCPU .*\nCould not see: '
is "on a terminal every line fits" "$(on_terminal 60 | wc -L | awk '{ print ($1 > 50 && $1 <= 60) }')" 1
printf '(XEN) %s\n' 'TSC warp detected' '  XPTI: Dom0 enabled' >"$WORK/dmesg"
echo 'Domain-0 0 0 0 r-- 1.0 all / all' >"$WORK/vcpu-list"
for pcpu in "cleared speed=2100 throttled_count=1 speedup=200" "cleared speed=2100"; do
	host "$pcpu" "$pcpu"
	loaded watch=0
	holds "a healthy host ($pcpu) gets at most six lines before the table, on 80 columns" \
		"$(on_terminal 80 | sed -n '/^pCPU  STATE/=') - 1 <= 6"
done
host "held speed=900"
like "on a terminal a command is never broken" "$(on_terminal 40)" $'\n  echo Y >[^\n]* && xen-msrshim-check --repair\n'
like "on a terminal a line to store is never broken" "$(on_terminal 40)" '"options xen-msrshim ignore_tpc=Y"'
host "cleared speed=1600" "cleared speed=900"
like "a slow pCPU's row says more than its state" "$(check)" 'cleared +1600 +- +somewhat slow: unknown.*cleared +900 +- +slow: unknown'

done_testing
