#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# --report and --replay: the same verdict anywhere, from a report as people send it.
. "${0%/*}/check.sh"

need strace
cd "$WORK"
install /dev/stdin bin/xl <<END
#!/bin/sh
case \$1 in
list) printf '%s\n' 'Name ID Mem VCPUs State Time(s)' 'Domain-0 0 512 1 r----- 1.0' 'secret guest 1 256 1 r----- 1.0' ;;
vcpu-list) printf '%s\n' 'Name ID VCPU CPU State Time(s) Affinity (Hard / Soft)' 'secret guest 1 0 0 -b- 1.0 all / all' ;;
sched-credit2) printf '%s\n' 'Cpupool secret: ratelimit=1000us' 'Name ID Weight Cap' 'secret guest 1 256 10' ;;
info) printf '%s\n' 'host : secret-host' 'xen_version : 4.17' ;;
dmesg) printf '%s\n' '(d1) secret-guest: MSR' '(XEN) Xen version 4.17 (secret@example.org) (gcc) debug=y today' \\
	'(XEN) CPU0: Temperature above threshold' ;;
esac
END

odd_host() {
	host "cleared speed=2100 throttled_count=1 parked=0" "offline parked=1" "throttled speed=500 temperature=41000"
	host_file '/etc/modprobe.d/a: (b)|.conf' $'options xen-msrshim enforce # \\x41 \xff\033[2J ``` '
	host_file /etc/modprobe.d/other.conf 'options iscsi password=secret'
	host_file /proc/cmdline 'root=/dev/secret-vg/root xen_msrshim.pin'
	host_file /sys/class/dmi/id/product_serial secret-serial
	host_file /dev/kmsg '6,1,1,-;usb 1-1: SerialNumber: secret-serial'
}

# replays NAME OPTION...: in each format, as the host itself does, once the host has gone
replays() {
	local format

	for format in --verbose --json; do
		odd_host
		check "${@:2}" $format >live
		odd_host
		"$CHECK" "${@:2}" --report >report || true
		rm -r "$XEN_MSRSHIM_ROOT"
		is "$1 replays with $format" "$(check --replay report $format)" "$(cat live)"
	done
	like "$1 has its own verdict, and no name or serial number" "$(grep -c secret report) $(cat report)" \
		'^0 .*(CRITICAL|UNKNOWN): .*End of the report'
}

replays "a repair" --repair
replays "a measuring check"
replays "a check that accepts a cause" --accept parked
replays "a quick check" --quick
odd_host
for format in --plugin --prometheus; do
	is "a quick check replays with $format" "$(check --replay report $format)" "$(check $format)"
done
like "a report that a guest has stopped does not name the guest" \
	"$("$CHECK" --repair --parked --report >stopped || grep -c secret stopped || check --replay stopped)" '^0.UNKNOWN: .*guest exists.*exit 3$'
cp bin/xl xl
echo 'echo "xl: it broke" >&2; exit 1' >>bin/xl
like "a report has the error of an xl that fails, and not what that printed before" \
	"$("$CHECK" --report --quick >failed || grep -c secret failed || cat failed)" '^0.*xl vcpu-list \(error 5\): xl: it broke'
cp xl bin/xl
is "a replay of a report as a report loses nothing" "$("$CHECK" --replay report --report | sed -n '/^== What/,$p')" \
	"$(sed -n '/^== What/,$p' report)"
is "a report is printable ASCII" "$(LC_ALL=C grep -c $'[^ -~\t]' report) $(grep -c '\\xff' report)" "0 1"

"$CHECK" --repair --report >repaired || true
: >"$SHIM/repair"
ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=%file,%process,%network,nanosleep,clock_nanosleep \
	"$CHECK" --replay repaired >said || true
like "a replay opens the report, and then touches nothing" "$(sed '1,/open.*"repaired"/d' calls | grep -vE 'exit|fstatat\([0-9]+, ""' || cat said "$SHIM/repair")" \
	'^pCPU .*BEFORE.*firmware.$'

wanted=$(check --replay report)
# takes NAME COMMAND...: the report, as that has changed it
takes() { is "a report is taken $1" "$("${@:2}" <report | check --replay -)" "$wanted"; }
takes "with CRLF" sed 's/$/\r/'
takes "in a fence, with text around it" sed -e '1i Hello,\n\n```text' -e '$a ```\nThanks: me'
takes "as a quotation in a mail" sed 's/^/> /; s/ *$//'
takes "as an indented block" sed 's/^/    /'
takes "with blanks for tabs, and empty lines between" sed 's/\t/    /g; G'

# refuses NAME REGEX COMMAND...
refuses() { like "$1" "$("${@:3}" <report | check --replay -)" "^xen-msrshim-check: cannot replay -: [^|]*$2.*exit 3\$"; }
refuses "a report without its end is named as cut off" "end is cut off" sed '$d'
refuses "a report without its beginning is named as cut off" "beginning is cut off" tail -n 5
refuses "a report that lacks a line is refused" "missing or were wrapped" sed '/pcpu2.state/d'
refuses "a report that a mail has wrapped is refused" "missing or were wrapped" fold -s -w 60
refuses "a later format is named" "format that this release does not know" sed 's/in format 1$/in format 2/'
refuses "a report of release 1.2 is named" "from release 1.2" printf 'OK: x\n\n== Versions\nxen-msrshim-check 1.2\n'
refuses "an empty file is refused" "holds no report" true
truncate -s 1T large
like "a file of over 64 MB is refused without being read" "$(check --replay large)" 'larger than 64 MB.exit 3$'
like "a stream without an end is refused" "$(check --replay /dev/zero)" 'larger than 64 MB.exit 3$'
is "a missing file is the plugin's first line" "$("$CHECK" --plugin --replay none 2>/dev/null || echo $?)" \
	$'UNKNOWN: cannot replay none: No such file or directory\n3'
like "--replay with --repair is refused" "$(check --replay report --repair)" 'neither look nor repair.*exit 3$'

static=$(static_check)/static/xen-msrshim-check
is "the static check needs no library, and gives the same verdict" \
	"$(readelf -d "$static" | grep -c NEEDED || CHECK=$static check --replay report)" "0"$'\n'"$wanted"

done_testing
