#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the check makes of output that the rig's Xens never give: that of Qubes 4.2 and of amd-cppc,
# as their sources lay it out, other CPUs' figures, and nonsense. tests/system/causes.sh has the real tools.
. "${0%/*}/check.sh"

fake_tools xl xenpm

# hwp MAXIMUM PREFERENCE DESIRED. Level 27 is the nominal speed.
hwp() {
	cat >"$WORK/get-cpufreq-para" <<-EOF
		cpu id               : 0
		affected_cpus        : 0
		cpuinfo frequency    : base [2100000] max [4200000]
		scaling_driver       : hwp-cpufreq
		turbo mode           : enabled

		cppc variables       :
		  hardware limits    : lowest [1] lowest nonlinear [9]
		                     : nominal [27] highest [54]
		  configured limits  : min [1] max [$1] energy perf [$2]
		                     : activity_window [0 hardware selected]
		                     : desired [$3]
	EOF
}

host "cleared speed=900"
hwp 255 255 '0 hw autonomous'
finds "HWP's preference is named for a slow pCPU" '^CRITICAL governor:0 \|.*255 of 255.*xenpm set-cpufreq-cppc energy-perf:128 >'
hwp 12 128 '0 hw autonomous'
finds "HWP's lowered maximum is named, in MHz" '^CRITICAL governor:0 \|.*about 933 MHz.*maximum:255'
hwp 255 128 12
finds "a speed that is desired of HWP is named" '^CRITICAL governor:0 \|.*about 933 MHz.*desired:0 '
hwp 255 128 '0 hw autonomous'
finds "HWP's defaults are not blamed" '^CRITICAL unknown:0 \|'
host "cleared speed=4100"
hwp 255 255 '0 hw autonomous'
finds "HWP's preference is no cause on a fast pCPU" '^OK \|'

host "cleared speed=900"
hwp 12 128 '0 hw autonomous'
sed -i 's/nominal .27/nominal [8/' "$WORK/get-cpufreq-para"
finds "HWP's levels do not go by the guaranteed one" '^CRITICAL governor:0 \|.*about 933 MHz'
sed -i 's/\] max \[42/] turbo [42/; s/cppc var/hwp var/; s/nominal/guaranteed/; s/energy perf/energy_perf/
	/scaling_driver/a current_governor     : hwp-internal' "$WORK/get-cpufreq-para"
finds "Qubes 4.2's HWP gets its own command" '^CRITICAL governor:0 \|.*about 933 MHz.*xenpm set-cpufreq-hwp balance >'

sed -i 's/base .2100000/base [1200000/; s/min .1. max .12./min [1] max [255]/' "$WORK/get-cpufreq-para"
host "cleared speed=1300"
finds "a laptop that runs above its low base clock is not slow" '^OK '
host "cleared speed=400"
finds "that laptop is slow at a third of its base clock" '^CRITICAL '

# given REGEX NAME CPUINFO DRIVER: the live view's MHz, where Xen's average is 1,500
given() {
	printf '%s\n' 'cpu id : 0' "cpuinfo frequency : $3" "scaling_driver : $4" >"$WORK/get-cpufreq-para"
	printf '%s\n' 'cpu id : 0' 'average cpu frequency: 1500000' >"$WORK/get-cpufreq-average"
	is "Xen's average is scaled $2" "$("$CHECK" --count 1 --interval 0.1 --json 2>/dev/null | jq '.pcpus[0].mhz')" "$1"
	rm "$WORK/get-cpufreq-average"
}
given 3000 "from a low fastest P-state to the TSC's rate" 'max [1050000] min [400000] cur [400000]' acpi-cpufreq
given 2100 "from HWP's base" 'base [1500000] max [4900000]' hwp
given 1500 "not at all under amd-cppc" 'max [5000000] min [400000] cur [400000]' amd-cppc
given 1500 "not at all under amd-cppc-epp" 'base [400000] max [5000000]' amd-cppc-epp

host "cleared speed=4100"
for text in '' 'cpu id : 0' $'cpu id : 99999999999999999999\ncpuinfo frequency : max [1]' \
	$'CPU 0\n  governor = powersave\n  max = 800 MHz' "$(printf '%%n\xff%9000s' x)"; do
	printf '%s\n' "$text" >"$WORK/get-cpufreq-para"
	finds "xenpm's output that is not understood is said to be unseen (${#text} bytes)" \
		"^OK \|.*Could not see: .*Xen's cpufreq \(xenpm's output was not understood\)"
