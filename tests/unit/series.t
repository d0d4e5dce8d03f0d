#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# make patches writes series that git am takes. tests/stress/series.t builds and lints each step.
. "${0%/*}/series.sh"

declare -A source
source[linux]=$(linux_source 6.12)/pristine
source[xen]=$(xen_source)/src
listing() { find "$1/" -printf '%P %i %s %T@\n' | sort | sha256sum; }

for project in xen linux; do
	tree="$WORK/the $project tree"
	ln -s "${source[$project]}" "$tree"
	before=$(listing "$tree")
	like "$project: make patches lists a cover letter and its patches" "$(patches "${project^^}=$tree")" \
		"^[^ ]*/build/$project/0000-cover-letter.patch.*/0002-.*patch\$"
	is "$project: make patches leaves the tree unchanged" "$(listing "$tree")" "$before"
	is "$project: the patches are by whoever ran the command, and nothing is signed off" \
		"$(grep -hE '^(From|Signed-off-by):|HERE \*\*\*' "$WORK/build/$project"/* | sort -u)" "From: The Rig <rig@example.org>"
	repository $project "${source[$project]}"
	is "$project: git am takes the series" "$(steps $project | xargs git -C "$WORK/$project" am -q 2>&1 || echo failed)" ""
	like "$project: a tree that has the series is refused" "$(patches "${project^^}=$WORK/$project")" 'already.*failed$'
done

is "Xen's series has the cure, then the hypercall, each with its manual" \
	"$(git -C "$WORK/xen" log --reverse --format= --name-only -2 | grep -E 'modulation|msr-op|command-line' | xargs basename -a | xargs)" \
	"xen-command-line.pandoc clock-modulation.c x86-msr-op.txt xen-command-line.pandoc msr-op.c msr-op.h"
is "Xen's new files have no tabs and no long lines" \
	"$(grep -nP '\t|^.{81}' "$WORK"/xen/xen/{include/public/msr-op.h,arch/x86/{msr-op,clock-modulation}.c} || true)" ""
like "Xen's page on the hypercall has the request and its permission" \
	"$(grep -oE '0x4d535200|xen2:resource_op' "$WORK/xen/docs/misc/x86-msr-op.txt" | sort -u | xargs)" '^0x4d535200 xen2:resource_op$'
is "Xen's page on the hypercall links to none of our pages" "$(grep '\.rst' "$WORK/xen/docs/misc/x86-msr-op.txt" || true)" ""

driver=drivers/xen/msrshim
# history OPTION...: git log of Linux's eight patches, oldest first
history() { git -C "$WORK/linux" log --reverse HEAD~8.. "$@"; }
is "Linux's series has eight patches" "$(steps linux | wc -l)" 8
is "no patch for Linux changes a C file that an earlier one added" \
	"$(history --format= --name-only -- '*.[ch]' | sort | uniq -d)" ""
is "each folder of the driver comes whole in one patch, from the lowest layer up" \
	"$(history --format=tformat:/ --name-only | sed -n "/^\/\$/p; s|^$driver/\([^/]*\)/.*\.c\$|\1|p" | uniq | xargs)" \
	"/ host / shim / pcpu / ui / pin / audit /"
is "the pin and the audit each come with their option" \
	"$(for patch in $(steps linux); do echo "/$(sed -n 's/^+config //p' "$patch")"; done | xargs)" \
	"/XEN_MSRSHIM / / / / /XEN_MSRSHIM_PIN /XEN_MSRSHIM_AUDIT /"
is "the series' Makefile builds each C file of the driver once" \
	"$(sed -n 's/^xen-msrshim-.* += \(.*\)\.o$/\1.c/p' "$WORK/linux/$driver/Makefile" | sort)" \
	"$(find "$TOP/$driver" -name '*.c' ! -name '*.mod.c' ! -path '*/compat/*' -printf '%P\n' | sort)"
is "Linux's series has nothing of compat/ or of the ftrace hook" \
	"$(grep -E '^\+.*(compat[/.]|MSRSHIM_HAVE|register_ftrace|def MODULE)' "$WORK"/build/linux/* || true)" ""

like "without a tree, make patches says what it needs" "$(patches)" '^Give XEN=TREE or LINUX=TREE.*failed$'
like "the wrong kind of tree is refused" "$(patches XEN="${source[linux]}")" 'cannot patch .*: it has no .*failed$'
like "without an author, make patches invents none" "$(GIT_CONFIG_GLOBAL=/dev/null patches XEN="${source[xen]}")" \
	'does not know who you are.*failed$'

done_testing
