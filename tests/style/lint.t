#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# checkpatch, shellcheck, licence tags and the manual's markup.
. "${0%/*}/../rig/rig.sh"

need clang-format shellcheck python3-docutils man-db xz-utils
cd "$TOP"
linux=$(linux_source 6.12)/pristine

# checkpatch [OPTION...] FILE...
checkpatch() { "$linux/scripts/checkpatch.pl" --strict --no-tree --show-types -q --terse --no-summary -f "$@" 2>&1 || echo failed; }
c_files() { sources "$@" | grep '\.[ch]$'; }

mapfile -t files < <(c_files drivers arch tests/rig/probe)
is "checkpatch --strict: kernel code" "$(checkpatch "${files[@]}" Kconfig)" ""
mapfile -t files < <(c_files include tests/rig/vendor-patch.c tests/unit tests/rig/helpers tests/rig/qemu)
is "checkpatch --strict: C that is also for Xen, QEMU or the host, and so has their type names" \
	"$(checkpatch --ignore PREFER_KERNEL_TYPES,CAMELCASE "${files[@]}")" ""
mapfile -t files < <(c_files tools)
is "checkpatch --strict: the check, which must define the macros that the kernel has" \
	"$(checkpatch --ignore MACRO_ARG_REUSE,PREFER_DEFINED_ATTRIBUTE_MACRO "${files[@]}")" ""
is "Xen's style: no tabs, no trailing blanks, 80 columns" "$(grep -rnP '\t| $|^.{81}' xen || true)" ""

mapfile -t files < <(sources .ci scripts tools tests xen | xargs grep -lE '^#!/bin/|^# shellcheck shell=')
mapfile -t tests < <(printf '%s\n' "${files[@]}" | grep ^tests/)
mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -v ^tests/)
is "shellcheck: the product and the rig" "$(shellcheck -x -f gcc "${files[@]}" tests/rig/rig.sh 2>&1 || echo failed)" ""

# Following each test into the whole rig would take ten seconds, so in a copy the rig is only its variables.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r tests "$copy"
printf '%s\n' '#!/bin/bash' 'set -euo pipefail' 'declare -Ax MACHINE' \
	"export $(grep -ohP '\b[A-Z][A-Z_\d]+(?==)' tests/rig/*.sh | sort -u | xargs)" >"$copy/tests/rig/rig.sh"
is "shellcheck: the tests" "$(cd "$copy" && xargs -n 1 shellcheck -x -f gcc <<<"${tests[*]}" 2>&1 || echo failed)" ""

is "every file has a licence tag" "$(sources .ci Kconfig Makefile dkms.conf Documentation/*.rst arch drivers include \
	rpm scripts tests tools xen | grep -v etc/motd | xargs grep -L SPDX-License-Identifier: || true)" ""
is "the manual is valid reStructuredText" \
	"$(for page in Documentation/*.rst; do /usr/bin/rst2html --strict "$page" 2>&1 >/dev/null || true; done)" ""
is "the man pages are valid roff" "$(man --warnings -l tools/man/* 2>&1 >/dev/null)" ""
is "clang-format takes .clang-format, and indents with tabs" \
	"$(clang-format --assume-filename=drivers/example.c <<<'int f(void) { return 1; }' 2>&1)" \
	$'int f(void)\n{\n\treturn 1;\n}'

done_testing
