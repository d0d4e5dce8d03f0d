#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The module's read path, on Debian's kernels or on $KERNEL.
. "${0%/*}/bench.sh"

for linux in ${KERNEL:-5.10 6.1 6.12}; do
	counting_boot linux="$linux" xen=patched
	expect_message 'xen-msrshim: writes of MSR 0x606 .* fault over'
	fault=$(cost 0x19a) other_fault=$(cost 0x606) plain=$(cost "$EMULATED") switch=$(dom0 switch-cost)
	write=$(cost 0x606 2) bare=$(storm 1 32000) bare_16=$(storm 16 32000)
	must modprobe xen-msrshim
	storm_targets "$bare" "$bare_16"
	forwarded=$(cost 0x19a) audited=$(cost 0x606 2)
	must 'echo N >$PARAM/audit'
	unaudited=$(cost 0x606 2)
	must 'echo 0x19a=stub:0,0x606=fail >$PARAM/rules; echo Y >$PARAM/audit'
	failed=$(cost 0x606)
	stub=$(cost 0x19a) unruled=$(cost "$EMULATED") hooked_switch=$(dom0 switch-cost)

	echo "# Linux $linux: fault $fault, emulated $plain, switch $switch"
	echo "# with the module: stub $stub, forwarded $forwarded, no rule $unruled, switch $hooked_switch"
	echo "# a read of 0x606: $other_fault, with a fail rule $failed; a write: $write, audited $audited, with audit=N $unaudited"
	case $linux in 6.*) least=45 ;; *) least=30 ;; esac
	target "stub against the fault" "$fault / $stub" " times cheaper" '>=' $least 60
	target "a fail rule against the fault" "$other_fault / $failed" " times cheaper" '>=' 25 45
	target "an audited fault in a storm" "$audited / $write" " times the bare fault" '<=' 1.2 1.05
	target "a fault with audit=N" "$unaudited / $write" " times the bare fault" '<=' 1.1 1.0
	[ "$linux" != 6.1 ] || target "a forwarded read" "$forwarded" " instructions" '<=' 599 510
	target "forwarded against trap-and-emulate" "$plain / $forwarded" " times cheaper" '>=' 2 2.5
	target "added to a read with no rule" "100 * ($unruled - $plain) / $plain" % '<=' 0.5 0
	target "added to a context switch" "100 * ($hooked_switch - $switch) / $switch" % '<=' 0.5 0

	must "echo $(full_set) >\$PARAM/rules"
	is "64 rules cost what 2 do" "$(cost 0x19a) $(cost 0x103d) $(cost "$EMULATED")" "$stub $stub $unruled"
done

# A debug Xen tries to log each read that it refuses.
counting_boot linux="${KERNEL:-6.1}" xen=debug xen_args=xsm=dummy
bare=$(storm 1 32000) bare_16=$(storm 16 32000)
must modprobe xen-msrshim
echo "# on a debug Xen"
storm_targets "$bare" "$bare_16"

done_testing
