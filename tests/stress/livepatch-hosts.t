#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The live patch on hosts that are not the usual one: msr-op=off, S3, a PVH dom0, other binaries.
. "${0%/*}/../rig/rig.sh"

files=$(livepatch_files)
apply='xen-msrshim-livepatch apply --payload /msr-op.livepatch; echo $?'

host() { boot xen=4.17+source with="xl flock" files="$files" icount=yes "$@"; }

host xen_args="msr-op=on msr-op=off msr-opx=on"
says_like "the tool refuses under msr-op=off" "$apply" 'switches the hypercall off.*1$'
must xen-livepatch load /msr-op.livepatch
says "a payload that is loaded by hand obeys msr-op=off" 'msr-op call 1 1' ENOSYS

host mitigations=on
expect_message "$LIVEPATCH_LISTED"
must xen-livepatch load /msr-op.livepatch
says_like "the tool refuses beside a live patch of another name" "$apply; xen-livepatch list | grep -c xen-msrshim" \
	'another live patch is applied: msr-op\. It replaces do_platform_op.*1.0$'
must 'xen-livepatch revert msr-op && xen-livepatch unload msr-op && modprobe xen-msrshim'
says_like "the live patch applies under the default mitigations" "$apply" 'uses the hypercall.0$'
suspend_and_wake
says "the live patch survives S3" 'get $SHIM/hypercall; states' $'1\nrepaired repaired repaired repaired'
is "a live patched host is cured after S3" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

host cpu=hybrid dom0=pvh linux=6.12 vcpus=2
must modprobe xen-msrshim
is "a PVH dom0 cannot cure without the live patch" "$(registers 0x19a)" "0x10 0x10 0x10 0x10"
must "$apply"
is "the live patch lets a PVH dom0 cure every pCPU" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

host xen=patched
says_like "the tool refuses the payload of another binary before Xen sees it" "$apply; xen-livepatch list" \
	'is for another Xen than the running one.*1.Nothing to list$'
expect_message 'livepatch: msr-op: check against hypervisor build-id failed'
says "Xen refuses that payload when it is loaded by hand, and keeps nothing" \
	'xen-livepatch load /msr-op.livepatch >/dev/null 2>&1 || echo refused; xen-livepatch list' $'refused\nNothing to list'
must modprobe xen-msrshim
says_like "on a grafted Xen apply says so and succeeds" 'xen-msrshim-livepatch apply; echo $?' 'has the hypercall already.*0$'

done_testing
