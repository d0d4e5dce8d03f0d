#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The forms of the check's steps that last, followed as printed on a real Debian dom0, which is then booted again.
# The rig has no boot loader, so it gives Xen the options that update-grub has written to grub.cfg.
. "${0%/*}/../system/causes.sh"

need_debian
work=$CACHE/lasting-work
root=$work/root
# systemd starts slowly on four CPUs that take turns.
TIMEOUT=1500

start() {
	boot icount=yes cpufreq=yes smp=4,cores=2,threads=2 vcpus=1 disk="$work/disk" linux="$work" \
		linux_args="root=/dev/sda rw" memory=768 xen_args="$1"
	must 'systemctl is-system-running --wait'
	slow_down
}

reboot() {
	local options

	options=$(dom0 'sync; sed -n "s/.*multiboot.*xen.*placeholder\([^$]*\).*/\1/p" /boot/grub/grub.cfg | head -n 1')
	start "$options"
}

# follow REGEX COMMAND: if the step's lasting part says that, type this, with its \1 to \9
follow() {
	must "$(jq -r .step.lasting <<<"$said" | sed -En "s#.*$1.*#$2#p" | grep . || echo 'false no such step')"
}

# Debian's own script loads xen-acpi-processor, so that is taken out, as on a host that lacks it.
copy_system "$(debian_system)" "$root"
logged "$work/log" inside "$root" "apt-get update
	apt-get install xen-hypervisor-4.17-amd64 xen-utils-4.17 grub2-common grub-pc-bin dkms make gcc libc6-dev
	make -C /root/xen-msrshim install
	mkdir -p /boot/grub
	ln -s /sbin/modprobe /sbin/rmmod /bin/
	echo 'GRUB_CMDLINE_XEN_DEFAULT=\"smt=0 cpufreq=xen:powersave\"' >>/etc/default/grub.d/xen.cfg
	sed -i /xen-acpi-processor/d /etc/init.d/xen"
make_disk "$root" 6.1 "$work"

start 'smt=0 cpufreq=xen:powersave'
is "the unit for parked threads is off by default" "$(registers 0x19a)" "0x0 0x10 0x0 0x10"
# The model loses no time during the boot, so the module has seen no throttling yet.
poke "$THROTTLED"
must 'rmmod xen-msrshim; modprobe xen-msrshim'
finds "the step for parked threads names that unit" '^CRITICAL parked:.*To make it last, run systemctl enable xen-msrshim-parked.service'
follow 'To make it last, run (.*)' '\1'
take_step
model_set ask '"all:800"'
finds "the step for xen-acpi-processor has a form that lasts" '^CRITICAL no-cpufreq:0,2 \|.*Run modprobe xen-acpi-processor > .*modules-load'
follow 'To make it last, run (.*)' '\1'
take_step
finds "Xen's option is named as the cause" '^CRITICAL governor:0,2 \|[^|]*has cpufreq=xen:powersave'
follow 'replace ([^ ]*) by ([^ ]*) in ([^ ]*), and run (.*)' 'sed -i s/\1/\2/ \3 \&\& \4'
step_cures "the steps cure this boot"

poke "$THROTTLED"
must 'xen-msrshim-check --repair --parked'
finds "throttling that has come back is sent to enforce=Y" '^OK \|[^|]*\| Throttling has come back.*BMC'
take_step
advice=$said
finds "the check notes that a reboot will reset that" '^OK \|.*\| These settings are not saved.*enforce=Y'
said=$advice
follow 'add the line "([^"]*)" to (/etc/modprobe[^ ]*)\.$' 'echo \1 >>\2'

reboot
like "the next boot has Xen's new option" "${MACHINE[xen_args]}" 'smt=0 cpufreq=xen *$'
is "the unit has repaired the parked threads, and parked them again" "$(registers 0x19a) $(dom0 xl info nr_cpus)" "0x0 0x0 0x0 0x0 2"
says "the unit ended before guests could start" 'cd /; [ "$(systemctl show -P ExecMainExitTimestampMonotonic xen-msrshim-parked)" -le \
	"$(systemctl show -P InactiveExitTimestampMonotonic xendomains)" ] && systemctl show -P Result xen-msrshim-parked' success
finds "after the reboot the check finds nothing, and has no note" '^OK \|[^|]*\|[^|]*$'
near "after the reboot the host is fast, by Xen's own averages" \
	"$(dom0 'busybox timeout 5 sh -c "while :; do :; done" & for pcpu in 0 2; do xl vcpu-pin 0 0 $pcpu; sleep 0.2
		xenpm get-cpufreq-average $pcpu >/dev/null; sleep 0.1; xenpm get-cpufreq-average $pcpu; done; kill $!' |
		awk '/^average/ { print int($NF / 1000) }' | xargs)" "2700 2700"
says "after the reboot enforce is on" 'get $PARAM/enforce' Y
halt
rm -rf "$work"

boot icount=yes xen=4.17+source smp=4,cores=2,threads=2 xen_args=sched-gran=core with="xl flock xenpm" files="$(livepatch_files)"
expect_message "$LIVEPATCH_TIMED_OUT"
slow_down
must 'echo ID=debian >/etc/os-release; modprobe xen-msrshim; mkdir -p /var/cache/xen-msrshim; mv /msr-op.livepatch /var/cache/xen-msrshim/$(xl info build_id)-0123456789ab.livepatch'
finds "under sched-gran=core the step for a thread that is out of reach is the live patch" \
	'^CRITICAL [^|]*\|[^|]*\| [^|]*run xen-msrshim-livepatch apply'
step_cures "that step cures the host"
is "that step reaches every thread" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

done_testing
