#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A host upgrades Xen and the module at different times, so each must work with each release of the other.
# This needs the git history, which is why it is not in make check.
. "${0%/*}/../rig/rig.sh"

need_rig
need git
kernel=$(kernel_dir 6.1)

# in_release COMMIT FUNCTION ARG...: the release's own rig knows how to build its sources
in_release() {
	local release

	release=$(cached release "$1" "" bash -o pipefail -c 'git -C "$0" archive "$1" | tar -x' "$TOP" "$1")
	RIG_CACHE=$CACHE bash -c '. "$0/tests/rig/rig.sh"; "$@"' "$release" "${@:2}"
}

# works_together PAIR LOAD-COMMAND XEN [OPTION...]
works_together() {
	boot linux=6.1 vcpus=2 power_on="$THROTTLED all:0x1b0=9" xen="$3" "${@:4}"
	must "$2"
	says_like "$1: the module finds the hypercall" 'get $SHIM/hypercall' '^[1-9][0-9]*$'
	is "$1: every pCPU is cured" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"
	says "$1: the cure is read back" 'states; get $SHIM/status' $'repaired repaired repaired repaired\nok'
	says "$1: a read of the energy bias is forwarded" 'probe safe 0x1b0' 0x9
	must 'echo power >$SHIM/pcpu2/energy_perf_bias'
	is "$1: one pCPU's energy bias can be set" "$(registers 0x1b0)" "0x9 0x9 0xf 0x9"
	says "$1: hwmon has the package's and the cores' temperatures" \
		'cd /sys/class/hwmon/hwmon*; get temp1_label temp1_input temp5_label temp5_input' "Package id 0 45000 Core 3 40000"
	says "$1: an offline pCPU is seen as such" 'pcpu 3 0; echo 3 >$SHIM/hotplug; get $SHIM/pcpu3/state' offline
	must rmmod xen-msrshim
}

for commit in e482e54 111ef1e f398dba 1fe97ef; do
	module=$(in_release $commit module_dir "$kernel")
	files=$(cached release-files "${module##*/}" "" install -D "$module/xen-msrshim.ko" root/release/xen-msrshim.ko)
	works_together "$commit's module on today's Xen" "insmod /release/xen-msrshim.ko" patched files="$files/root"

	xen=$(in_release $commit xen_dir patched)
	works_together "today's module on $commit's Xen" "modprobe xen-msrshim" "$xen"
done

# A payload as release 1.1 built and kept it, for today's tool on a host with no compiler.
commit=111ef1e
old=$(in_release $commit livepatch_files)
files=$(mktemp -d)
cp -r "$(livepatch_files)/usr" "$old/msr-op.livepatch" "$files"
works_together "today's module on $commit's payload" 'mkdir -p /var/cache/xen-msrshim
	mv /msr-op.livepatch /var/cache/xen-msrshim/$(xl info build_id)-0123456789ab.livepatch
	xen-msrshim-livepatch apply && modprobe xen-msrshim' 4.17+source files="$files" with="xl flock" icount=yes
rm -r "$files"

done_testing