done
host "cleared speed=900"
finds "output that is not understood names no cause" '^CRITICAL unknown:0 \|'
echo 'Xen cpufreq is not enabled!' >"$WORK/get-cpufreq-para"
finds "cpufreq=none is named" '^CRITICAL no-cpufreq:0 \|.*cpufreq=none'
echo '[CPU0] failed to get cpufreq parameter' >"$WORK/get-cpufreq-para"
echo 'Either Xen cpufreq is disabled or no valid information is registered!' >"$WORK/get-cpufreq-states"
echo 'xen_commandline : smt=off' >"$WORK/info"
host_file /etc/qubes-release 'Qubes release 4.3'
finds "Qubes' default is named for a CPU without HWP" '^CRITICAL no-cpufreq:0 \|[^|]*tries only its HWP driver.*DEFAULT cpufreq=xen. to /etc/default/grub, .*grub2-mkconfig'
echo 'xen_commandline : cpufreq=xen cpufreq=dom0-kernel' >"$WORK/info"
finds "the last option on Xen's command line is named" '^CRITICAL no-cpufreq:0 \|[^|]*has cpufreq=dom0-kernel'
echo 'xen_commandline : no-cpufreq smt=0' >"$WORK/info"
finds "no-cpufreq on Xen's command line is named" '^CRITICAL no-cpufreq:0 \|[^|]*has no-cpufreq.*replace no-cpufreq by'
echo 'cpu id : 0' >"$WORK/get-cpufreq-states"
finds "a Xen that is built without xenpm's calls is not said to lack P-states" '^CRITICAL unknown:0 \|'
rm "$WORK"/get-cpufreq-{para,states}

printf '#!/bin/sh\nprintf "cpu id : 0\\ncpuinfo freq"; echo "[CPU1] failed" >&2; echo "uency : max [2100000]"\n' >"$WORK/bin/xenpm"
like "an error in the middle of a line of xenpm's breaks nothing" "$(check --quick)" 'the speed of pCPU 0 \(Xen does not show the load.*exit 0$'
fake_tools xenpm

echo '(d1) CPU0: Temperature above threshold' >"$WORK/dmesg"
finds "a guest's line in Xen's log is not taken for Xen's" '^CRITICAL unknown:0 \|'
echo '(XEN) [2026-01-01 10:00:00] CPU0: Temperature above threshold' >>"$WORK/dmesg"
finds "Xen's line about heat is read after a time stamp" '^CRITICAL overheating:0 \|'
echo '(XEN) CPU0: Temperature/speed normal' >>"$WORK/dmesg"
finds "heat that Xen has seen end is not the cause" '^CRITICAL unknown:0 \|'

host "cleared speed=900 throttled_count=0" "offline parked=1" "cleared speed=2100 throttled_count=0" "offline parked=1 throttled_count=1"
echo '(XEN) Clock modulation: cleared on CPUs {0-1,2,3}' >"$WORK/dmesg"
finds "parked threads that Xen has cured are not suspected" '^CRITICAL unknown:0 \|'
echo '(XEN) Clock modulation: cleared on CPUs {0-2} left on CPUs {3} at {8}/16' >>"$WORK/dmesg"
finds "a parked thread that Xen has since left modulated is suspected" '^CRITICAL parked:0 \|'

# A xenpm that busy guests delay before it reads Xen's counters, the first time. The pCPU never rests.
cat >"$WORK/bin/xenpm" <<'END'
#!/bin/sh
echo 'cpu id : 0'
case $1 in
*-topology) echo 'CPU0 0 0 0' ;;
*-para) printf '%s\n' 'cpuinfo frequency : max [2100000]' 'current_governor : ondemand' ;;
*-average) echo 'average cpu frequency: 400000' ;;
*-states)
	! mkdir "$WORK/delayed" 2>/dev/null || sleep 0.3
	printf '%s\n' '*P0 [2100 MHz]' " residency [$(date +%s%3N) ms]"
	;;
esac
END
host cleared
: >"$WORK/dmesg"
finds "a delay of xenpm does not make a busy pCPU look idle" '^CRITICAL hardware:0 \|.*asks for (2099|2100) MHz and gets 400' --quick


cp "$WORK/bin/xenpm" "$WORK/busy"
for call in get-cpufreq-{para,states,average}; do
	sed "2i [ \$1 != $call ] || exit 1" "$WORK/busy" >"$WORK/bin/xenpm"
	finds "a busy pCPU is not OK if xenpm $call fails" "^UNKNOWN \| [^|]*xenpm ${call}[^|]*\|.* --measure" --quick
