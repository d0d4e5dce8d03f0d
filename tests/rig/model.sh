# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The machine from outside: what its CPUs recorded, and what firmware would do to them.

# _PSS. Intel's lists turbo as 1 MHz above the nominal speed, while AMD's boost is no P-state.
p_state_list() {
	local mhz state=0

	if [ "${MACHINE[cpufreq]}" = amd ]; then
		for mhz in 2100 1700 1200; do
			echo "Package () { $mhz, $((mhz * 20)), 10, 10, $state, $state }"
			state=$((state + 1))
		done
		return
	fi
	echo 'Package () { 2101, 45000, 10, 10, 0x1B00, 0x1B00 }'
	for mhz in $(seq 2100 -100 800); do
		echo "Package () { $mhz, $((mhz * 20)), 10, 10, $((mhz / 100 << 8)), $((mhz / 100 << 8)) }"
	done
}

# p_states CPU: _PPC is another scratch port. With psd=core, software must set all of a core's
# threads alike. Otherwise each CPU is a domain of its own.
p_states() {
	local domain="$1, 0xFE, 1"

	if [ "${MACHINE[psd]}" = core ]; then
		[[ ${MACHINE[smp]} =~ threads=([0-9]+) ]] || die "psd=core needs threads= in smp"
		domain="$(($1 / BASH_REMATCH[1])), 0xFC, ${BASH_REMATCH[1]}"
	fi
	cat <<-EOF
		Name (_PCT, Package () {
		ResourceTemplate () { Register (FFixedHW, 0, 0, 0) },
		ResourceTemplate () { Register (FFixedHW, 0, 0, 0) } })
		Name (_PSD, Package () { Package () { 5, 0, $domain } })
		Method (_PPC) { Return (\\PPCM) }
		Name (_PSS, Package () { $(p_state_list | paste -sd,) })
	EOF
}

# C1, and C2 by the port in qemu/lost-time.c.
c_states() {
	cat <<-EOF
		Name (_CST, Package () { 2,
		Package () { ResourceTemplate () { Register (FFixedHW, 0, 0, 0) }, 1, 1, 1000 },
		Package () { ResourceTemplate () { Register (SystemIO, 8, 0, 0x5F0) }, 2, 1, 100 } })
	EOF
}

# _TPC of CPU N is bit N of a scratch port, so that a test can change it. 0xff there breaks it, and
# 0xfe breaks _TSS. The CPU that the option tpc_only names has neither _PTC nor _TSS.
# \_SB.PAD.IDLE is firmware that asks for so many CPUs to be taken offline.
make_ssdt() {
	local cpu

	{
		echo 'DefinitionBlock ("", "SSDT", 2, "RIG", "TSTATES", 1) {'
		echo 'External (\NONE, IntObj)'
		echo 'OperationRegion (\TPCR, SystemIO, 0xB3, 1) Field (\TPCR, ByteAcc) { TPCM, 8 }'
		echo 'OperationRegion (\PPCR, SystemIO, 0x2FF, 1) Field (\PPCR, ByteAcc) { PPCM, 8 }'
		for ((cpu = 0; cpu < $1; cpu++)); do
			printf 'External (\\_SB.CPUS.C%03X, ProcessorObj) Scope (\\_SB.CPUS.C%03X) {\n' $cpu $cpu
			[ "${MACHINE[cpufreq]}" = no ] || p_states $cpu
			[ "${MACHINE[c_states]}" = no ] || c_states
			[ $cpu = "${MACHINE[tpc_only]}" ] || cat <<-EOF
				Name (_PTC, Package () {
				ResourceTemplate () { Register (FFixedHW, 0, 0, 0) },
				ResourceTemplate () { Register (FFixedHW, 0, 0, 0) } })
				Method (_TSS) { If (\\TPCM == 0xFE) { Return (Package () { Package () { 0, 0, 0, 0, 0 } }) }
				Return (Package () { Package () { 100, 1000, 0, 0, 0 },
				Package () { 50, 500, 0, 0x18, 0x18 }, Package () { 13, 125, 0, 0x12, 0x12 } }) }
			EOF
			cat <<-EOF
				Method (_TPC) { If (\\TPCM == 0xFF) { Return (\\NONE) } Return ((\\TPCM >> $cpu) & 1) } }
			EOF
		done
		echo 'Device (\_SB.PAD) { Name (_HID, "ACPI000C") Name (_PUR, Package () { 1, 0 })'
		echo 'Method (IDLE, 1) { _PUR [1] = Arg0 Notify (\_SB.PAD, 0x80) } }'
		echo '}'
	} >"$RUN/ssdt.asl"
	iasl "$RUN/ssdt.asl" >"$RUN/iasl.log" 2>&1 || die "iasl failed: $(cat "$RUN/iasl.log")"
}

