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
	host_file '/etc/modprobe.d/a: (b)|.conf' $'options xen-msrshim enforce=Y\n# \\x41 \xff\033[2J ``` '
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
		check "${@:2}" $format | timeless >live
		odd_host
		"$CHECK" "${@:2}" --report >report || true
		rm -r "$XEN_MSRSHIM_ROOT"
		is "$1 replays with $format" "$(check --replay report $format | timeless)" "$(cat live)"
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
echo 'echo "xl: secret guest: Permission denied" >&2; exit 1' >>bin/xl
like "a report has the error of an xl that fails, and not what that printed before" \
	"$("$CHECK" --report --quick >failed || grep -c secret failed || cat failed)" '^0.*xl vcpu-list \(error 5\): xl: \[\.\.\.\] Permission denied'
cp xl bin/xl
is "a replay of a report as a report loses nothing" "$("$CHECK" --replay report --report | sed -n '/^== What/,$p')" \
	"$(sed -n '/^== What/,$p' report)"
is "a report is printable ASCII" "$(LC_ALL=C grep -c '[^ -~]' report)" 0
is "the checksum is gzip's CRC-32 of the lines" "$(sed -n 's/.*with checksum \(.*\)\./\1/p' report)" \
	"$(sed '1,/^== What/d; $d' report | gzip | tail -c 8 | od -An -N4 -tx4 | tr -d ' ')"

"$CHECK" --repair --report >repaired || true
: >"$SHIM/repair"
ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=%file,%process,%network,nanosleep,clock_nanosleep \
	"$CHECK" --replay repaired >said || true
like "a replay opens the report, and then touches nothing" "$(sed '1,/open.*"repaired"/d' calls | grep -vE 'exit|fstatat\([0-9]+, ""' || cat said "$SHIM/repair")" \
	'^CRITICAL: .*firmware.*BEFORE'

# takes NAME COMMAND...: $report, as that has changed it
takes() { is "format $format is taken $1" "$("${@:2}" <"$report" | check --replay -)" "$wanted"; }
# refuses NAME REGEX COMMAND...
refuses() {
	like "format $format is refused $1" "$("${@:3}" <"$report" | check --replay -)" \
		"^xen-msrshim-check: cannot replay -: [^|]*$2.*exit 3\$"
}

cp "$TOP/tests/reports/credit2-pinned.txt" format-1
"$CHECK" --replay format-1 --report >format-2 || true
for format in 1 2; do
	report=format-$format
	wanted=$(check --replay $report)
	like "format $format has its verdict" "$(grep '^== What' $report) $wanted" "format $format .*WARNING: vCPUs.*exit 1\$"

	takes "with CRLF" sed 's/$/\r/'
	takes "in a fence, with text around it" sed -e '1i Hello – \\*,\n\n```text' -e '$a ```\nThanks: me'
	takes "as a quotation in a mail" sed 's/^/> /; s/ *$//'
	takes "as a quotation in a quotation" sed 's/^/>> > /'
	takes "as an indented block" sed 's/^/    /'
	takes "with blanks for tabs, and empty lines between" sed 's/\t/    /g; G'
	takes "with more blanks between its words" sed 's/ /  \t/g'
	takes "with non-breaking spaces" sed 's/ /\xc2\xa0/g'
	takes "with non-breaking spaces in Latin-1" sed 's/ /\xa0/g'

	refuses "without its end" "end is cut off" sed '$d'
	refuses "without its beginning" "beginning is cut off" tail -n 5
	refuses "if it lacks a line" "missing or were wrapped" sed '/pcpu0.state/d'
	refuses "if a mail has wrapped it" "missing or were wrapped" fold -s -w 70
	refuses "if its lines were joined" "joined|cut off" tr '\n' ' '
	refuses "with a mark before each line" "each has a prefix" sed 's/^/# /'
	refuses "with typographic dashes" "typographic dashes" sed 's/---/\xe2\x80\x94/g'
	refuses "with typographic dashes in its first line" "typographic dashes" sed 's/-/\xe2\x80\x93/g'
	refuses "with one dash for three" "changed" sed '/^| [0-9]/s/ --- / - /'
	refuses "with one dash for an option's two" "changed" sed 's/^option --/option -/'
	refuses "with a terminal's colours" "escape sequences" sed 's/cpu_mhz/\x1b[31m&\x1b[m/'
	refuses "with Markdown's backslashes" "backslashes" sed 's/_/\\_/g'
	refuses "with Markdown's backslashes in its first line" "backslashes" sed 's/[-=]/\\&/g'
	refuses "with HTML's entities" "HTML" sed '/^|/s/ /\&nbsp;/2'
	refuses "in quoted-printable" "quoted-printable" sed 's/=/=3D/g'
	refuses "if it is compressed" "gzip" gzip
	refuses "in UTF-16" "UTF-16" iconv -t UTF-16
	refuses "in UTF-16 without a byte order mark" "UTF-16" iconv -t UTF-16BE
	refuses "with a NUL" "NUL" sed 's/cpu_mhz/&\x00/'
	refuses "beside a second report" "more than one report" cat - report
done
refuses "with another digit" "checksum is wrong" sed 's/^run by root: 1/run by root: 0/'
refuses "with a blank inside a number" "checksum is wrong" sed 's/nominal_speed: ./& /'
refuses "with two lines exchanged" "checksum is wrong" sed '/^option --measure/{h;d}; /^option --parked/G'
refuses "without its checksum" "checksum is cut off" sed 's/, with checksum.*//'
refuses "under a later number" "format that this release does not know" sed 's/in format 2$/in format 3/'
format=1 report=format-1 refuses "if stars for the host's name hide a vCPU's state" "release 1.3 has put stars" sed 's/ -b- / -*- /'
format=1 report=format-1 refuses "if a line has become a question" "changed or wrapped" sed 's/^| cpu_mhz/cpu_mhz/'
like "a report of release 1.2 is named" "$(printf 'OK: x\n\n== Versions\nxen-msrshim-check 1.2\n' | check --replay -)" \
	'from release 1.2.*exit 3$'
like "an empty file is refused" "$(check --replay /dev/null)" 'holds no report.*exit 3$'
truncate -s 1T large
like "a file of over 64 MB is refused without being read" "$(check --replay large)" 'larger than 64 MB.exit 3$'
like "a stream without an end is refused" "$(check --replay /dev/zero)" 'larger than 64 MB.exit 3$'
is "a missing file is the plugin's first line" "$("$CHECK" --plugin --replay none 2>/dev/null || echo $?)" \
	$'UNKNOWN: cannot replay none: No such file or directory\n3'
like "--replay with --repair is refused" "$(check --replay report --repair)" 'cannot go with .*--repair.*exit 3$'

wanted=$(check --replay report)
static=$(static_check)/static/xen-msrshim-check
is "the static check needs no library, and gives the same verdict" \
	"$(readelf -d "$static" | grep -c NEEDED || CHECK=$static check --replay report)" "0"$'\n'"$wanted"

done_testing
