#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# xen-msrshim-check's verdict on hosts that the rig can't model, from a made-up sysfs.
. "${0%/*}/../rig/rig.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# host NAME WANTED OPTION "STATE MHZ [THERM_STATUS]"...: the nominal speed is 2100 MHz
host() {
	local name=$1 wanted=$2 option=$3 shim=$work/sys/hypervisor/msrshim nr=0 pcpu state mhz status
	shift 3

	rm -rf "$shim"
	mkdir -p "$shim" "$work/sys/bus/xen_cpu"
	echo 2100 | tee "$shim/nominal_speed" >"$shim/status"
	for pcpu; do
		read -r state mhz status <<<"$pcpu"
		mkdir "$shim/pcpu$nr"
		echo "$state" >"$shim/pcpu$nr/state"
		echo "$mhz" >"$shim/pcpu$nr/speed"
		[ -z "$status" ] || echo "$status" >"$shim/pcpu$nr/thermal_status"
		nr=$((nr + 1))
	done
	like "$name" "$(XEN_MSRSHIM_ROOT=$work "$TOP/tools/xen-msrshim-check" "$option" 2>/dev/null &&
		echo "exit 0" || echo "exit $?")" "$wanted"
}

look=--progress
host "a seen throttle" 'CRITICAL: pCPU 1 is throttled.*exit 2' $look "ok 2700" "throttled 2400"
host "a hold" 'CRITICAL: pCPU 0 is slow, and the firmware.*ignore_tpc' $look "held 900"
host "a real limit" 'slow: PROCHOT.*CRITICAL: pCPU 0 is slowed by the hardware' $look "ok 800 0x88000004"
host "a limit does not rule out modulation" 'probably from clock modulation' $look "unknown 262 0x88000400"
host "turbo at its power limit is no fault" 'power limit.*OK: .*exit 0' $look "ok 2600 0x88000400"
host "the governor" 'CRITICAL: pCPU 0 is slow, but not from clock.*xenpm' --repair "cleared 800"
host "a parked sibling" 'CRITICAL: pCPU 0 is slow, perhaps because a parked' --repair "cleared 262" "offline -"
host "a missed repair" 'the repair did not get there.*exit 2' --repair "unknown 262"
host "a PVH dom0 on stock Xen" 'dom0 cannot repair that.*exit 2' $look "unreachable 262"
host "mild throttling under turbo" 'WARNING: pCPU 0 is somewhat below.*exit 1' $look "unknown 1500" "unknown 2700"
host "unlike cores" 'OK: All 2.*exit 0' $look "ok 2100" "ok 4900"
host "another cpupool" 'WARNING: pCPU 1 is out of reach.*exit 1' $look "cleared 2700" "unreachable -"
host "nothing measured" 'UNKNOWN: No pCPU could be measured.*exit 3' $look "ok -"

rm -r "$work/sys/hypervisor"
mkdir -p "$work/lib/modules/99.0/kernel"
echo updates/dkms/xen-msrshim.ko: >"$work/lib/modules/99.0/modules.dep"
like "a module that only a newer kernel has can't be loaded" \
	"$(XEN_MSRSHIM_ROOT=$work "$TOP/tools/xen-msrshim-check" || true)" 'missing from the running kernel.*Boot the newest'

done_testing
