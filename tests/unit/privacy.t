#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A report holds no text from outside, and such text never becomes a step.
# The word "marker" is planted in each source of it: first where people put text, and then everywhere.
. "${0%/*}/check.sh"

cd "$WORK"
export WORK
for tool in xl xenpm xen-hptool; do
	install /dev/stdin bin/$tool <<-'END'
		#!/bin/sh
		cat "$WORK/says/$*" 2>/dev/null
		[ ! -e "$WORK/says/error" ] || { cat "$WORK/says/error" >&2; exit 1; }
	END
done
tool_says() { printf '%s\n' "${@:2}" >"says/$1"; }

marked_host() {
	local release name

	host "cleared speed=800 throttled_count=0" "cleared speed=800 throttled_count=0" "offline parked=1"
	rm -rf says
	mkdir says
	tool_says info 'host : marker' 'release : 6.1.0-marker' 'xen_version : 4.17.5-marker' 'xen_minor : 17' \
		'xen_changeset : marker' 'cpu_mhz : 2100.000' 'xen_commandline : marker=1 smt=0,marker cpufreq=xen:powersave dom0_mem=4G'
	tool_says list 'Name ID Mem VCPUs State Time(s)' 'Domain-0 0 512 1 r----- 1.0' 'marker guest 1 256 2 r----- 1.0'
	tool_says vcpu-list 'Name ID VCPU CPU State Time(s) Affinity (Hard / Soft)' 'Domain-0 0 0 0 r-- 1.0 all / all' \
		'marker guest 1 0 1 -b- 1.0 1 / all'
	tool_says sched-credit2 'Cpupool 1 marker 2: ratelimit=1000us' 'Name ID Weight Cap' 'marker guest 1 256 0'
	tool_says 'cpupool-list -c' 'Name CPU list' 'marker 0,1' '2marker'
	tool_says dmesg '(d1) marker: MSR' '(XEN) Xen version 4.17 (marker@example.org) (gcc) debug=y marker' \
		'(XEN) Command line: marker cpufreq=xen' '(XEN) livepatch: marker: applied' '(XEN) ACPI: HPET 1, 38 (r1 MARKER)' \
		'(XEN)   Support for HVM VMs: RSB MARKER IBPB-entry' '(XEN) marker.c:1:d0v0 RDMSR 0x00000034 unimplemented'
	tool_says get-cpu-topology 'CPU0 0 0 0' 'CPU1 1 0 0' 'marker'
	for name in 0 1; do
		printf '%s\n' "cpu id : $name" 'cpuinfo frequency : max [2100000] min [800000]' 'scaling_driver : marker' \
			'current_governor : powersave' 'scaling frequency : max [2100000] min [800000]'
	done >says/get-cpufreq-para
	tool_says get-cpufreq-states 'cpu id : 0' 'total P-states : 2' 'P0 [2100 MHz]: transition [ 1]' ' residency [ 1 ms]'
	tool_says get-cpuidle-states 'Max possible C-state: C1' 'cpu id : 0' 'idle time(ms) : 1'
	tool_says get-cpufreq-average 'cpu id : 0' 'average cpu frequency: 800000'

	host_file /etc/os-release $'NAME="marker"\nID=marker\nID_LIKE="marker debian"'
	host_file /etc/modules marker
	host_file /etc/modules-load.d/marker.conf $'marker\nxen-msrshim'
	host_file /etc/systemd/system/multi-user.target.wants/marker.service ''
	host_file /proc/pressure/io 'full avg10=0.00 avg60=0.00'
	host_file /proc/cmdline 'root=UUID=marker xen_msrshim.enforce=Y ip=marker modprobe.blacklist=marker,xen_msrshim'
	host_file /dev/kmsg '6,1,0,-;Command line: root=UUID=marker xen_msrshim.enforce=Y
6,2,0,-;audit: comm="marker" name="xen-msrshim.ko"
4,3,0,-;xen-msrshim: reads of MSR 0x606 by marker (via /dev/cpu/N/msr) fault over 10000 times a second
4,4,0,-;unchecked MSR access error: RDMSR from 0x606 at rIP: 0x1 (marker+0x1/0x2 [marker])
5,5,0,-;Lockdown: marker: unsigned module loading is restricted
3,6,0,-;xen-msrshim: rules unchanged: "marker": unknown name
3,7,0,-;xen_msrshim: `marker'"' invalid for parameter \`rules'"
	host_file /etc/modprobe.d/marker.conf 'options xen-msrshim watch=5 # ask marker'
	host_file /lib/modprobe.d/marker.conf 'options xen-msrshim watch=6'
	host_file /lib/modprobe.d/z-marker.conf $'install xen-msrshim /opt/marker\noptions xen-msrshim pin=marker rules=marker=fail'
	host_file /etc/default/grub 'GRUB_CMDLINE_XEN="marker-cpufreq"'
	host_file /etc/default/grub.d/marker.cfg 'GRUB_CMDLINE_XEN="cpufreq=xen:powersave" # marker'
	for release in 6.1.0-9-amd64 6.12.1-marker marker; do
		host_file /lib/modules/$release/modules.dep kernel/marker.ko
		host_file /lib/modules/$release/kernel/marker.ko ''
	done
	host_file /usr/share/licenses/xen-msrshim-module-marker/COPYING ''
	host_file /proc/cpuinfo $'vendor_id : GenuineIntel\ncpu family : 6\nmodel : 86\nmodel name : marker'
	host_file /proc/stat $'cpu  1 2 3 4 5 6 7 8\nprocs_running 1'
	host_file /proc/meminfo $'MemTotal: 4000000 kB\nMemAvailable: 3000000 kB'
	host_file /proc/pressure/memory 'some avg10=0.00 avg60=0.00'
	host_file /run/xen-msrshim-check 'load 1 marker'
	host_file /sys/hypervisor/type xen
	host_file /sys/hypervisor/version/extra .5-marker
	host_file /sys/hypervisor/msrshim/refused_count 1
	host_file /sys/kernel/debug/xen-msrshim/storms '0x606 read ended 50 marker (via /dev/cpu/N/msr)
0x34 read ended 50 marker_probe [marker]'
	host_file /sys/kernel/debug/xen-msrshim/summary $'hook: ftrace\n0x606 MSR_RAPL_POWER_UNIT read 5 marker (via /dev/cpu/N/msr)'
	for name in watch=5 enforce=Y; do host_file "/sys/module/xen_msrshim/parameters/${name%=*}" "${name#*=}"; done
	for name in sys_vendor product_name board_vendor board_name bios_version bios_date; do
		host_file /sys/class/dmi/id/$name marker
	done
}

# A report is made on a host that has the marker for its name too.
report() {
	# shellcheck disable=SC2016 # the inner shell expands it
	unshare --map-root-user --uts sh -c 'hostname marker.example.org; exec "$@"' sh "$CHECK" --report "$@" >report 2>errors || true
}

# private NAME OPTION...
private() {
	report "${@:2}"
	like "$1: the report is whole, and has no marker" "$(grep -i marker report || true; cat errors; tail -n 1 report)" '^== End of the report'
	is "$1: the replay has the report's own verdict" "$("$CHECK" --replay report --verbose 2>&1 || true)" \
		"$(sed '/^Made by/,$d' report)"
}

facts() { { "$CHECK" --json "$@" || true; } | jq -c '[.result, .causes, [.leads[].lead], .pcpus, .settings]'; }
next_step() { json .next "$@"; }

marked_host
private "a slow host"
is "the replay has the result, causes, leads and pCPUs of a check that makes no report" "$(facts --replay report)" "$(facts)"
is "the replay has its notes on the next boot" "$(json '.notes[]' --replay report | grep -c 'keeps .*from loading')" 1
like "those are the host's" "$(facts)" '^\["CRITICAL",\[\{"cause":"governor".*"debug-build".*"mitigations"'
for kept in 'xen_commandline : [...] smt=0,[...] cpufreq=xen:powersave dom0_mem=4G' 'RDMSR from 0x606 [...] [MSR_RAPL_POWER_UNIT]' \
	'| xen_msrshim.enforce=Y' 'options xen-msrshim watch=5 # [...]' '.cfg: cpufreq=xen:powersave' \
	'6.1.0-9-amd64' '6.12.1-local' '0x606 read ended 50 [...] (via /dev/cpu/N/msr)'; do
	like "the report still has '$kept'" "$(grep -cF -- "$kept" report)" '^[1-9]'
done
is "a file that another of its name hides is not read under an alias either" "$(grep -c watch=6 report)" 0

private "a guest that stops a repair" --repair --parked
tool_says list 'Name ID Mem VCPUs State Time(s)' 'Domain-0 0 512 1 r----- 1.0'
tool_says 'cpu-online 2' 'marker is online'
private "a repair with parked threads" --repair --parked
tool_says error 'libxl: error: Domain marker: Permission denied' 'marker'
private "tools that fail"
private "tools that fail a repair" --repair --parked
marked_host
rm -r "$SHIM"
private "a module that was refused"
like "the refusal is still named" "$(check --replay report)" 'last attempt to load the module failed'
rm -r "$XEN_MSRSHIM_ROOT/sys/bus"
private "a guest"

while IFS='|' read -r where script; do
	marked_host
	find "$XEN_MSRSHIM_ROOT" says -type f -exec sed -i "$script" {} +
	private "a marker $where of every file and tool"
done <<'END'
after each line|s/$/ marker/
glued to each line|s/$/marker/
before each line|s/^/marker /
between the lines|a marker
as the second word in each line|s/ / marker /
as each value|s/\([=:] *\)[^ ]*/\1marker/g
END

marked_host
"$CHECK" --report >report || true
sed 's/in format 2/in format 1/; s/^clock of the run/clock for storms/
	s/^\(xenpm get-cpu-topology:\).*/\1 marker/; s/#[0-9]*\.cfg/marker.cfg/' report >old
like "a report of format 1 can be made into a private one" \
	"$(grep -c marker old) $({ "$CHECK" --replay old --report || true; } | tee new | grep -c marker || facts --replay new)" '^[1-9] 0.\["CRITICAL"'

# The first three lines are in the wording of release 1.3, and the others in today's.
while IFS='|' read -r logged kept; do
	host_file /dev/kmsg "5,1,0,-;xen-msrshim: $logged"
	like "a report keeps '${kept:-$logged}' from the driver's log" \
		"$({ "$CHECK" --quick --report || true; } | grep -cF -- "xen-msrshim: ${kept:-$logged}")" '^1$'
done <<'END'
this repair made pCPUs 0-1 no faster
pCPU 0 is no longer held by ACPI, but ok
resume: pCPUs: 2 cleared; status unverified (writes are blind, since this Xen has no XENPF_msr_op)
pCPUs 0-1 were not throttled just now
pCPU 0 is no longer held by ACPI; the state is now ok
resume: pCPUs: 2 cleared; status unverified (dom0 can switch throttling off, but cannot read the setting back)
Xen does not offer XENPF_msr_op any more: pCPUs: 2 cleared; status unverified
rule 0x34=stub:0x1 dropped: marker|rule 0x34=stub:0x1 dropped[...]
reads of MSR 0x34 by marker, and this storm goes on (outcome: spread) because|reads of MSR 0x34 [...] (outcome: spread) [...]
END

like "a step names a file that has a plain name" "$(next_step)" ' /etc/default/grub.d/marker.cfg'
like "a replay's step does not name an alias" "$(next_step --replay report)" ' /etc/default/grub.d/\*'
mv "$XEN_MSRSHIM_ROOT"/etc/default/grub.d/{marker.cfg,'a, and type marker.cfg'}
like "a file's name does not write a step" "$(next_step | grep -v marker)" ' /etc/default/grub.d/\*'
like "a file's name in a crafted report does not" \
	"$(sed 's/marker.cfg/a, and type marker.cfg/' old | next_step --replay - | grep -v marker)" ' /etc/default/grub.d/\*'
# shellcheck disable=SC2016 # it must stay text
tool_says info 'xen_commandline : cpufreq=xen:powersave;$(marker)'
like "Xen's command line does not write a step" "$(next_step | grep -v marker)" 'replace cpufreq=xen:powersave'
like "Xen's command line in a crafted report does not" \
	"$(sed '/xen_commandline/s/powersave/&,\\x09type\\x09marker/' old | next_step --replay - | grep -v marker)" 'replace cpufreq=xen:powersave'

done_testing
