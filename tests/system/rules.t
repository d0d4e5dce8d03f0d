#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Rules as people type them, and bad ones.
. "${0%/*}/../rig/rig.sh"

# accepted TEXT CANONICAL. refused TEXT ERROR LOG-LINE.
accepted() { says "accepted: $1" "put '$1' \$PARAM/rules; cat \$PARAM/rules" "ok"$'\n'"$2"; }
refused() {
	says "refused: ${1:0:40}" "put '$1' \$PARAM/rules; last_log; probe safe 0x34" \
		"$2"$'\n'"rules unchanged: $3"$'\n'0x7
}
many() { printf '0x%x=stub:1,' $(seq $((0x1000)) $((0x1000 + $1 - 1))); }

boot smp=2
expect_message 'xen-msrshim: (rules|watch|epb|enforce) unchanged: ' "xen_msrshim: .* for parameter .(rules|epb|enforce)'"
says_like "a typo in a rule stops the load, and the log says that nothing was repaired" 'modprobe xen-msrshim rules=0x34=stub; last_log' \
	'Invalid argument.*"0x34=stub": stub needs a value.*nothing was repaired$'
for typo in epb=fast enforce=maybe; do
	says_like "$typo stops the load, and the log says what it takes" "modprobe xen-msrshim $typo; last_log" \
		"Invalid argument.*${typo%=*} unchanged: it takes .*nothing was repaired\$"
done
is "a refused load writes nothing" "$(writes)" ""
must 'echo "options xen-msrshim rules=\"smi_count=stub:1 EPB=stub:15\" watch=5 repair=N ignore_tpc=Y" >/tmp/a.conf
	modprobe -C /tmp/a.conf xen-msrshim'
says "settings in modprobe.d are taken" 'cd $PARAM; get rules watch repair ignore_tpc; probe safe 0x1b0' \
	$'0x34=stub:1,0x1b0=stub:0xf 5 N Y\n0xf'

accepted 'Msr_Ia32_Therm_Control=STUB:0X1f,\n' 0x19a=stub:0x1f
accepted 'ia32_clock_modulation = stub : 2\r\nrapl_power_unit\t=forward:0xffffffffffffffff\r\n' \
	0x19a=stub:2,0x606=forward:0xffffffffffffffff
says "all 64 bits arrive, and other defaults stay" 'probe unsafe 0x606; probe safe 0x1b0' $'0xffffffffffffffff\n0x6'
accepted '0x19a=pass 0x1b0=forward 0x19c=stub:9' 0x19a=pass,0x1b0=forward,0x19c=stub:9
says "pass, and a forward that Xen won't serve, fault" 'probe safe 0x19a; probe safe 0x1b0; probe safe 0x19c' \
	$'fault\nfault\n0x9'
says "64 rules fit beside the defaults" "put $(many 64) \$PARAM/rules; probe range 0x1000 65; probe safe 0x1b0" \
	$'ok\n1\n0x6'
# 0x19a's default gives 0 only once the host is cleared.
must 'echo 1 >$SHIM/repair'
says "an empty line leaves the defaults" 'echo >$PARAM/rules; probe safe 0x1000; probe safe 0x19a' $'fault\n0x0'

says "lines that each start with + all arrive, as a shell writes them" \
	"printf '+0x606=stub:1\\n+0x639=stub:2\\n' >\$PARAM/rules; echo '+rapl-power-unit=fail' >>\$PARAM/rules; cat \$SHIM/rules" \
	0x19a=forward:0,0x1b0=forward:6,0x639=stub:2,0x606=fail
says "each rule that a write drops is logged" 'forget_log; echo 0x639=stub:3 >$PARAM/rules; driver_log' \
	"rule 0x606=fail dropped: a new value of rules= replaces all earlier rules, unless it starts with +"

accepted 0x34=stub:7 0x34=stub:7
invalid='Invalid argument' range='Numerical result out of range'
refused '0x34=stub:1,thermo=pass' "$invalid" '"thermo=pass": unknown MSR name; give its 0x number'
refused '0x100000034=pass' "$range" '"0x100000034=pass": the MSR number overflows 32 bits'
refused '0x34=stub:18446744073709551616' "$range" '"0x34=stub:18446744073709551616": the value overflows 64 bits'
refused '0x34=stub:1 SMI_COUNT=pass' "$invalid" '"SMI_COUNT=pass": duplicate rule for this MSR'
refused "$(many 65)" 'Argument list too long' '"0x1040=stub:1": more than 64 rules'
refused 'efer=stub:0' 'Operation not permitted' '"efer=stub:0": protected MSR: Linux relies on it'
refused '\0177ELF\0002\0377' "$invalid" '"\x7fELF\x02\xff": a character is not printable ASCII'
refused '0xce=stub:0' 'Operation not supported' \
	'"0xce=stub:0": reads of this MSR do not fault in this domain, because Xen emulates it or msr-relaxed is on'
refused '+0x19c=fail' 'Operation not supported' \
	'"0x19c=fail": reads of this MSR do not fault in this domain, because Xen emulates it or msr-relaxed is on'
says "a bad watch changes nothing" 'put -1 $PARAM/watch; put 1000001 $PARAM/watch; get $PARAM/watch' \
	"$invalid"$'\n'"$invalid"$'\n'5

must 'mount -t securityfs none /sys/kernel/security; modprobe msr; echo integrity >/sys/kernel/security/lockdown'
refused 0x606=stub:0 'Operation not permitted' \
	'"0x606=stub:0": the kernel is locked down, so only the default rules apply'
says "under lockdown repair works, and EPB does not" 'put 1 $SHIM/repair; put 4 $SHIM/energy_perf_bias' \
	$'ok\nOperation not permitted'

done_testing