# qmp COMMAND [ARGUMENTS]: the reply is left in REPLY
qmp() {
	echo "{\"execute\": \"$1\", \"arguments\": {${2:-}}}" >&6
	while read -r -t "$TIMEOUT" -u 4; do
		case $REPLY in
		'{"return"'*) return ;;
		'{"error"'*) break ;;
		esac
	done
	crash "QEMU refused $*: $REPLY"
}

# Where each CPU is, for the report of a hang.
whereabouts() {
	qmp human-monitor-command '"command-line": "info registers -a"'
	grep -oE 'RIP=[0-9a-f]+|HLT=.' <<<"$REPLY" | xargs printf '%s %s; '
}

model_set() { qmp qom-set "\"path\": \"msr\", \"property\": \"$1\", \"value\": $2"; }

# model_get PROPERTY: an item a line
model_get() {
	qmp qom-get "\"path\": \"msr\", \"property\": \"$1\""
	cut -d'"' -f4 <<<"$REPLY" | tr ' ' '\n'
}

# poke CPU:MSR=VALUE...: as firmware would
poke() { model_set poke "\"$*\""; }

# From now on, a modulated CPU really loses time. Tests that don't time anything do without.
slow_down() { model_set slow true; }

# set_clock CPU:PERCENT: its clock rate, while it loses time. qemu/lost-time.c has more such settings.
set_clock() { model_set clock "\"$1\""; }

# set_cap CPU:MHZ: something outside holds its clock down, whatever Xen asks for. Here and
# in the like, CPU may be "all", or a socket such as "socket1".
set_cap() { model_set cap "\"$1\""; }

# set_ratio CPU:MHZ: it lowers its own clock, as at a power limit
set_ratio() { model_set ratio "\"$1\""; }

# set_guaranteed CPU:MHZ: the level that HWP guarantees. Xen reads it once, in the first start_cpufreq.
set_guaranteed() { model_set guaranteed "\"$1\""; }

# refuse CPU MSR: a read of that modelled register faults there, until the next call
refuse() { model_set refuse "\"$1:$(($2))\""; }

# slowed COMMAND...: the same, just for this
slowed() {
	slow_down
	"$@"
	model_set slow false
}

# work: rounds of a loop per millisecond on each of 4 pCPUs
work() { slowed dom0 work 0 1 2 3; }

# out_port b|w PORT VALUE: of 8 or 32 bits
out_port() { qmp human-monitor-command "\"command-line\": \"o /$*\""; }

# set_tpc MASK: ACPI asks to throttle those CPUs
set_tpc() { out_port b 0xb3 "$1"; }

# set_ppc N: firmware forbids the N fastest P-states. Xen hears of it when start_cpufreq runs.
set_ppc() { out_port b 0x2ff "$1"; }

# registers MSR: its value in each CPU
registers() { model_get registers | sed -n "s/.*:$1=//p" | xargs; }

# reads MSR: how many reads reached the register. traps MSR: how many RDMSRs entered Xen.
reads() { model_get reads | awk -F= -v msr="$1" '$1 "" == msr { n = $2 } END { print n + 0 }'; }
traps() { model_get traps | awk -F= -v msr="$1" '$1 "" == msr { n = $2 } END { print n + 0 }'; }

# writes: every write that reached a CPU since the last call, sorted
writes() {
	sort -n "$RUN/record" | xargs
	: >"$RUN/record"
}

# await_write: until there is one, without touching dom0
await_write() {
	local deadline=$((SECONDS + TIMEOUT))

	until [ -s "$RUN/record" ] || ((SECONDS > deadline)); do sleep 0.1; done
}

# An S3 sleep. Firmware runs again on waking, and leaves the power-on values.
suspend_and_wake() {
	local deadline=$((SECONDS + TIMEOUT))

	dom0_send 'echo mem >/sys/power/state'
	until qmp query-status && [[ $REPLY == *suspended* ]]; do
		((SECONDS < deadline)) || crash "the machine did not suspend"
		sleep 0.1
	done
	qmp system_wakeup
	dom0_receive resume || crash "the suspend failed"
	# SeaBIOS leaves ACPI's ports unmapped after a resume, so the next sleep would do nothing.
	out_port w 0xcf8 0x8000f840
	out_port w 0xcfc 0x601
	out_port w 0xcf8 0x8000f844
	out_port w 0xcfc 0x80
}
