#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# scripts/migrate-settings writes out what a stored setting meant up to release 1.2, and harms no file.
# The real modprobe reads the result.
. "${0%/*}/../rig/rig.sh"

need kmod mawk
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
root="$work/a root"
folder=$root/etc/modprobe.d
file=$folder/mine.conf

# Debian's awk is mawk, and that of XCP-ng and Qubes is gawk. Installing gawk would make it this machine's.
gawk=$(cached gawk "$(digest "$(version bookworm gawk)")" "" unpack bookworm gawk libsigsegv2 libmpfr6 libreadline8)
install -D /dev/stdin "$work/gawk/awk" <<<"#!/bin/sh
LD_LIBRARY_PATH=$gawk/usr/lib/x86_64-linux-gnu:$gawk/lib/x86_64-linux-gnu exec $gawk/usr/bin/gawk \"\$@\""
install -D /dev/stdin "$work/mawk/awk" <<<$'#!/bin/sh\nexec mawk "$@"'

fresh_root() { rm -rf "$root" && mkdir -p "$folder" "$root/proc"; }
migrate() { PATH=$work/bin:$work/$awk:$PATH "$TOP/scripts/migrate-settings" "${1-$root}" 2>&1 && echo "exit 0" || echo "exit $?"; }
listing() { find "$root" ! -type d -printf '%P %i %s %T@\n' | sort; }

# What modprobe would give the kernel, and its complaints.
options() { modprobe -C "$folder" -c 2>&1 | sed -n '/^libkmod/p; s/^options xen_msrshim //p' | tr -s ' \r\n' ' ' | sed 's/^ //; s/ $//'; }

# becomes STORED OPTIONS: STORED is for printf's %b. A second run must find nothing to do.
becomes() {
	fresh_root
	printf '%b\n' "options xen-msrshim $1" >"$file"
	is "$awk: '${1//#/\\#}' becomes '${2//#/\\#}'" "$(migrate | tail -n 1), $(options), $(migrate)" "exit 0, $2, exit 0"
}

# stays TEXT: a whole file
stays() {
	local before

	fresh_root
	printf '%b' "$1" >"$file"
	before=$(listing)
	is "$awk: '${1//#/\\#}' is not touched" "$(migrate) $(listing)" "exit 0 $before"
}

# corrects WORDS CHANGES: on the kernel's command line
corrects() {
	fresh_root
	echo "root=/dev/sda $1 quiet" >"$root/proc/cmdline"
	is "$awk: the command line '${1//#/\\#}' gets its correction" "$(migrate | sed '/boot loader/d; s/^  //' | paste -sd' ')" "${2:+$2 }exit 0"
}

stored() { grep -v '^#' "$TOP/tests/releases/$1" | paste -sd' '; }

