# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the tests of make patches share.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

need_rig
need git unifdef
# Beside the cached sources, so that a copy of them can be made of links.
WORK=$(mktemp -d -p "$CACHE")
trap 'rm -rf "$WORK"' EXIT
export GIT_CONFIG_GLOBAL=$WORK/gitconfig GIT_CONFIG_NOSYSTEM=1
unset GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL} EMAIL
printf '%s\n' '[user]' 'name = The Rig' 'email = rig@example.org' '[format]' 'signOff = true' >"$GIT_CONFIG_GLOBAL"

# patches VARIABLE=TREE: run make patches, with $WORK/build for the checkout's
patches() {
	ln -sfn "$TOP/scripts" "$WORK/scripts"
	make -s -C "$WORK" -f "$TOP/Makefile" patches "$@" 2>&1 || echo failed
}

# repository PROJECT SOURCE: $WORK/PROJECT, a copy in which git knows the files that the series changes,
# and the licences, which checkpatch reads from git
repository() {
	cp -al "$2" "$WORK/$1"
	git -C "$WORK/$1" init -q
	{ echo LICENSES; sed -n 's|^--- a/||p' "$WORK/build/$1"/*.patch; } | sort -u | while read -r file; do
		[ ! -e "$2/$file" ] || echo "$file"
	done | git -C "$WORK/$1" add -f --pathspec-from-file=-
	git -C "$WORK/$1" commit -qm base
}

# steps PROJECT: its patches, without the cover letter
steps() { find "$WORK/build/$1" -name '*.patch' ! -name '0000-*' | sort; }
