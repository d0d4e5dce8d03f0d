# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Guests, which the real xl starts in dom0.

GUEST_ARGS='console=hvc0 loglevel=5 panic=-1 oops=panic mitigations=off cryptomgr.notests rig=guest'

# make_boot_disk DIR KERNEL_DIR: an HVM guest's disk, with that kernel and DIR/initrd.
# Its firmware would read xl's kernel= a byte at a time, which takes minutes here.
make_boot_disk() {
	need mtools syslinux
	mformat -i "$1/disk" -C -t 32 -h 64 -s 32 ::
	mcopy -i "$1/disk" "$2/bzImage" "$1/initrd" ::
	mcopy -i "$1/disk" - ::syslinux.cfg <<<"DEFAULT bzImage initrd=initrd $GUEST_ARGS"
	syslinux --install "$1/disk"
}

# add_guests ROOT "KERNEL...": give dom0 what each kernel needs to be a guest
add_guests() {
	local name kernel

	for name in $2; do
		kernel=$(kernel_dir "$name")
		mkdir -p "$1/guests/$name"
		cp "$kernel/vmlinux" "$1/guests/$name/"
		make_initrd "$1/guests/$name/initrd" "$RUN/guest-$name" "$name" xenstore
		[[ ${MACHINE[with]} != *hvm* ]] || make_boot_disk "$1/guests/$name" "$kernel"
	done
}

# guest_config NAME pv|pvh|hvm KERNEL [LINUX-ARGS [XL-CONFIG]]: the command that writes it.
# An HVM guest needs "boot with=hvm", and takes no LINUX-ARGS.
guest_config() {
	local system="kernel = '/guests/$3/vmlinux'; ramdisk = '/guests/$3/initrd'; cmdline = '$GUEST_ARGS ${4:-}'"

	[ "$2" != hvm ] || system="disk = ['vdev=hda,backendtype=qdisk,target=/guests/$3/disk']; hdtype = 'ahci'; vga = 'none'; vnc = 0"
	echo "cat >/tmp/$1.cfg <<EOF
name = '$1'
type = '$2'
$system
memory = 256
on_reboot = 'destroy'
${5:-}
EOF"
}

# guest_creation NAME: the command that starts it, and waits for its init
guest_creation() { echo "xl create -qe /tmp/$1.cfg && await guest_answered \$(guest_data $1)"; }

# start_guest NAME ...: as for guest_config
start_guest() { must "$(guest_config "$@")"$'\n'"$(guest_creation "$1")"; }

# guest NAME COMMAND: run it there, with its output and status
guest() {
	local name=$1 quote="'\\''"
	shift
	dom0 "ask $name '${*//\'/"$quote"}'"
}

# save_and_restore NAME: by way of a ramfs, since dom0's root may hold only half of its memory
save_and_restore() {
	must "mkdir -p /saved && mount -t ramfs ramfs /saved &&
		xl save $1 /saved/image && xl restore -e /saved/image && umount /saved"
}

# start_busy_guest KERNEL VCPUS: the guest "busy", none of whose vCPUs ever rests
start_busy_guest() {
	model_set hurry true
	start_guest busy pv "$1" "" "vcpus = $2"
	model_set hurry false
	guest busy spin >/dev/null || crash "the guest would not spin"
}