for awk in mawk gawk; do
	becomes 'repair=N # repair only by hand' 'repair=N'
	becomes 'pin=N # never pin dom0' 'pin=N'
	becomes 'watch=30 # ignore_tpc=Y' 'watch=30'
	becomes 'watch=30 # do not enforce here' 'watch=30'
	becomes 'watch=30 # watch and repair more often' 'watch=30'
	becomes 'watch=30 #do not enforce' 'watch=30'
	becomes 'repair=N#repair by hand' 'repair=N'
	becomes '# enforce' ''
	becomes 'watch=5 # a 19" rack\noptions xen_msrshim enforce' 'watch=5 enforce=Y'
	becomes 'rules="0x606=fail # enforce" pin' 'rules="0x606=fail # enforce" pin=Y'
	becomes 'rules=0x606=fail#why pin # pin' 'rules=0x606=fail#why pin=Y'

	becomes 'enforce repair ignore-tpc "pin" audit' 'enforce=Y repair=Y ignore-tpc=Y pin=Y audit'
	becomes 'pin = N' 'pin=N'
	becomes 'enforce = Y ignore_tpc =yes pin On repair = "1"' 'enforce=Y ignore_tpc=Y pin=Y repair=Y'
	becomes 'ignore_tpc =no enforce OFF repair = 0 audit = N' 'ignore_tpc=N enforce=N repair=N audit=N'
	becomes 'enforce = typo pin =' 'enforce=N typo pin=N'
	becomes 'enforce = = Y' 'enforce=N Y'
	becomes 'enforce ="N" pin nO ignore_tpc =nein' 'enforce=N pin=N ignore_tpc=N'
	becomes 'audit enforce ignoretpc = N' 'audit enforce=N ignoretpc = N'
	becomes 'enforce\noptions xen-msrshim off' 'enforce=N off'

	becomes 'ignore_tpc=Y,repair=N' 'ignore_tpc=Y repair=N'
	becomes 'repair=N,enforce=Y,watch=5' 'repair=N'
	becomes 'repair="yes;pin=never,ignore-tpc=0"' 'repair=Y pin=N ignore-tpc=N'
	becomes 'repair=never ignore_tpc=Yep' 'repair=N ignore_tpc=Y'
	becomes 'ignore_tpc=Y, repair=N' 'ignore_tpc=Y repair=N'
	becomes 'repair=N repair=typo ignore_tpc=yes/no ignore_tpc=10' 'repair=N'

	becomes '\tenforce\t=\tY\r' 'enforce=Y'
	becomes 'enforce \\\n = \\\n N pin' 'enforce=N pin=Y'
	becomes 'enf\\\norce' 'enforce=Y'
	becomes 'pin=N#why \\\nenforce' 'pin=N enforce=Y'
	becomes 'pin=N \\ # why\noptions xen-msrshim watch=5' 'pin=N watch=5'
	becomes "enforce \\\\" 'enforce=Y'

	stays ''
	stays 'options xen-msrshim dyndbg="format # enforce +p"\n'
	stays 'options xen-msrshim repair=off enforce=" Yes " "pin=0" audit watch=010 epb=power\r\n'
	stays 'options xen-msrshim rules="0x606=fail # enforce" \\\n\tignore_tpc=TRUE'
	stays '# options xen-msrshim enforce\n# and \\\noptions xen-msrshim enforce\n'
	stays 'options xen-msrshim2 enforce # why\noptions other pin\ninstall xen-msrshim /bin/true # repair\n'
	# These stopped the load, and so meant nothing.
	stays 'options xen-msrshim enforce=yep pin=N,enforce=Y repair=maybe ignore_tpc= Y\n'

	corrects 'xen_msrshim.repair=N xen_msrshim.audit enforce other.pin' ''
	corrects 'xen_msrshim.enforce ro 0' '- xen_msrshim.enforce + xen_msrshim.enforce=Y'
	corrects 'xen_msrshim.pin = N # xen-msrshim.repair 0' \
		'- xen_msrshim.pin = N + xen_msrshim.pin=N - xen-msrshim.repair 0 + xen-msrshim.repair=N'
	corrects "$(stored 1/cmdline)" '- xen-msrshim.ignore_tpc + xen-msrshim.ignore_tpc=Y'
	corrects "$(stored 3/cmdline)" "- xen_msrshim.enforce + xen_msrshim.enforce=Y \
- xen-msrshim.audit = off + xen-msrshim.audit=N \
- xen_msrshim.ignore_tpc=yep,pin=N + xen_msrshim.ignore_tpc=Y xen_msrshim.pin=N \
- xen_msrshim.repair=never + xen_msrshim.repair=N"

	fresh_root
	printf '%b' 'options other a # b\r\noptions xen_msrshim pin=N # caf\xe9\r\n' \
		'options xen-msrshim \\\n\twatch=30 \\\n#\tenforce=Y\\\n\trepair\n' >"$file"
	migrate >/dev/null
	is "$awk: comments go above their line, and the layout, CRLF and other lines stay" "$(cat "$file")" \
		"$(printf '%b' 'options other a # b\r\n# caf\xe9\r\noptions xen_msrshim pin=N\r\n' \
			'#\tenforce=Y\noptions xen-msrshim \\\n\twatch=30 \\\n\trepair=Y')"
done

