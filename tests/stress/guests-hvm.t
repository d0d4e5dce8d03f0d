#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# HVM guests with Debian's device model, as a module and built in. The host's energy bias is 13.
. "${0%/*}/../system/requests.sh"

need jq
TIMEOUT=900

boot icount=yes smp=2 memory=1024 cpu=hybrid xen=patched with=hvm guests="5.10 6.12+y" power_on=all:0x1b0=13
start_guest m hvm 5.10 "" "vcpus = 2"
is "without the module an HVM guest's read faults" "$(guest m 'probe safe 0x1b0')" fault
trapped=$(traps 0x1b0)
is "in an HVM guest the module answers by fixup, with the stub" \
	"$(guest m 'modprobe xen-msrshim rules=epb=forward:6; cd $SHIM; get hook hypercall; probe safe 0x1b0; probe unsafe 0x1b0' | xargs)" \
	"fixup 0 0x6 0x6"
holds "an HVM guest's reads do fault under the module" "$(traps 0x1b0) >= $trapped + 2"
like "the summary knows an HVM guest" "$(guest m 'grep ^domain $DEBUG/summary')" 'HVM guest$'
answers_in_caller "an HVM guest" guest m
verdict_in_guest() { slowed guest m 'xen-msrshim-check --json; true' | verdict_line; }
like "the check finds an HVM guest on a healthy host OK" "$(verdict_in_guest)" '^OK \|'
poke "$THROTTLED"
like "the check finds the throttling under an HVM guest" "$(verdict_in_guest)" '^CRITICAL modulation: \|[^|]*\| Tell the provider'
poke all:0x19a=0
must xl destroy m

start_guest b hvm 6.12+y "" "vcpus = 2"
guest b 'echo epb=forward:6 >$PARAM/rules'
trapped=$(traps 0x1b0)
is "an HVM guest with the shim built in reads the stub" \
	"$(guest b 'cd $SHIM; get hook hypercall; probe safe 0x1b0; probe unsafe 0x1b0' | xargs)" "paravirt 0 0x6 0x6"
is "an HVM guest's built-in stub does not enter Xen" "$(traps 0x1b0)" "$trapped"
is "an HVM guest's raw RDMSR still faults" "$(guest b 'echo epb=pass >$PARAM/rules; probe raw 0x1b0')" fault
answers_in_caller "an HVM guest, built in" guest b
is "no HVM guest touched the host's registers" "$(reads 0x1b0) $(writes)" "0 "

done_testing
