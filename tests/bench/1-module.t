#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The module's read path, on Debian's kernels.
. "${0%/*}/bench.sh"

for linux in 6.1 6.12; do
	counting_boot linux=$linux xen=patched
	fault=$(cost 0x19a) plain=$(cost $EMULATED) switch=$(dom0 switch-cost)
	must modprobe xen-msrshim watch=0
	forwarded=$(cost 0x19a) audited=$(cost 0x606)
	must 'echo 0x19a=stub:0 >$PARAM/rules'
	stub=$(cost 0x19a) unruled=$(cost $EMULATED) hooked_switch=$(dom0 switch-cost)

	echo "# Linux $linux: fault $fault, emulated $plain, switch $switch"
	echo "# with the module: stub $stub, forwarded $forwarded, no rule $unruled, switch $hooked_switch, audited fault $audited"
	target "stub against the fault" "$fault / $stub" " times cheaper" '>=' 25 50
	target "forwarded against trap-and-emulate" "$plain / $forwarded" " times cheaper" '>=' 2 2.5
	target "added to a read with no rule" "100 * ($unruled - $plain) / $plain" % '<=' 4 1
	target "added to a context switch" "100 * ($hooked_switch - $switch) / $switch" % '<=' 0.5 0

	must "echo $(full_set) >\$PARAM/rules"
	is "64 rules cost what 2 do" "$(cost 0x19a) $(cost 0x103d) $(cost $EMULATED)" "$stub $stub $unruled"
done

done_testing
