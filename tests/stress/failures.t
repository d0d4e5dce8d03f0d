#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each allocation of the start-up fails in turn; and FLASK.
. "${0%/*}/../rig/rig.sh"

boot xen=debug xen_args=flask=enforcing linux=6.12+m+debug smp=2 vcpus=1 memory=1024
says "under FLASK's own policy dom0 has the hypercall" 'modprobe xen-msrshim; get $SHIM/hypercall; states; rmmod xen-msrshim' \
	$'1\nrepaired repaired'

boot xen=patched linux=6.12+m+debug smp=1 vcpus=1 memory=1024 linux_args=rcupdate.rcu_expedited=1
expect_message 'ACPI Error: .*(AE_NO_MEMORY|Could not allocate)' 'kobject: .*(error: -12|can not set name)' \
	'execmem: unable to allocate' 'kmemleak: Cannot allocate a scan area' 'debugfs: out of free' \
	'xen-msrshim: cannot (start|hook|use ftrace|create the files)'
upload "$TOP/tests/stress/chaos.sh"
result=$(TIMEOUT=3600 dom0 '. /tmp/chaos.sh; fail_each')
like "a failed load leaves nothing behind: $result" "$result" '^[0-9]{3,} allocations, [1-9][0-9]* failed loads$'
says "failed loads leak nothing" '. /tmp/chaos.sh; leaks' ""

done_testing
