#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each distribution gets steps in its own form, and an unknown system gets no distribution's commands.
. "${0%/*}/check.sh"

fake_tools xl xenpm

# Each of these makes a host with one trouble.
powersave() {
	host "cleared speed=800"
	printf '%s\n' 'cpu id : 0' 'cpuinfo frequency : max [2100000] min [800000]' 'current_governor : powersave' \
		'scaling frequency : max [2100000] min [800000]' >"$WORK/get-cpufreq-para"
	echo 'xen_commandline : cpufreq=xen:powersave' >"$WORK/info"
}
never_started() {
	powersave
	sed -i 's/powersave/ondemand/; /^scaling/s/$/ cur [800000]/' "$WORK/get-cpufreq-para" "$WORK/info"
	printf '%s\n' 'cpu id : 0' 'total P-states : 2' >"$WORK/get-cpufreq-states"
}
ppc() {
	powersave
	sed -i s/powersave/performance/ "$WORK/get-cpufreq-para"
	printf '%s\n' 'cpu id : 0' 'total P-states : 2' 'usable P-states : 1' 'P0 [2100 MHz]: transition [1]' \
		'*P1 [800 MHz]: transition [1]' >"$WORK/get-cpufreq-states"
}
no_acpi_processor() {
	host "cleared speed=800"
	echo '[CPU0] failed to get cpufreq parameter' >"$WORK/get-cpufreq-para"
}
unreachable() { host "unreachable speed=2100" && echo forbidden >"$SHIM/pinning"; }
parked() { host "cleared speed=2100 throttled_count=1" "offline parked=1"; }
no_memory() { host "ok speed=2100" && host_file /proc/meminfo $'MemTotal: 1671900 kB\nMemAvailable: 100044 kB'; }

# advice TROUBLE ID [ID_LIKE]: the step and the leads, on one line
advice() {
	rm -f "$WORK"/get-* "$WORK/info"
	$1
	distribution "${@:2}"
	json '[.step[], .leads[].text | values] | join(" > ")' | sed 's/ as root://g'
}

while IFS='|' read -r trouble ids wanted; do
	for id in $ids; do like "$trouble on $id" "$(advice "$trouble" "$id")" "$wanted"; done
done <<'END'
powersave|debian ubuntu|ondemand > .*by cpufreq=xen in .*/etc/default/grub, and run update-grub$
powersave|fedora qubes opensuse-leap|ondemand > .*by cpufreq=xen in .* run grub2-mkconfig -o /boot/grub2/grub.cfg$
powersave|alpine|ondemand > .*update-extlinux.* run grub-mkconfig -o /boot/grub/grub.cfg$
powersave|xenenterprise|ondemand > To make it last, run /opt/xensource/libexec/xen-cmdline --set-xen cpufreq=xen$
powersave|gentoo|ondemand > .*by cpufreq=xen on Xen's command line, in the boot loader's settings.$
never_started|debian|governor performance > .* /etc/rc.local.$
never_started|fedora qubes xcp-ng|governor performance > .* /etc/rc.d/rc.local.$
never_started|alpine|governor performance > .* /etc/local.d/xen.start.*rc-update add local
ppc|debian qubes| run modprobe -r xen-acpi-processor && modprobe xen-acpi-processor >
ppc|xcp-ng|lifted, reboot[^>]*$
no_acpi_processor|debian fedora|^Run modprobe xen-acpi-processor > .* >>/etc/modules-load.d/xen-acpi-processor.conf > If that does not help, .*firmware
no_acpi_processor|alpine|^Run modprobe xen-acpi-processor > .* >>/etc/modules >
no_acpi_processor|xcp-ng|--repair > If that does not help, .*firmware
unreachable|debian| run xen-msrshim-livepatch apply > .* systemctl enable xen-msrshim-livepatch.service >
unreachable|xcp-ng fedora|livepatch.rst.* run xen-msrshim-livepatch apply --payload msr-op.livepatch > .* systemctl enable
unreachable|qubes|rebuild Xen as [^ ]*patches.rst says.$
parked|debian|--repair --parked > .* systemctl enable xen-msrshim-parked.service > Caution: [^>]*ends.$
parked|qubes|--repair --parked > .* systemctl enable xen-msrshim-parked.service > .*USB keyboard
parked|alpine|--repair --parked > To make it last, have "xen-msrshim-check --repair --parked" run at each boot
no_memory|debian|dom0_mem=4096M,max:4096M" to /etc/default/grub.d/xen.cfg.*update-grub.*autoballoon
no_memory|xcp-ng|xen-cmdline --set-xen dom0_mem=4096M,max:4096M`\. Caution[^>]*$
no_memory|qubes|the memory\. Raise dom0-mem-boost in /etc/qubes/qmemman.conf, and reboot\. Caution
END

like "a distribution that is like Debian gets Debian's forms" "$(advice powersave linuxmint 'ubuntu debian')" 'update-grub$'
like "a distribution's own ID comes before the ones that it is like" "$(advice powersave xcp-ng 'centos rhel fedora')" xen-cmdline
for trouble in powersave never_started ppc no_acpi_processor unreachable parked no_memory; do
	like "$trouble on an unknown system gets a step, and no distribution's files or commands" \
		"$(advice $trouble gentoo | grep -viE 'grub|systemctl|rc\.local|modules-load|xen-cmdline' || true)" '^[A-Za-z]'
done

done_testing