done
sed '2i [ $1 != get-cpufreq-average ] || exit 0' "$WORK/busy" >"$WORK/bin/xenpm"
finds "nor if xenpm gives no average for it" '^UNKNOWN \| [^|]*xenpm get-cpufreq-average' --quick
sed '2i [ $1 != get-cpufreq-average ] || exit 1' "$WORK/busy" >"$WORK/bin/xenpm"
host "cleared speed=2100"
finds "a measuring check does without the average" '^OK \|'
host cleared
sed -i 's/$(date +%s%3N)/5/' "$WORK/bin/xenpm"
finds "an idle pCPU needs no average" '^OK \|.*not busy' --quick

# governor BUSY_PERCENT DELAY [with_idle_counter]: ondemand asks for 800 MHz and gets them.
# Each reading of the P-states comes late by DELAY.
governor() {
	cat >"$WORK/bin/xenpm" <<-END
		#!/bin/sh
		echo 'cpu id : 0'
		case \$1 in
		*-para) printf '%s\n' 'cpuinfo frequency : max [2100000] min [800000]' 'current_governor : ondemand' \\
			'scaling frequency : max [2100000] min [800000]' ;;
		*-average) echo 'average cpu frequency: 800000' ;;
		get-cpuidle-states)
			now=\$(date +%s%3N)
			[ -z "${3:-}" ] || printf 'C%s\n residency [%s ms]\n' 0 \$((now * $1 / 100)) 1 \$((now * (100 - $1) / 100))
			;;
		*-states)
			sleep $2
			printf '%s\n' 'current frequency : 800 MHz' '*P0 [800 MHz]' " residency [\$((\$(date +%s%3N) * $1 / 100)) ms]"
			;;
		esac
	END
}
host "cleared speed=800"
governor 100 0
finds "a governor that asks for little of a saturated pCPU is named" '^CRITICAL governor:0 \|' --quick
governor 70 0.08
finds "a slow xenpm does not make a pCPU that is 70% busy look saturated" '^OK \|' --quick
governor 100 0.8 with_idle_counter
finds "Xen's idle counter shows a saturated pCPU, however slow xenpm is" '^CRITICAL governor:0 \|' --quick
governor 70 0.08 with_idle_counter
finds "Xen's idle counter does not make a pCPU that is 70% busy look saturated" '^OK \|' --quick
governor 20 0
finds "a measurement that was too little load for ondemand is no alarm" '^OK \|.*too little load'
echo 400 >"$SHIM/pcpu0/speed"
finds "a speed below the lowest P-state is evidence at any load" '^CRITICAL hardware:0 \|'
governor 70 0.6
sed -i 's/frequency: 800000/frequency: 400000/' "$WORK/bin/xenpm"
finds "a pCPU that gets half of what is asked is seen however slow xenpm is" '^CRITICAL hardware:0 \|' --quick
fake_tools xenpm

host "ok temperature=41000 thermal_status=0x883b0000 package_thermal_status=0x88350400 clock_modulation=0" \
	"throttled temperature=40000 thermal_status=0x883c0000 package_thermal_status=0x88350000 clock_modulation=0x14"
printf 'CPU\tcore\tsocket\tnode\nCPU0\t 0\t 0\t 0\nCPU1\t 0\t 1\t 0\n' >"$WORK/get-cpu-topology"
table='TIME
pCPU  STATE         BUSY  ASKED  GIVEN  TEMP DEEP  REMARK
   0  ok               -      -      -  41 C    -  power limit
   1  throttled        -      -      -  40 C    -  modulation 0x14
Package 0: 47 C, power limit
Package 1: 47 C'
is "in a pipe the live view appends each table with its time of day, and says once what it cannot see" \
	"$(check --interval ' .1 ' --count 2 | sed -E '1s/\. .*//; s/^[0-9-]{10} [0-9:]{8}$/TIME/')" \
	"Cannot see: how busy the pCPUs are; the MHz asked for; the MHz given; C-states"$'\n'"$table"$'\n\n'"$table"$'\nexit 0'
is "on a terminal the live view clears the screen for each table" \
	"$(script -qc "$CHECK --interval 0.1 --count 3" /dev/null </dev/null | grep -c $'^\033\\[H\033\\[J')" 3
is "the live view's JSON is one object a line" \
	"$("$CHECK" --interval 0.1 --count 2 --json 2>/dev/null | jq -cR 'fromjson | [.pcpus[1].clock_modulation, .packages[0].celsius]')" \
	$'[20,47]\n[20,47]'

done_testing
