#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The live patch on Debian 13's own Xen binary, alone and in turn with a vendor's.
. "${0%/*}/../rig/rig.sh"

# with_vendors_build FILES: those, and /fix.livepatch, which our tool compiles in place of its own source
with_vendors_build() {
	cp -r "$1" root
	cp -r root/usr vendor
	cp "$RIG/vendor-patch.c" vendor/share/xen-msrshim/xen/livepatch/msr-op-payload.c
	# Its symbols keep their plain names, one of which our source uses too.
	edit vendor/share/xen-msrshim/tools/livepatch/build.sh '/^\s*qualify_statics "/d'
	PATH=/usr/bin:/bin vendor/sbin/xen-msrshim-livepatch build --image root/boot/xen-4.20-amd64.gz --source "$2/src" \
		--output root/fix.livepatch
}
export -f with_vendors_build

files=$(livepatch_files 4.20)
files=$(cached vendor-patch "$(digest "$(basename "${files%/root}")" "$RIG/vendor-patch.c" "$(declare -f with_vendors_build)")" "" with_vendors_build "$files" "$(xen_source 4.20)")/root
is_fixed='xl info xen_extra'

boot xen=4.20 with="flock xl-4.20" files="$files" icount=yes smp=2 power_on="$THROTTLED all:0x1b0=13"
must modprobe xen-msrshim watch=0
sweeps=$(dom0 probe sweep)
says_like "apply gives Xen 4.20 the hypercall" 'xen-msrshim-livepatch apply --payload /msr-op.livepatch; probe safe 0x1b0' \
	'module uses the hypercall.0xd$'
poke 1:0x19a=0x12 1:0x19c=0x883b0000
says "on Xen 4.20 a repair is verified, and there are temperatures" 'echo 1 >$SHIM/repair; cd $SHIM/pcpu1; get state temperature' \
	"repaired 41000"
is "on Xen 4.20 the repair reaches the register" "$(registers 0x19a)" "0x0 0x0"
says "on Xen 4.20 raw reads fault as before" 'probe sweep' "$sweeps"

expect_message 'livepatch: fix: check against .* build-id failed'
says_like "Xen refuses to apply a vendor's patch on top of ours, and status says to revert first" \
	"xen-livepatch upload fix /fix.livepatch >/dev/null; xen-livepatch apply fix 2>&1 | grep -c failed; $is_fixed; xen-msrshim-livepatch status" \
	$'^[1-9]\n\\.[0-9].*vendor.s next live patch: run xen-msrshim-livepatch revert'
says "after our revert the vendor's patch applies" \
	"{ xen-msrshim-livepatch revert; xen-livepatch apply fix; } >/dev/null 2>&1; $is_fixed" -fixed

expect_message "$LIVEPATCH_LISTED"
says_like "the kept payload goes on top of the vendor's patch, whose fix stays" \
	"xen-msrshim-livepatch apply; probe safe 0x1b0; $is_fixed" 'module uses the hypercall.0xd.-fixed$'
says_like "ours comes off again, and the vendor's fix stays" "xen-msrshim-livepatch revert; probe safe 0x1b0; $is_fixed" \
	'without the hypercall.0x6.-fixed$'

# The vendor's patch stays loaded, so from here on it is before ours in Xen's list.
expect_message "livepatch: xen-msrshim: can't unload. Top is fix"
must '{ xen-livepatch revert fix && xen-msrshim-livepatch apply && xen-livepatch apply fix --nodeps; } >/dev/null'
says_like "revert names at once a patch that was uploaded before ours, and applied after it" 'xen-msrshim-livepatch revert; echo $?' \
	$'^[^\n]*on top of xen-msrshim.s: fix\nNext: [^\n]*\n1$'

must '{ xen-livepatch revert fix && xen-livepatch replace fix; } >/dev/null'
says_like "a vendor's replace reverts ours, and status says what to run" "$is_fixed; xen-msrshim-livepatch status; echo \$?" \
	'^-fixed.live patch: loaded, but not applied.*module: works without the hypercall.*run xen-msrshim-livepatch apply.3$'
says_like "after that replace, apply brings the hypercall back, and the vendor's fix stays" \
	"xen-msrshim-livepatch apply; probe safe 0x1b0; $is_fixed" 'module uses the hypercall.0xd.-fixed$'

done_testing