fresh_root
cp "$TOP/tests/releases/1/modprobe.conf" "$file"
is "release 1's file needs no change" "$(migrate)" "exit 0"
cp "$TOP/tests/releases/2/modprobe.conf" "$file"
migrate >/dev/null
is "release 2's file changes only in its bare switch" "$(cat "$file")" "$(sed 's/ enforce / enforce=Y /' "$TOP/tests/releases/2/modprobe.conf")"
cp "$TOP/tests/releases/3/modprobe.conf" "$file"
migrate >/dev/null
is "release 3's file keeps its meaning" "$(options)" \
	'ignore_tpc=Y repair=N enforce=Y pin=N audit=N watch=30 epb=power rules="0x606=fail,0x34=stub:3 # for turbostat"'
is "each rewrite leaves a copy of its own" "$(cat "$file".before-1.3{,.2})" "$(cat "$TOP"/tests/releases/[23]/modprobe.conf)"

fresh_root
printf '%b' '\noptions xen-msrshim enforce # \e[2J\n' >"$file"
chmod 440 "$file"
if [ "$(id -u)" = 0 ]; then
	chown 12:34 "$file"
fi
attributes=$(stat -c '%a %u %g' "$file")
is "it says what it changed, where the copy is, and what else may have the old file" "$(migrate)" "\
xen-msrshim: rewrote $file, so that its settings keep their meaning in release 1.3 and later. \
The old file is $file.before-1.3. The changes are:
  line 2:
  - options xen-msrshim enforce # ?[2J
  + # ?[2J
  + options xen-msrshim enforce=Y
xen-msrshim: the initramfs may still have the old settings. \
If the initramfs loads this module, rebuild it with update-initramfs -u or dracut -f.
exit 0"
is "the file and its copy keep the mode and owner, and nothing else is left" "$(stat -c '%a %u %g' "$folder"/* | xargs)" "$attributes $attributes"

fresh_root
mkdir -p "$root"/{srv,{run,usr/lib,usr/local/lib}/modprobe.d} "$folder/folder.conf"
ln -s usr/lib "$root/lib"
(cd "$root" && tee srv/linked ../outside etc/modprobe.d/{a=b.conf,unread} run/modprobe.d/run.conf usr/local/lib/modprobe.d/local.conf \
	usr/lib/{linked,modprobe.d/{vendor,a=b,masked}.conf} <<<'options xen-msrshim enforce' >/dev/null)
ln -s ../../srv/linked "$folder/link.conf"
ln -s ../../usr/lib/linked "$folder/link-to-package.conf"
ln -s "$work/outside" "$folder/outside.conf"
ln -s /dev/null "$folder/masked.conf"
ln -s absent "$folder/dangling.conf"
said=$(migrate)
is "the admin's files are rewritten, and no others" "$(cd "$work" && grep -rl enforce=Y | cut -d/ -f2- | sort | xargs)" \
	"etc/modprobe.d/a=b.conf run/modprobe.d/run.conf srv/linked usr/local/lib/modprobe.d/local.conf"
is "a link stays a link" "$(readlink "$folder/link.conf")" ../../srv/linked
is "each file of a package that modprobe reads is named once, with its correction" \
	"$(grep -A3 "belongs to a package" <<<"$said" | grep -o '/usr/lib/[^ ]*\|+ .*' | xargs) ${said##*$'\n'}" \
	"/usr/lib/linked + options xen-msrshim enforce=Y /usr/lib/modprobe.d/vendor.conf + options xen-msrshim enforce=Y exit 0"

# Root may write anywhere, so a command that fails stands for a full or read-only disk.
for command in mktemp cp mv; do
	fresh_root
	echo 'options xen-msrshim pin' | tee "$file" >"$folder/other.conf"
	before=$(listing)
	install -D /bin/false "$work/bin/$command"
	like "where $command fails, each file is named with its correction" "$(migrate)" '^(xen-msrshim: cannot rewrite [^+]*\+ options xen-msrshim pin=Y.){2}exit 1$'
	is "where $command fails, nothing is changed or left behind" "$(listing)" "$before"
	rm -r "${work:?}/bin"
done

for word in '' --help "$work/absent"; do
	like "'${word##*/}' for ROOT is bad usage" "$(migrate "$word")" 'usage: .*exit 2$'
done

done_testing
