#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The driver's layers, from the built objects: calls go one way, and through each folder's one header.
. "${0%/*}/../rig/rig.sh"

need_rig
kernel=$(kernel_dir 6.12)
linux=$(linux_source 6.12)/pristine
built=$(module_dir "$kernel")
driver=drivers/xen/msrshim
cd "$built"

# The manual's diagram has a line for each layer: "ui ──> pcpu shim".
declare -A may_call header=([hooks]=arch/x86/include/asm/xen/msrshim.h)
while read -r from _ below; do
	may_call[$from]=$below
done < <(grep -E '^  [a-z]+ +──> ' "$TOP/Documentation/architecture.rst")
for folder in ui pcpu audit shim host pin; do header[$folder]=$driver/$folder/$folder.h; done

layer_of() {
	case $1 in
	arch/*) echo hooks ;;
	"$driver"/*/*) basename "${1%/*}" ;;
	*) basename "$1" .o ;;
	esac
}

# offers LAYER: its header, and those of its folder that this includes
offers() {
	gcc -MM -MG -nostdinc -I. "${header[$1]}" | grep -oE "${header[$1]%/*}/[^ ]*" | xargs cat
}

mapfile -t objects < <(find arch drivers -name '*.o' ! -name 'xen-msrshim*' ! -name '.*')
uses=$(symbol_uses "${objects[@]}")
holds "nm finds the calls between the driver's files" "$(wc -l <<<"$uses") > 100"
is "no files call each other in a circle" "$(cut -d' ' -f1,2 <<<"$uses" | tsort 2>&1 >/dev/null || true)" ""

upward='' hidden='' used=()
while read -r user definer symbol; do
	from=$(layer_of "$user") to=$(layer_of "$definer")
	[ "$from" != "$to" ] || continue
	used+=("$from $to")
	[[ " ${may_call[$from]} " == *" $to "* ]] || upward+="$user uses $symbol of $to; "
	[[ $to = trace || $to = work ]] || offers "$to" | grep -w "$symbol" >/dev/null || hidden+="$user uses $symbol; "
done <<<"$uses"
is "the manual's diagram has each call between folders" "$upward" ""
is "the manual's diagram has no arrow without a call" "$(for from in "${!may_call[@]}"; do
	for to in ${may_call[$from]}; do echo "$from $to"; done; done | sort)" "$(printf '%s\n' "${used[@]}" | sort -u)"
is "no folders call each other in a circle" "$(printf '%s\n' "${used[@]}" | tsort 2>&1 >/dev/null || true)" ""
is "a folder uses only what another's header offers" "$hidden" ""

is "no file includes another folder's private header" \
	"$(grep -rE '^#include ".*/' --include='*.[chS]' arch drivers |
		grep -vE '"(ui|pcpu|audit|shim|host|pin)/\1\.h"|/compat\.h:#include "compat/' || true)" ""
is "only the two lowest layers make hypercalls" "$(grep -rl HYPERVISOR_ --include='*.[ch]' arch drivers | grep -vE '/(host|pin)/' || true)" ""
is "no caller asks with #if whether a part is there" \
	"$(grep -rE '^#\s*if.*MSRSHIM_(AUDIT|PIN)\b' --include='*.[chS]' arch drivers | grep -vE '/(audit/audit|pin/pin)\.h' || true)" ""
is "each folder's header has valid kernel-doc" "$("$linux/scripts/kernel-doc" -none "${header[@]}" 2>&1)" ""
is "the cure includes nothing of pin/" "$(grep -rl '#include "pin/' "$driver"/{pcpu,host} --include='*.[ch]' || echo "none: $?")" "none: 1"
is "the driver has one hidden parameter, and no semaphore, and reads no command line" \
	"$(grep -rhoE '"__param"|semaphore|command_?line|cmd_line' --include='*.[ch]' arch drivers | xargs)" __param

done_testing
