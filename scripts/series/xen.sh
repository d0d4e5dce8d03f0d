# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # variables shared with make-patches
# Part of make-patches: the commits for Xen.

# for_this_xen FILE: without the branches for other releases
for_this_xen() {
	local known=(-Urdmsr_safe)

	! has 'define rdmsr_safe' xen/include xen/arch/x86/include || known=(-Drdmsr_safe)
	if has 'define cf_check' xen/include/xen; then
		known+=(-Dcf_check -D__ro_after_init)
		sed -i '/^\/\* Xen 4.15 and 4.16 have neither/d' "$1"
	fi
	unifdef -x2 -B -m "${known[@]}" "$1"
}

refuse_if_there xen/arch/x86/{clock-modulation,msr-op}.c
import graft-xen --cure
import graft-xen
git add -A
git commit -qm base

"$top/scripts/graft-xen" --cure . >/dev/null
for_this_xen xen/arch/x86/clock-modulation.c
commit cure

"$top/scripts/graft-xen" . >/dev/null
for_this_xen xen/arch/x86/msr-op.c
sed -e '1,2d' -e '/^Adding it to Xen$/,/^The caller must pass/{/^The caller/!d}' \
	-e 's|include/xen/interface/|xen/include/public/|' "$top/Documentation/hypercall.rst" >docs/misc/x86-msr-op.txt
commit hypercall
