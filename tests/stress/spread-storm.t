#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A storm of many vCPUs that each read too seldom is not called ended, and a fail rule ends it.
. "${0%/*}/../rig/rig.sh"

TIMEOUT=600 boot icount=yes smp=24 linux=6.12+y power_on=
expect_message 'xen-msrshim: .* fault over 200 times a second'
poll='for cpu in $(seq 0 23); do poll-msr $cpu 40 90000 0x606 & done >/dev/null; wait'
TIMEOUT=600 says_like "the log says why the storm goes on, and where to find the remedy" "forget_log; $poll; driver_log" \
	"^reads of MSR 0x606 by poll-msr .*\(outcome: spread\) because .*too seldom.* see xen-msrshim\(4\)"
says "the storm is logged once" 'driver_log | grep -c "too seldom"' 1
must 'echo +0x606=fail >$PARAM/rules'
trapped=$(traps 0x606)
must 'poll-msr 5 100 0 0x606'
is "under a fail rule no read enters Xen" "$(traps 0x606)" "$trapped"

done_testing
