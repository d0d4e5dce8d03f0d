# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # variables shared with make-patches
# Part of make-patches: the two commits for Xen, which are the cure and the hypercall.

# adapt_to_this_xen FILE: remove the #if branches that are for other releases than the tree's.
adapt_to_this_xen() {
	local macros=()

	if tree_has 'define rdmsr_safe' xen/include xen/arch/x86/include; then
		macros+=(-Drdmsr_safe)
	else
		macros+=(-Urdmsr_safe)
	fi
	if tree_has 'define cf_check' xen/include/xen; then
		macros+=(-Dcf_check -D__ro_after_init)
		sed -i '/^\/\* Xen 4.15 and 4.16 have neither/d' "$1"
	fi
	unifdef -x2 -B -m "${macros[@]}" "$1"
}

# print_hypercall_manual: print our page on the hypercall as a page of Xen's own manual.
# That page needs neither the licence tag nor the section on adding the hypercall to Xen.
print_hypercall_manual() {
	sed -e 1,2d -e 's|include/xen/interface/|xen/include/public/|' "$top/Documentation/hypercall.rst" | awk '
		# Read a paragraph at a time. A heading is a paragraph that ends in a line of "=".
		BEGIN { RS = "" }
		/\n=+$/ { skipping = /^Adding it to Xen\n/ }
		!skipping {
			printf "%s%s\n", separator, $0
			separator = "\n"
		}'
}

refuse_if_there xen/arch/x86/{clock-modulation,msr-op}.c
import graft-xen --cure
import graft-xen
commit_original

"$top/scripts/graft-xen" --cure . >/dev/null
adapt_to_this_xen xen/arch/x86/clock-modulation.c
commit cure

"$top/scripts/graft-xen" . >/dev/null
adapt_to_this_xen xen/arch/x86/msr-op.c
print_hypercall_manual >docs/misc/x86-msr-op.txt
commit hypercall
