# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # variables shared with the scripts
# What graft-linux and graft-xen share. Every change is made to a copy first, so
# a tree that isn't understood stays as it was.

set -eu
export LC_ALL=C
me=${0##*/}

die() {
	echo "$me: $*" >&2
	exit 1
}

usage() {
	cat <<EOF
usage: $me ${other_option:+[$other_option] }[--patch] TREE

Add $1 to the source tree TREE.
A second run changes only what is out of date.

  --patch   print a patch (for patch -p1 or git apply) and change nothing${other_help:-}
EOF
}

# begin WHAT ARG...: read the command line. Sets $tree, and $other if it has $other_option.
begin() {
	what=$1 tree='' print=false other=false
	shift
	for arg; do
		case $arg in
		-h | --help) usage "$what"; exit 0 ;;
		--patch) print=true ;;
		"${other_option:---patch}") other=true ;;
		-*) usage "$what" >&2; die "unknown option $arg" ;;
		*) [ -z "$tree" ] || die "one tree at a time, please"; tree=$arg ;;
		esac
	done
	[ -n "$tree" ] || { usage "$what" >&2; exit 1; }
	[ -d "$tree" ] || die "$tree is not a directory"
	stage=$(mktemp -d)
	trap 'rm -rf "$stage"' EXIT
	trap 'exit 1' HUP INT TERM
}

unknown_tree() { die "$tree is not a tree that I understand: $1. Nothing was changed."; }

# message PROJECT NAME: the subject and the body of that patch
message() { sed -n "/^=== $2\( \|\$\)/,/^===/{/^===/!p;}" "$top/scripts/series/$1"; }

# add SOURCE FILE: a file of ours
add() {
	mkdir -p "$(dirname "$stage/$2")"
	cp "$1" "$stage/$2"
}

# insert FILE before|after FROM AT TEXT: put TEXT beside the first line that matches AT, from the
# one line that matches FROM onwards. An empty FROM is the file's start; an empty AT is its end.
insert() {
	if [ ! -f "$stage/$1" ]; then
		[ -f "$tree/$1" ] || unknown_tree "it has no $1"
		add "$tree/$1" "$1"
		chmod u+w "$stage/$1"
	fi
	case $(cat "$stage/$1") in *"$5"*) return ;; esac
	WHERE=$2 FROM=$3 AT=$4 TEXT=$5 awk '
		BEGIN { from = ENVIRON["FROM"]; at = ENVIRON["AT"]; starts = from == "" }
		from != "" && $0 ~ from { starts++ }
		{ hit = starts && !done && at != "" && $0 ~ at; done += hit }
		hit && ENVIRON["WHERE"] == "before" { print ENVIRON["TEXT"] }
		{ print }
		hit && ENVIRON["WHERE"] == "after" { print ENVIRON["TEXT"] }
		END {
			if (at == "") { print ENVIRON["TEXT"]; done = 1 }
			exit !(done && starts == 1)
		}' "$stage/$1" >"$stage/.next" || unknown_tree "$1 has no single place that matches '${3:-$4}'"
	mv "$stage/.next" "$stage/$1"
}

print_patch() {
	[ -z "$1" ] || printf '%s\n---\n' "$1"
	for file in $changed; do
		printf ' %-55s | %d\n' "$file" "$(diff -N "$tree/$file" "$stage/$file" | grep -c '^[<>]')"
	done
	for file in $changed; do
		echo "diff --git a/$file b/$file"
		if [ -f "$tree/$file" ]; then
			diff -up --label "a/$file" --label "b/$file" "$tree/$file" "$stage/$file" || [ $? = 1 ]
		else
			echo "new file mode 100644"
			diff -u --label /dev/null --label "b/$file" /dev/null "$stage/$file" || [ $? = 1 ]
		fi
	done
}

# Files are replaced, never written into: the tree may share them by hard links.
apply() {
	for file in $changed; do
		dir=$(dirname "$tree/$file")
		while [ ! -e "$dir" ]; do dir=$(dirname "$dir"); done
		if [ ! -d "$dir" ] || [ ! -w "$dir" ]; then
			die "cannot write in $dir. Nothing was changed."
		fi
	done
	for file in $changed; do
		mkdir -p "$(dirname "$tree/$file")"
		cp "$stage/$file" "$tree/$file.graft"
		mv -f "$tree/$file.graft" "$tree/$file"
	done
}

# finish MESSAGE NEXT-STEP
finish() {
	changed=$(cd "$stage" && find . -type f | cut -c3- | sort)
	changed=$(for file in $changed; do cmp -s "$stage/$file" "$tree/$file" || echo "$file"; done)
	if [ -z "$changed" ]; then
		echo "$me: $tree is up to date" >&2
	elif $print; then
		print_patch "$1"
	else
		apply
		echo "$me: changed $(echo "$changed" | wc -l) files in $tree. $2"
	fi
}
