#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check's judging, linked without any of its reading or printing: see judge.c.
. "${0%/*}/check.sh"

gcc -std=gnu99 -D_GNU_SOURCE -Wall -Wextra -Werror "${SANITIZERS[@]}" "${CHECK_INCLUDES[@]}" \
	"$TOP"/tools/check/{host,idset,judge/*,pool,sample,text}.c "$TOP/tests/unit/judge.c" -o "$WORK/judge"
"$WORK/judge"
