#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check says when the cure will not survive a reboot, and the units run before each toolstack.
. "${0%/*}/check.sh"

notes() { json '.result, .notes[]' --quick | sed 's/ as root://'; }

# A host that the module has cured, and that loads it at each boot.
cured() {
	host "cleared throttled_count=1" "$@"
	distribution debian
	host_file /usr/lib/modules-load.d/xen-msrshim.conf $'# a comment\nxen-msrshim'
}

cured
is "a module that loads at each boot gets no note" "$(notes)" OK
while IFS='|' read -r file text place; do
	cured
	host_file "$file" "$text"
	like "'$text' in $file is named" "$(notes)" "^OK.[^.]*$place.* keeps xen-msrshim from loading"
done <<'END'
/etc/modprobe.d/no.conf|blacklist xen_msrshim|line 1 of /etc/modprobe.d/no.conf
/lib/modprobe.d/no.conf|install xen-msrshim /bin/false|line 1 of /lib/modprobe.d/no.conf
/proc/cmdline|ro modprobe.blacklist=pcspkr,xen-msrshim quiet|command line
/proc/cmdline|module_blacklist=xen_msrshim|command line
END
cured
host_file /etc/modprobe.d/no.conf $'#blacklist xen-msrshim\nblacklist xen-msrshim2\ninstall xen-msrshim /sbin/modprobe -i xen-msrshim'
host_file /proc/cmdline 'modprobe.blacklist=xen_msrshim_x,pcspkr'
is "a comment, another module's name and a wrapper block nothing" "$(notes)" OK

cured
host_file /etc/modules-load.d/xen-msrshim.conf ''
like "a file that masks the package's is seen" "$(notes)" 'not set to load.* echo xen-msrshim >>/etc/modules-load.d/[a-z-]*\.conf$'
step=$(notes | sed -n 's/.* run echo \(.*\) >>/\1 /p')
host_file "${step#* }" "${step% *}"
is "the step for that ends the note" "$(notes)" OK
while IFS='|' read -r file text; do
	cured
	rm "$XEN_MSRSHIM_ROOT/usr/lib/modules-load.d/xen-msrshim.conf"
	like "without $file the module is not set to load" "$(notes)" '^OK.xen-msrshim is not set to load'
	host_file "$file" "$text"
	is "'$text' in $file loads it" "$(notes)" OK
done <<END
/etc/modules|xen_msrshim watch=5
/etc/modules-load.d/mine.conf| xen-msrshim
/proc/cmdline|modules-load=loop,xen-msrshim
/lib/modules/$(uname -r)/modules.builtin|kernel/drivers/xen/msrshim/xen-msrshim.ko
END
host "cleared throttled_count=1"
is "nothing is claimed where the system's configuration cannot be seen" "$(notes)" OK

cured "offline parked=1 throttled_count=1"
like "parked threads that were repaired by hand need their unit" "$(notes)" '^OK.*systemctl enable xen-msrshim-parked.service$'
mkdir -p "$XEN_MSRSHIM_ROOT/etc/systemd/system/multi-user.target.wants"
ln -s /lib/systemd/system/xen-msrshim-parked.service "$XEN_MSRSHIM_ROOT/etc/systemd/system/multi-user.target.wants/"
is "that note ends once the unit is enabled" "$(notes)" OK

for unit in parked livepatch; do
	is "xen-msrshim-$unit.service runs before each toolstack" \
		"$(sed -n 's/^Before=//p' "$TOP/tools/systemd/xen-msrshim-$unit.service" | xargs -n 1 | sed 's/\.service$//' | sort | xargs)" \
		"libvirt-guests libvirtd qubesd virtxend xapi xendomains xenopsd-xc"
done

done_testing
