# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# One emulated host. Commands and their results use its second serial port, never the console.

D1541=Broadwell,model=86,stepping=3,+acpi,-smap
THROTTLED=all:0x19a=0x10
TIMEOUT=${RIG_TIMEOUT:-180}

declare -A MACHINE
QEMU_PID='' RUN=''

need_rig() {
	need build-essential dpkg-dev meson ninja-build pkg-config libglib2.0-dev libpixman-1-dev \
		zlib1g-dev libfdt-dev libelf1 pahole acpica-tools cpio kmod xz-utils zstd
}

# configure [NAME=VALUE...]: build all that the machine needs, and set QEMU to its command line.
# The options that are not plain from their names and defaults:
#   xen, linux  a version, or a variant from xen.sh or linux.sh; xen=none boots Linux alone
#   cpu         intel, amd, or hybrid: an AMD CPU with Intel's registers, for PVH and HVM
#   smp, vcpus  the pCPUs, as for QEMU's -smp; the number of dom0's vCPUs
#   power_on    the registers as firmware leaves them, such as all:0x19a=0x10
#   with, files more for dom0's root: programs from layers/, and a folder to copy
#   guests      the kernels that guests will boot
#   icount      with yes, the clock counts instructions and the CPUs take turns
#   slow        with yes, throttling costs time from power-on; otherwise only after slow_down
#   cpufreq     no, yes, hwp or amd; see qemu/p-states.c
#   psd         with core, ACPI asks software to give a core's threads the same P-state
#   model       the model number in CPUID, which changes nothing else
#   c_states    with yes, ACPI offers C1 and C2
configure() {
	local option qemu firmware kernel xen cpu linux_args xen_args layers

	MACHINE=([xen]=4.17 [linux]=6.1 [cpu]=intel [smp]=4 [vcpus]=all [dom0]=pv [memory]=512
		[power_on]=$THROTTLED [with]='' [guests]='' [xen_args]='' [linux_args]=''
		[mitigations]=off [icount]=no [disk]='' [files]='' [tpc_only]='' [cpufreq]=no [slow]=no
		[psd]=thread [model]='' [c_states]=no [invtsc]=yes)
	for option; do
		[[ -v MACHINE[${option%%=*}] ]] || die "a machine has no option ${option%%=*}"
		MACHINE[${option%%=*}]=${option#*=}
	done
	[[ ${MACHINE[cpufreq]} = no || ${MACHINE[icount]} = yes ]] || die "cpufreq needs icount=yes"
	[[ ${MACHINE[psd]} =~ ^(thread|core)$ ]] || die "psd is thread or core"

	need_rig
	[ -z "$RUN" ] || rm -rf "$RUN"
	RUN=$(mktemp -d -t xen-msrshim.XXXXXX)
	trap clean_up EXIT
	trap 'exit 1' HUP INT TERM
	grep -v '^#' "$RIG/expected-messages" >"$RUN/expected"
	qemu=$(qemu_dir)
	firmware=$(firmware_dir)
	make_ssdt "${MACHINE[smp]%%,*}"

	linux_args="console=hvc0 loglevel=5 panic=-1 oops=panic cryptomgr.notests ${MACHINE[linux_args]}"
	xen_args="console=com1 com1=115200,8n1 loglvl=warning guest_loglvl=warning no-real-mode"
	xen_args+=" dom0_mem=${MACHINE[memory]}M,max:${MACHINE[memory]}M"
	# By default dom0 has a vCPU for each pCPU; fewer boot sooner. Under icount a PVH dom0 with more
	# than two hangs while it starts them, and an idle second one takes time from a timed loop.
	[ "${MACHINE[vcpus]}" = all ] || xen_args+=" dom0_max_vcpus=${MACHINE[vcpus]}"
	[[ ${MACHINE[cpufreq]} != hwp || ${MACHINE[xen_args]} = *cpufreq=* ]] || xen_args+=" cpufreq=hwp"
	xen_args+=" dom0=${MACHINE[dom0]} bootscrub=off ${MACHINE[xen_args]}"
	if [ "${MACHINE[mitigations]}" = off ]; then
		linux_args+=" mitigations=off"
		xen_args+=" xpti=false spec-ctrl=no"
	fi
	# QEMU's XSAVE ignores CR0.TS, so with Xen's lazy FPU a task can get another's registers.
	xen_args+=" spec-ctrl=eager-fpu"
	# A busy host makes a vCPU overrun until its credit is at the floor. Credit2 may then wake
	# another pCPU for it, which resists the move, and nobody runs that vCPU again.
	[ "${MACHINE[icount]}" = yes ] || xen_args+=" sched_credit2_migrate_resist=0"

	# QEMU emulates only AMD's virtualization, so PVH gets an AMD CPU with Intel's registers.
	case ${MACHINE[cpu]}/${MACHINE[cpufreq]} in
	intel/no | intel/yes) cpu=$D1541 ;;
	amd/no | amd/yes) cpu=qemu64,+svm,+npt ;;
	hybrid/no | hybrid/yes) cpu=qemu64,+svm,+npt,+acpi ;;
	# Xen's HWP driver wants CPUID's leaf 0x16.
	intel/hwp) cpu=Skylake-Client,level=0x16,+acpi,-smap ;;
	# QEMU's MWAIT refuses Xen's arguments. AMD has no clock modulation for firmware to leave on.
	intel/amd | amd/amd) cpu=EPYC,-smap,-monitor MACHINE[power_on]='' ;;
	*) die "there is no cpu=${MACHINE[cpu]} with cpufreq=${MACHINE[cpufreq]}" ;;
	esac
	cpu+=${MACHINE[model]:+,model=${MACHINE[model]}}
	# CPUs that take turns can make Xen calibrate one's clock too fast, which falsifies timings
	# and hangs core scheduling. Xen never recalibrates an invariant TSC.
	[ "${MACHINE[icount]}/${MACHINE[invtsc]}" != yes/yes ] || cpu+=,+invtsc

	QEMU=("$qemu/qemu-system-x86_64" -L "$firmware" -nodefaults -display none -no-reboot
		-M q35 -cpu "$cpu" -smp "${MACHINE[smp]}" -acpitable "file=$RUN/ssdt.aml"
		-m $((MACHINE[memory] + 256 + (${#MACHINE[guests]} ? 768 : 0)))
		-object "thermal-msr,id=msr,record=$RUN/record,power-on=${MACHINE[power_on]},p-states=${MACHINE[cpufreq]}")
	# It waits, so that boot can switch the loss of time on first.
	[ "${MACHINE[slow]}" = no ] || QEMU+=(-S)
	[ "${MACHINE[dom0]}" = pv ] || QEMU+=(-device amd-iommu)
	[ "${MACHINE[icount]}" = no ] || QEMU+=(-icount "shift=0,sleep=off")

	if [ -n "${MACHINE[disk]}" ]; then
		QEMU+=(-drive "file=${MACHINE[disk]},format=raw,cache=unsafe")
		kernel=${MACHINE[linux]}
		ln -s "$kernel/initrd" "$RUN/initrd"
	else
		read -ra layers <<<"${MACHINE[with]} ${MACHINE[guests]:+xl xenstore}"
		kernel=$(kernel_dir "${MACHINE[linux]}")
		add_guests "$RUN/root" "${MACHINE[guests]}"
		[ -z "${MACHINE[files]}" ] || cp -r "${MACHINE[files]}/." "$RUN/root"
		make_initrd "$RUN/initrd" "$RUN/root" "${MACHINE[linux]}" "${layers[@]}"
	fi

	if [ "${MACHINE[xen]}" = none ]; then
		QEMU+=(-kernel "$kernel/vmlinux" -initrd "$RUN/initrd" -append "${linux_args/hvc0/ttyS0}")
	else
		xen=$(xen_dir "${MACHINE[xen]}")
		QEMU+=(-kernel "$xen/xen" -append "$xen_args"
			-initrd "$kernel/vmlinux ${linux_args//,/,,},$RUN/initrd")
	fi
}

power_off() {
	[ -n "$QEMU_PID" ] || return 0
	kill "$QEMU_PID" 2>/dev/null || true
	wait "$QEMU_PID" || true
	QEMU_PID=
}

clean_up() {
	power_off
	[ -n "${RIG_KEEP:-}" ] || rm -rf "$RUN"
}

show_log() {
	{ tail -n "${RIG_TAIL:-40}" "$RUN/console"; grep -v "doesn't support\|terminating on" "$RUN/qemu.log" || true; } |
		tr -d '\r' | sed 's/^/# /' >&2
}

# crash WHY: end the test, even from inside $(...)
crash() {
	show_log
	say "${0##*/}: $*" 2>&1 | tell_failure
	kill -TERM $$
	exit 1
}

power_on() {
	local pipe

	rm -f "$RUN"/{agent,qmp}.{in,out} "$RUN/record"
	mkfifo "$RUN"/{agent,qmp}.{in,out}
	: >"$RUN/console"
	# QEMU alone keeps the pipes open for writing, so its death reads as their end.
	exec 3<>"$RUN/agent.out" 4<>"$RUN/qmp.out" 5<>"$RUN/agent.in" 6<>"$RUN/qmp.in"
	for pipe in agent qmp; do set -- "$@" -chardev "pipe,id=$pipe,path=$RUN/$pipe"; done
	"${QEMU[@]}" "$@" -serial "file:$RUN/console" -serial chardev:agent -mon qmp,mode=control \
		>"$RUN/qemu.log" 2>&1 </dev/null &
	QEMU_PID=$!
	exec 7<"$RUN/agent.out" 3<&7 7<"$RUN/qmp.out" 4<&7 7<&-
}

# receive: print an answer and return its status; 255 if the machine ends, 254 if it hangs
receive() {
	local line answer='' status deadline=$((SECONDS + TIMEOUT))

	while ((deadline > SECONDS)); do
		IFS= read -r -t $((deadline - SECONDS)) -u 3 line || { (($? > 128)) && break; return 255; }
		if [[ $line == $'\036'* ]]; then
			status=${line#?}
			answer=${answer%$'\n'}
			[ -z "$answer" ] || echo "${answer%$'\n'}"
			return $((status > 253 ? 253 : status))
		fi
		answer+=$line$'\n'
	done
	return 254
}

# boot [NAME=VALUE...]: start a machine. Any earlier one is first checked and stopped.
boot() {
	halt
	configure "$@"
	power_on
	qmp qmp_capabilities
	if [ "${MACHINE[slow]}" = yes ]; then
		slow_down
		model_set hurry false
		qmp cont
	fi
	receive >/dev/null || crash "the machine did not reach init"
	model_set hurry false
	[[ ${MACHINE[with]} != *xl* && -z ${MACHINE[guests]} ]] || must start_xl
}

# dom0_send, then dom0_receive: for a command during which the test has work to do
dom0_send() { printf '%s\n.\n' "$*" >&5; }

dom0_receive() {
	local status=0

	receive || status=$?
	[ $status != 255 ] || crash "the machine crashed${1:+ in: $1}"
	[ $status != 254 ] || crash "$(whereabouts)no answer in $TIMEOUT seconds${1:+ to: $1}"
	return $status
}

# dom0 COMMAND: run it there, with its output and status
dom0() {
	dom0_send "$*"
	dom0_receive "$*"
}

# must COMMAND: a step in dom0 that the rest of the test depends on
must() {
	local output

	output=$(dom0 "$*") || crash "'$*' failed in dom0: $output"
}

# upload FILE: a script, to dom0's /tmp
upload() {
	must "cat >/tmp/${1##*/} <<'EOF'
$(cat "$1")
EOF"
}

# complaints LOG: what Linux or Xen warned of. A boot has harmless warnings, so until init runs only
# the grave kinds count. After that every line does, unless expected-messages has it.
complaints() {
	tr -d '\r' <"$1" | awk '
		/rig: init is running/ { up = 1; next }
		/WARNING: (CPU|at|.*detected|suspicious|.* at )|BUG|Oops|Call [Tt]race|[Pp]anic |unchecked MSR|Xen WARN|Assertion|UBSAN|domain_crash|stall/ ||
		(up && /^(\(XEN\)|\[ *[0-9]+\.[0-9]+\])/)' | grep -vEf "$RUN/expected" || true
}

# expect_message REGEX...: for this machine alone, a warning that the test provokes on purpose
expect_message() { printf '%s\n' "$@" >>"$RUN/expected"; }

halt() {
	local found

	[ -n "$QEMU_PID" ] || return 0
	# The console is slower than the agent, so wait until it has all been written.
	must "echo '<4>rig: the end' >/dev/kmsg"
	timeout "$TIMEOUT" sh -c 'until grep -q "rig: the end" "$0"; do sleep 0.05; done' "$RUN/console" ||
		crash "the console hangs"
	found=$(complaints "$RUN/console")
	if [ -n "${MACHINE[guests]}" ]; then
		for guest in $(dom0 'ls /var/log/xen | grep ^guest-'); do
			dom0 "cat /var/log/xen/$guest" >"$RUN/guest"
			found+=$(complaints "$RUN/guest")
		done
	fi
	[ -z "$found" ] || crash "Linux or Xen warned: $(head -n 20 <<<"$found")"
	power_off
}
