# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The product's pure files and a test of them, as one program for the host.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# compile TEST COMPILER [FLAG...]: into $WORK/TEST, with ASan and UBSan
compile() {
	local test=$1 driver=$TOP/drivers/xen/msrshim header inputs
	shift

	# kernel.h and xen.h stand in for these.
	for header in linux/{bits,ctype,kernel,overflow,string,types} asm/{msr,processor} public/{msr-op,platform} \
		xen/{cpu,guest_access,hypercall,init,lib,nospec,param,sched,smp}; do
		install -D /dev/null "$WORK/include/$header.h"
	done
	case $test in
	op) inputs=(-include "$TOP/tests/unit/xen.h" -I"$TOP/include") ;;
	*) inputs=(-include "$TOP/tests/unit/kernel.h" -I"$driver" "$driver"/{names,parse,table,decide}.c) ;;
	esac
	"$@" -g -O1 -no-pie -Wall -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -I"$WORK/include" \
		"${inputs[@]}" "$TOP/tests/unit/$test.c" -o "$WORK/$test"
}
