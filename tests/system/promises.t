#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the releases offered in a running dom0 still works, and what its users stored is taken whole.
# A later release may add to all this and reword its log, so neither is asserted here.
. "${0%/*}/../rig/rig.sh"

release=$TOP/tests/releases/1
stored() { grep -v '^#' "$release/$1"; }
released_files() { grep -hv '^#' "$TOP"/tests/releases/*/files; }

# files_kept KIND: a file may gain permissions, so only the release's bits of its mode are compared
files_kept() {
	must "echo '$(released_files)' >/tmp/files"
	says "$1: each file of each release is there, and allows what it allowed" \
		'while read -r mode file; do
			printf "%o %s\n" $((0$(stat -c %a $file) & 0$mode)) $file
		done </tmp/files' "$(released_files)"
}

# rule_taken WHAT TEXT CANONICAL. rule_refused WHAT TEXT ERROR.
rule_taken() { says "rules take $1" "put '$2' \$PARAM/rules; cat \$PARAM/rules" "ok"$'\n'"$3"; }
rule_refused() { says "rules refuse $1, and stay as they were" "put '$2' \$PARAM/rules; probe safe 0x34" "$3"$'\n0x7'; }
many() { printf '0x%x=stub:1,' $(seq $((0x1000)) $((0x1000 + $1 - 1))); }

# upgraded_from RELEASE: load the module with what its user stored, after the upgrade's migration
upgraded_from() {
	install -D -m 644 "$TOP/tests/releases/$1/modprobe.conf" "$RUN/$1/etc/modprobe.d/xen-msrshim.conf"
	"$TOP/scripts/migrate-settings" "$RUN/$1" >/dev/null 2>&1
	upload "$RUN/$1/etc/modprobe.d/xen-msrshim.conf"
	must 'rmmod xen-msrshim; mv /tmp/xen-msrshim.conf /etc/modprobe.d; modprobe xen-msrshim'
}
no_doubt() {
	says "the check has a verdict, and no doubt of what release $1 stored" \
		'xen-msrshim-check --quick | grep -oE "^Next:|may reject or misread|are not saved"' Next:
}

root=$(mktemp -d)
install -D -m 644 "$release/modprobe.conf" "$root/etc/modprobe.d/xen-msrshim.conf"
cp "$release/msr-names" "$root/etc"
boot xen=patched vcpus=2 with=udev files="$root" power_on="$THROTTLED all:0x1b0=9"
rm -r "$root"
expect_message 'xen-msrshim: .*throttled'

set_tpc 2
must modprobe xen-msrshim
says "modprobe.d: every rule is kept" 'cat $PARAM/rules' \
	0x34=stub:7,0x606=stub:0xa0e03,0x611=forward:0xffffffffffffffff,0x1b0=forward,0x19a=pass
says "modprobe.d: stub, forward:VALUE, forward and pass each answer as they did" \
	'for msr in 0x34 0x606 0x611 0x1b0 0x19a; do probe safe $msr; done | xargs' "0x7 0xa0e03 0xffffffffffffffff 0x9 fault"
says "modprobe.d: repair, ignore_tpc and watch are kept" 'cd $PARAM; get repair ignore_tpc watch' "N Y 1000000"
is "modprobe.d: with repair=N the load writes nothing" "$(writes)" ""
files_kept module
says_like "module: hook, hypercall, status and repairs describe a throttled host" \
	'cd $SHIM; get hook hypercall status repairs' '^ftrace [1-9][0-9]* degraded 0$'
says "a pCPU's files give its state, registers and temperature" \
	'cd $SHIM/pcpu3; get state clock_modulation energy_perf_bias thermal_status temperature' \
	"throttled 0x10 9 0x883c0000 40000"
says "writing 1 to repair cures each pCPU, and with ignore_tpc=Y the one that ACPI limits" \
	'cd $SHIM; put "1\n" repair; states; get status repairs' $'ok\nrepaired repaired repaired repaired\nok 4'
is "a repair that root asks for reaches the registers" "$(registers 0x19a)" "0x0 0x0 0x0 0x0"

says "a pCPU's energy_perf_bias takes the five words, and numbers" 'cd $SHIM/pcpu2
	for bias in performance balance-performance normal balance-power power 0 15 3; do
		echo $bias >energy_perf_bias; get energy_perf_bias
	done | xargs' "0 4 6 8 15 0 15 3"
must 'echo balance-power >$SHIM/energy_perf_bias'
is "the host's energy_perf_bias sets every pCPU" "$(registers 0x1b0)" "0x8 0x8 0x8 0x8"
expect_message 'xen-msrshim: .*(energy|bias)'
says "an energy bias of 16 is EINVAL" 'put 16 $SHIM/pcpu2/energy_perf_bias' "Invalid argument"
poke 1:0x19c=0
says "a temperature that is not valid is ENODATA" 'get $SHIM/pcpu1/temperature' "[No data available]"
says "hwmon has coretemp's name, labels and files" \
	'cd /sys/devices/platform/coretemp.0/hwmon/hwmon*; get name temp1_label temp1_input temp2_label temp2_input \
	temp2_max temp2_crit temp2_crit_alarm' "coretemp Package id 0 45000 Core 0 40000 80000 100000 0"

says "the hypercall's INFO gives the topology, and lists the five registers" \
	'modprobe xen-privcmd; msr-op call 1 0 3 | tr " " "\n" |
	grep -E "^(cpu=|package=|core=|threads=|0x(19[ac]|1a2|1b[01])w?$)" | xargs' \
	"cpu=3 package=0 core=3 threads=1 0x19aw 0x19c 0x1a2 0x1b0w 0x1b1"
says "the hypercall's ACCESS writes, reads, and gives each entry its result" \
	'msr-op call 2 0 1 5 0  0x1b0 2 0 0 5  0x1b0 1 0 0 0  0x611 1 0 0 0  0x19a 2 0 0 0x10  0x19c 2 0 0 0' \
	"cpu=1 0x5 0x5 EPERM ERANGE EACCES"

says "an offline pCPU's state is offline, and its register ENODEV" \
	'pcpu 3 0; put "3\n" $SHIM/hotplug; cd $SHIM/pcpu3; get state clock_modulation' $'ok\noffline [No such device]'
must pcpu 3 1

says_like "debugfs lists a refused read by number, name, access, count and caller" \
	'echo >$DEBUG/faults; probe safe 0x639; probe safe 0x639; cat $DEBUG/faults' \
	$'\n0x639 +MSR_PP0_ENERGY_STATUS +read +2 probe_safe.*\n# dropped: 0'
says "debugfs has a summary" 'grep -q . $DEBUG/summary && echo yes' yes
says "the three trace events can be enabled" \
	'for event in read write refused; do put 1 $TRACING/events/xen_msrshim/xen_msrshim_$event/enable; done | xargs' "ok ok ok"

# The driver may warn of each rule that a write drops, and of each that it refuses.
expect_message 'xen-msrshim: .*rule'
says "each MSR name that release 1 took in a rule means the same register" \
	'grep " taken$" /etc/msr-names | while read -r _ name _; do
		echo "$name=pass" >$PARAM/rules; read -r rule <$PARAM/rules; echo "$name $rule"
	done' "$(stored msr-names | awk '$3 == "taken" { print $2, $1 "=pass" }')"
rule_taken "a name with MSR_ and IA32_, or with neither, in any case" \
	'Msr_Ia32_Therm_Status=STUB:0X1f temperature_target=Pass' 0x19c=stub:0x1f,0x1a2=pass
rule_taken "a byte order mark, blanks around = and :, CRLF and a last comma" \
	'\0357\0273\02770x34 = stub : 2\r\n0x606\t=forward:007,\r\n' 0x34=stub:2,0x606=forward:7
rule_taken "64 rules" "$(many 64)" "$(many 64 | sed 's/,$//')"
says "an empty line leaves the default rules, which forward" 'echo >$PARAM/rules; probe safe 0x1000; probe safe 0x19a' $'fault\n0x0'
must 'echo 0x34=stub:7 >$PARAM/rules'
rule_refused "bad syntax with EINVAL" 0x34=stub "Invalid argument"
rule_refused "a number that is too large with ERANGE" 0x100000034=pass "Numerical result out of range"
rule_refused "65 rules with E2BIG" "$(many 65)" "Argument list too long"
rule_refused "a register that Linux relies on with EPERM" efer=stub:0 "Operation not permitted"
rule_refused "a register that does not fault with EOPNOTSUPP" 0xce=stub:0 "Operation not supported"

upgraded_from 2
says "modprobe.d of release 2: every setting is kept" 'cd $PARAM; get repair ignore_tpc enforce pin audit watch epb rules' \
	"N Y Y N N 8 8 0x606=fail,0x639=fail,0x34=stub:1"
no_doubt 2
upgraded_from 3
says "modprobe.d of release 3: every setting keeps its meaning" 'cd $PARAM; get repair ignore_tpc enforce pin audit watch epb rules' \
	"N Y Y N N 30 15 0x606=fail,0x34=stub:3"
no_doubt 3
# Release 4's settings need no migration, so they are loaded as they were written.
upload "$TOP/tests/releases/4/modprobe.conf"
must 'rmmod xen-msrshim; mv /tmp/modprobe.conf /etc/modprobe.d/xen-msrshim.conf; modprobe xen-msrshim'
says "modprobe.d of release 4: every setting is kept" 'cd $PARAM; get repair ignore_tpc enforce pin audit watch epb rules' \
	"N Y Y N N 45 4 0x606=fail,0x34=stub:4"
no_doubt 4

must 'rmmod xen-msrshim; rm /etc/modprobe.d/xen-msrshim.conf'
poke 0:0x19a=0x10 1:0x19a=0x10
expect_message 'xen-msrshim: .*(held|_TPC)'
must modprobe xen-msrshim
says "the defaults are repair=Y, ignore_tpc=N, watch=60 and no rule of the user's" \
	'cd $PARAM; get repair ignore_tpc watch; echo "[$(cat rules)]"' $'Y N 60\n[]'
says "by default the load repairs, but leaves a pCPU that ACPI limits" states "repaired held ok ok"
must 'udevadm monitor --kernel --property --subsystem-match=msrshim >/tmp/events & await grep KERNEL /tmp/events'
poke 2:0x19a=0x18
says "root can rewrite watch, which sends a uevent for a throttled pCPU" \
	'echo 1 >$PARAM/watch; await grep CLOCK_MODULATION=0x18 /tmp/events
	awk -v RS= /pcpu2/ /tmp/events | grep -E "^(ACTION|DEVPATH|SUBSYSTEM|STATE|CLOCK_MODULATION)=" | sort -u | xargs' \
	"ACTION=change CLOCK_MODULATION=0x18 DEVPATH=/hypervisor/msrshim/pcpu2 STATE=throttled SUBSYSTEM=msrshim"

expect_message 'xen-msrshim: .*(hook|ftrace)'
says "hook is none where ftrace is off" 'rmmod xen-msrshim; echo 0 >/proc/sys/kernel/ftrace_enabled
	modprobe xen-msrshim; get $SHIM/hook' none
says "hook is fixup where another user of ftrace has the read" 'rmmod xen-msrshim; echo 1 >/proc/sys/kernel/ftrace_enabled
	probe divert >/dev/null; modprobe xen-msrshim; get $SHIM/hook' fixup

# The upgrade prints a correction of the command line, which its user makes.
mkdir -p "$RUN/1/proc"
stored cmdline | paste -sd' ' >"$RUN/1/proc/cmdline"
like "command line: the upgrade says to give a bare switch its Y" "$("$TOP/scripts/migrate-settings" "$RUN/1" 2>&1)" 'xen.msrshim.ignore_tpc=Y'
# Xen's msr-op=off makes it a stock Xen. With icount, the host's load cannot make speed time out.
boot xen=patched xen_args=msr-op=off linux=6.12+y vcpus=2 icount=yes \
	linux_args="$(stored cmdline | sed 's/ignore_tpc$/&=Y/' | paste -sd' ')"
says "command line: every rule is kept" 'cat $PARAM/rules' \
	0x34=stub:0xffffffffffffffff,0x606=forward:0x1f,0x1b0=forward,0x19a=stub:2
says "command line: each rule answers as it did on stock Xen" \
	'for msr in 0x34 0x606 0x1b0 0x19a; do probe safe $msr; done | xargs' "0xffffffffffffffff 0x1f fault 0x2"
says "command line: repair, ignore_tpc and watch are kept" 'cd $PARAM; get repair ignore_tpc watch' "N Y 0"
is "command line: with repair=0 the boot writes nothing" "$(writes)" ""
files_kept "built in"
says "built in: hook, hypercall, status and the states describe a host that was not read or written" \
	'cd $SHIM; get hook hypercall status; states' $'paravirt 0 degraded\nunknown unknown unknown unknown'
says "on stock Xen a pCPU's registers are EOPNOTSUPP" 'cd $SHIM/pcpu3; get clock_modulation energy_perf_bias temperature' \
	"[Operation not supported] [Operation not supported] [Operation not supported]"
says "on stock Xen a repair leaves the pCPUs cleared and the host unverified" \
	'cd $SHIM; put 1 repair; states; get status repairs' $'ok\ncleared cleared cleared cleared\nunverified 4'
expect_message 'xen-msrshim: .*rule'
says "on stock Xen, once it is cleared, a default rule gives 0 for 0x19a and 6 for 0x1b0" \
	'echo >$PARAM/rules; probe safe 0x19a; probe safe 0x1b0' $'0x0\n0x6'
must 'echo power >$SHIM/energy_perf_bias'
is "on stock Xen the repair and the energy bias reach the registers" "$(registers 0x19a) $(registers 0x1b0)" \
	"0x0 0x0 0x0 0x0 0xf 0xf 0xf 0xf"
says_like "nominal_speed and speed are whole MHz" 'get $SHIM/nominal_speed $SHIM/pcpu3/speed' '^[1-9][0-9]{2,3} [1-9][0-9]{2,3}$'

boot linux=6.12+y smp=2 linux_args="$(grep -v '^#' "$TOP/tests/releases/4/cmdline" | paste -sd' ')"
says "command line of release 4: every setting keeps its meaning" 'cd $PARAM; get repair ignore_tpc enforce pin watch rules' \
	"N Y N N 45 0x606=fail,0x34=stub:4"
is "command line of release 4: the boot writes nothing" "$(writes)" ""

# Under core scheduling, dom0 cannot be pinned to a core's second thread.
boot xen=4.20 vcpus=2 smp=4,cores=2,threads=2 xen_args=sched-gran=core
expect_message 'xen-msrshim: .*(reach|missed)'
must modprobe xen-msrshim
says "a pCPU that dom0 cannot run on is unreachable, a repair is then EIO, and its energy bias EHOSTUNREACH" \
	'cd $SHIM; put 1 repair; get pcpu3/state; put 4 pcpu3/energy_perf_bias' $'Input/output error\nunreachable\nNo route to host'

done_testing
