#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each link in the manual leads to a file that exists, and to a heading that the file has.
. "${0%/*}/../rig/rig.sh"

need python3-docutils
cd "$TOP"

# links_in PAGE: the targets that are within the project
links_in() {
	case $1 in
	*.md) grep -oP '\]\(\K[^)]+' "$1" ;;
	*.rst) /usr/bin/rst2html --stylesheet= "$1" | grep -oP 'reference external" href="\K[^"]+' ;;
	esac | grep -v :// || true
}

# anchors_in PAGE: a Markdown heading's anchor is its words in lower case, joined by hyphens
anchors_in() {
	case $1 in
	*.md) sed -n 's/^#\+ //p' "$1" | tr '[:upper:]' '[:lower:]' | tr -cd '[:alnum:] \n-' | tr ' ' - ;;
	*.rst) /usr/bin/rst2html --stylesheet= "$1" | grep -oP ' id="\K[^"]+' ;;
	esac
}

declare -A anchors
followed=0
for page in *.md Documentation/*.rst; do
	broken=''
	for link in $(links_in "$page"); do
		followed=$((followed + 1))
		file=$(dirname "$page")/${link%%#*}
		[[ $link != '#'* ]] || file=$page
		if [ ! -e "$file" ]; then
			broken+="$link "
		elif [[ $link == *'#'* ]]; then
			[[ -v anchors[$file] ]] || anchors[$file]=$(anchors_in "$file")
			grep -qxF "${link#*#}" <<<"${anchors[$file]}" || broken+="$link "
		fi
	done
	is "$page has no broken link" "$broken" ""
done
holds "the test has found the links" "$followed > 50"
is "the README links to each page" "$(printf '%s\n' Documentation/*.rst | grep -vxFf <(links_in README.md) || true)" ""

done_testing
