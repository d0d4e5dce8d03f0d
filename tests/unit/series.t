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
is "Linux's series has nothing of compat/ or of the ftrace hook" \
	"$(grep -E '^\+.*(compat[/.]|MSRSHIM_HAVE|register_ftrace|def MODULE)' "$WORK"/build/linux/* || true)" ""

like "without a tree, make patches says what it needs" "$(patches)" '^Give XEN=TREE or LINUX=TREE.*failed$'
like "the wrong kind of tree is refused" "$(patches XEN="${source[linux]}")" 'cannot patch .*: it has no .*failed$'
like "without an author, make patches invents none" "$(GIT_CONFIG_GLOBAL=/dev/null patches XEN="${source[xen]}")" \
	'does not know who you are.*failed$'

done_testing
