#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Built in, against the same kernel with the option off.
. "${0%/*}/bench.sh"

kernel_dir 6.12+y >/dev/null
counting_boot linux=6.12+n
fault=$(cost 0x19a) other_fault=$(cost 0x606) plain=$(cost "$EMULATED") switch=$(dom0 switch-cost)
write=$(cost 0x606 2) bare=$(storm 1 32000) bare_16=$(storm 16 32000)
counting_boot linux=6.12+y
storm_targets "$bare" "$bare_16"
stub=$(cost 0x19a) unruled=$(cost "$EMULATED") hooked_switch=$(dom0 switch-cost)

echo "# option off: fault $fault, emulated $plain, switch $switch"
echo "# built in: stub $stub, no rule $unruled, switch $hooked_switch"
target "stub against the fault" "$fault / $stub" " times cheaper" '>=' 100 120
expect_message 'xen-msrshim: writes of MSR 0x606 .* fault over'
audited=$(cost 0x606 2)
must 'echo N >$PARAM/audit'
unaudited=$(cost 0x606 2)
must 'echo 0x606=fail >$PARAM/rules'
failed=$(cost 0x606)
echo "# a read of 0x606: $other_fault, with a fail rule $failed; a write: $write, audited $audited, with audit=N $unaudited"
target "a fail rule against the fault" "$other_fault / $failed" " times cheaper" '>=' 25 45
target "an audited fault in a storm" "$audited / $write" " times the bare fault" '<=' 1.2 1.05
target "a fault with audit=N" "$unaudited / $write" " times the bare fault" '<=' 1.1 1.0
target "added to a read with no rule" "100 * ($unruled - $plain) / $plain" % '<=' 0.5 0
target "added to a context switch" "100 * ($hooked_switch - $switch) / $switch" % '<=' 0.5 0
must "echo $(full_set) >\$PARAM/rules"
is "64 rules cost what 2 do" "$(cost 0x19a) $(cost 0x103d) $(cost "$EMULATED")" "$stub $stub $unruled"

counting_boot linux=6.12+n xen=none
bare=$(cost "$EMULATED")
counting_boot linux=6.12+y xen=none
is "on bare metal a read costs $bare either way" "$(cost "$EMULATED")" "$bare"

done_testing
