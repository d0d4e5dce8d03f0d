# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # the calling script sets $top
# The functions that graft-linux, graft-xen and make-patches share.
#
# To graft is to add our files to a source tree of Linux or Xen, and to insert the lines that
# connect them. Every change is first made to a copy of the file in the folder $stage. The tree is
# written only after all changes have succeeded, so a tree that cannot be patched stays as it was.

set -eu
export LC_ALL=C
me=${0##*/}
tree=''
print_only=false

# die MESSAGE...: print the message, and exit with status 1.
die() {
	echo "$me: $*" >&2
	exit 1
}

# refuse_tree REASON: exit, because $tree is not laid out as the script expects.
refuse_tree() {
	die "cannot patch $tree: $1. Nothing was changed."
}

# require_file FILE: exit unless $tree has FILE.
require_file() {
	if [ ! -f "$tree/$1" ]; then
		refuse_tree "it has no $1"
	fi
}

# read_argument WORD: handle a word of the command line that both grafts take.
# Sets $tree or $print_only. The calling script defines usage().
read_argument() {
	case $1 in
	-h | --help)
		usage
		exit 0
		;;
	--patch)
		print_only=true
		;;
	-*)
		usage >&2
		die "unknown option $1"
		;;
	*)
		if [ -n "$tree" ]; then
			die "give only one source tree"
		fi
		tree=$1
		;;
	esac
}

# begin: check that the command line named a tree, and create the empty folder $stage.
begin() {
	if [ -z "$tree" ]; then
		usage >&2
		exit 1
	fi
	if [ ! -d "$tree" ]; then
		die "$tree is not a directory"
	fi
	stage=$(mktemp -d)
	trap 'rm -rf "$stage"' EXIT
	trap 'exit 1' HUP INT TERM
}

# message PROJECT NAME: print the commit message that follows "=== NAME" in scripts/series/PROJECT.
message() {
	awk -v name="$2" '
		$1 == "===" {
			wanted = ($2 == name)
			next
		}
		wanted { print }' "$top/scripts/series/$1"
}

# add SOURCE FILE: stage a copy of SOURCE as the tree's FILE.
add() {
	mkdir -p "$(dirname "$stage/$2")"
	cp "$1" "$stage/$2"
}

# stage_for_editing FILE: stage a writable copy of the tree's FILE, unless it is staged already.
stage_for_editing() {
	if [ -f "$stage/$1" ]; then
		return
	fi
	require_file "$1"
	add "$tree/$1" "$1"
	chmod u+w "$stage/$1"
}

# contains FILE TEXT: succeed if the staged FILE has TEXT, which may span lines.
contains() {
	case $(cat "$stage/$1") in
	*"$2"*) return 0 ;;
	*) return 1 ;;
	esac
}

# append FILE TEXT: add TEXT at the end of FILE, unless FILE has it already.
append() {
	stage_for_editing "$1"
	if ! contains "$1" "$2"; then
		printf '%s\n' "$2" >>"$stage/$1"
	fi
}

# insert_from FILE ANCHOR before|after PATTERN TEXT: add TEXT to FILE, unless FILE has it already.
# Exactly one line must match ANCHOR. TEXT goes before or after the first line, from that one on,
# that matches PATTERN. Both are extended regular expressions.
insert_from() {
	stage_for_editing "$1"
	if contains "$1" "$5"; then
		return
	fi
	if ! ANCHOR=$2 SIDE=$3 PATTERN=$4 TEXT=$5 awk '
		$0 ~ ENVIRON["ANCHOR"] { anchors++ }
		anchors && !inserted && $0 ~ ENVIRON["PATTERN"] {
			if (ENVIRON["SIDE"] == "before")
				print ENVIRON["TEXT"] "\n" $0
			else
				print $0 "\n" ENVIRON["TEXT"]
			inserted = 1
			next
		}
		{ print }
		END {
			if (!inserted || anchors != 1)
				exit 1
		}' "$stage/$1" >"$stage/.next"; then
		refuse_tree "$1 has no single place that matches '$2'"
	fi
	mv "$stage/.next" "$stage/$1"
}

# insert FILE before|after PATTERN TEXT: add TEXT beside the only line that matches PATTERN.
insert() {
	insert_from "$1" "$3" "$2" "$3" "$4"
}

# list_changed_files: print the staged files that differ from the tree's, or are new.
list_changed_files() {
	for file in $(cd "$stage" && find . -type f | cut -c3- | sort); do
		if ! cmp -s "$stage/$file" "$tree/$file"; then
			echo "$file"
		fi
	done
}

# print_difference ARG...: run diff, whose status 1 means only that the files differ.
print_difference() {
	diff "$@" || [ $? = 1 ]
}

# print_patch DESCRIPTION: print the files in $changed as a patch. DESCRIPTION may be empty.
print_patch() {
	if [ -n "$1" ]; then
		printf '%s\n---\n' "$1"
	fi
	for file in $changed; do
		lines=$(diff -N "$tree/$file" "$stage/$file" | grep -c '^[<>]' || true)
		printf ' %-55s | %d\n' "$file" "$lines"
	done
	for file in $changed; do
		echo "diff --git a/$file b/$file"
		if [ -f "$tree/$file" ]; then
			print_difference -up --label "a/$file" --label "b/$file" "$tree/$file" "$stage/$file"
		else
			echo "new file mode 100644"
			print_difference -u --label /dev/null --label "b/$file" /dev/null "$stage/$file"
		fi
	done
}

# require_writable FILE: exit unless the tree's FILE can be created or replaced.
require_writable() {
	dir=$(dirname "$tree/$1")
	while [ ! -e "$dir" ]; do
		dir=$(dirname "$dir")
	done
	if [ ! -d "$dir" ] || [ ! -w "$dir" ]; then
		die "cannot write in $dir. Nothing was changed."
	fi
}

# write_tree: copy the files in $changed from the stage into the tree.
# Each file is replaced by a rename, because the tree may share it with another by a hard link.
write_tree() {
	for file in $changed; do
		require_writable "$file"
	done
	for file in $changed; do
		mkdir -p "$(dirname "$tree/$file")"
		cp "$stage/$file" "$tree/$file.graft"
		mv -f "$tree/$file.graft" "$tree/$file"
	done
}

# finish DESCRIPTION NEXT-STEP: with --patch, print the staged changes under DESCRIPTION.
# Otherwise write them into the tree, and tell the user NEXT-STEP.
finish() {
	changed=$(list_changed_files)
	if [ -z "$changed" ]; then
		echo "$me: $tree is up to date" >&2
	elif $print_only; then
		print_patch "$1"
	else
		write_tree
		echo "$me: changed $(echo "$changed" | wc -l) files in $tree. $2"
	fi
}
