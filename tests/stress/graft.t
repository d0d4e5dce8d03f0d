#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# graft-xen and graft-linux change a tree completely or not at all, and a second run changes nothing.
. "${0%/*}/../rig/rig.sh"

need_rig
need patch
work=$(mktemp -d -p "$CACHE")
trap 'rm -rf "$work"' EXIT
declare -A source
source[linux]=$(linux_source 6.12)/pristine
source[xen]=$(xen_source)/src
# A file that is replaced gets a new inode.
listing() { find "$1" -type f -printf '%P %i %s %T@\n' | sort | sha256sum; }

for project in xen linux; do
	graft=$TOP/scripts/graft-$project tree="$work/$project tree"
	cp -al "${source[$project]}" "$tree"
	cp -al "${source[$project]}" "$work/patched"
	pristine=$(listing "$tree")

	"$graft" --patch "$tree" >"$work/$project.patch"
	is "$project: --patch changes nothing" "$(listing "$tree")" "$pristine"
	patch -s -p1 -d "$work/patched" <"$work/$project.patch"
	like "$project: a graft says what it did" "$("$graft" "$tree")" "changed [0-9]+ files"
	is "$project: a graft changes the tree as its patch does" "$(diff -rq --no-dereference "$tree" "$work/patched")" ""
	grafted=$(listing "$tree")
	like "$project: a second run finds nothing to do" "$("$graft" "$tree" 2>&1)" "up to date"
	is "$project: a second run leaves the tree as it was" "$(listing "$tree")" "$grafted"
	rm -rf "$tree" "$work/patched"

	# The last place that each script edits, so that all its other edits would be done by then.
	cp -al "${source[$project]}" "$tree"
	case $project in
	xen) sed -i 's/^### mtrr/### other/' "$tree/docs/misc/xen-command-line.pandoc" ;;
	linux) sed -i 's/^int fixup_exception/bool fixup_exception/' "$tree/arch/x86/mm/extable.c" ;;
	esac
	odd=$(listing "$tree")
	like "$project: an odd tree is refused" "$("$graft" "$tree" 2>&1 || echo "exit $?")" \
		"cannot patch .*: .* has no single place .*exit 1"
	is "$project: a tree that is refused stays as it was" "$(listing "$tree")" "$odd"
	like "$project: a folder of something else is refused" "$("$graft" "$TOP/tools" 2>&1 || echo "exit $?")" "it has no .*exit 1"
	rm -rf "$tree"
done

is "the patch for Linux passes checkpatch" \
	"$(cd "${source[linux]}" && scripts/checkpatch.pl -q --terse --no-summary "$work/linux.patch" 2>&1 || echo failed)" ""

done_testing
