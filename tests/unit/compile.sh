# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Some of the product's files and a test of them, as one program for the host.
. "${BASH_SOURCE[0]%/*}/../rig/rig.sh"

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# compile TEST COMPILER [FLAG...]: into $WORK/TEST, with ASan and UBSan
compile() {
	local test=$1 driver=$TOP/drivers/xen/msrshim header inputs
	shift

	# kernel.h and xen.h stand in for these.
	for header in compat trace work audit/audit shim/shim asm/{msr,msr-index,processor,tsc} public/{msr-op,platform} \
		linux/{atomic,bits,ctype,delay,kernel,moduleparam,overflow,ratelimit,rculist,security,slab} \
		linux/{string,types,user_namespace} \
		xen/{cpu,guest_access,hypercall,init,lib,nospec,param,sched,smp,xen}; do
		install -D /dev/null "$WORK/include/$header.h"
	done
	inputs=(-include "$TOP/tests/unit/kernel.h" -iquote "$WORK/include" -iquote "$driver")
	case $test in
	op) inputs=(-include "$TOP/tests/unit/xen.h" -I"$TOP/include") ;;
	rules) inputs+=("$driver"/shim/{names,parse,table}.c) ;;
	words) inputs+=("$driver/ui/words.c") ;;
	cycles) inputs+=("$driver/pin/cycles.c") ;;
	repair) inputs+=("$driver"/{pin/{cycles,timing},pcpu/{access,decide,epb,limits,list,query,repair,stubs,sweep,temperature},ui/log}.c
		"$TOP/tests/unit/fake-host.c") ;;
	esac
	"$@" -g -O1 -no-pie -Wall -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -I"$WORK/include" \
		"${inputs[@]}" "$TOP/tests/unit/$test.c" -o "$WORK/$test"
}
