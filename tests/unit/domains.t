#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Caps and contention on hosts that the rig cannot boot: large ones, cpupools, odd names. And the check in a guest.
# tests/stress/schedulers.t has the real xl, and recorded.t its reports.
. "${0%/*}/check.sh"

fake_tools xl

# pools "CPUS"...: and an idle dom0, which runs the check on pCPU 0
pools() {
	host ok ok ok ok
	printf 'Pool %s\n' 'CPU list' "$@" >"$WORK/cpupool-list"
	echo 'Name ID Mem VCPUs State Time(s)' >"$WORK/list"
	: | tee "$WORK"/{vcpu-list,sched-credit,sched-credit2}
	domain Domain-0 0 0 all 0:r--
}

# domain NAME ID CAP AFFINITY CPU:STATE...: under $SCHEDULER, and in $STATE
domain() {
	local vcpu nr=0

	echo "$1 $2 256 $(($# - 4)) ${STATE:-r-----} 12.3" >>"$WORK/list"
	echo "$1 $2 256 $3" >>"$WORK/sched-${SCHEDULER:-credit2}"
	for vcpu in "${@:5}"; do echo "$1 $2 $((nr++)) ${vcpu/:/ } 4.5 $4 / all"; done >>"$WORK/vcpu-list"
}

quick() { finds "$1" "$2" --quick "${@:3}"; }

pools 0,1,2,3
domain web 1 0 all 0:--- 1:r-- 2:r-- 3:r--
quick "a full host is no finding, though the check pushes a vCPU aside" '^OK \|'
domain 'a "b" 7 8' 2 0 all 1:--- 2:--- 3:-b- -:--p
quick "six busy vCPUs on four pCPUs are, the busy guests are named, and none is told to shrink" \
	'^OK cpu-contention:0,1,2,3/d1/d2 \| [^|]* 6 busy vCPUs share 4 pCPUs[^|]*domain 1 \(web\) has 4, domain 2 [^|]* has 2\.[^|]*\| [^>]*run xentop > Caution[^>]*$'
is "the metrics name each domain that waits" "$(check --prometheus | grep ^xen_msrshim_domain_cause)" \
	"$(printf 'xen_msrshim_domain_cause{domain="%d",cause="cpu-contention"} 1\n' 1 2)"

pools 0,1,2,3
for id in 1 2 3 4 5 6 7 8; do domain small $id 0 all $((id % 4)):---; done
quick "many guests of one vCPU are not told to shrink" '^OK cpu-contention:0,1,2,3(/d.){8} \|.*run xentop >'

# busy_dom0 WEIGHT: two tasks of dom0's compete with a guest's four vCPUs
busy_dom0() {
	pools 0,1,2,3
	echo 'Domain-0 0 1 1 --- 4.5 all / all' >>"$WORK/vcpu-list"
	sed -i "s/ 256 / $1 /" "$WORK/sched-credit2"
	domain web 1 0 all 0:--- 1:r-- 2:r-- 3:r--
	host_file /proc/stat 'procs_running 3'
}
busy_dom0 256
quick "a dom0 that waits, with a guest's weight, is given more" \
	'^OK cpu-contention:0,1,2,3/d0/d1 \|.*run xl sched-credit2 -d 0 -w 2000 > To make it last[^>]* > Caution: '
busy_dom0 2000
quick "a dom0 that already outweighs the guests is not" '^OK cpu-contention:0,1,2,3/d0/d1 \|.*run xentop >'

pools 0,1,2,3
domain 'my "web" | 1' 5 0 2-3 2:r-- 2:--- 3:r-- 3:---
quick "a guest is named by its id, and its name stays text" \
	'^WARNING cpu-contention:2,3/d5 \| vCPUs of domain 5 \(my "web" \| 1\) wait.*run xl vcpu-pin 5 all all > [^>]*cpus=[^>]* > Caution: Pins are often deliberate'
quick "an accepted contention is listed, and is no alarm" '^OK cpu-contention:2,3/d5 \|.*Accepted: vCPUs' --accept cpu-contention
domain other 6 0 0-1 0:--- 1:r--
quick "pinned vCPUs that wait beside no idle pCPU are no warning" '^OK cpu-contention:2,3/d5 \|'
pools 0,1,2,3
domain web 1 0 2-3 2:r-- 2:--- 3:r-- 3:---
domain other 2 0 all 1:r-- 1:--- 2:--- 3:---
quick "the pCPU that runs the check on an overloaded host is not idle" '^OK cpu-contention:0,1,2,3/d1/d2 \|'
pools 0,1,2,3
domain web 1 0 1 1:r-- 1:---
domain db 2 0 2 2:r-- 2:---
quick "two crowds beside an idle pCPU are a warning" '^WARNING cpu-contention:1,2/d1/d2 \|.*pin 1 all all && xl vcpu-pin 2 all all >'

pools 0,1,2,3
for id in {1..8}; do domain small "$id" 0 1 1:---; done
quick "a step for eight domains is whole" '\| If [^|]* run (xl vcpu-pin . all all( && | >)){8}'
domain small 9 0 1 1:---
quick "a step that leaves domains out says so" '\| The command covers only the first few domains; run the check again for the rest.*pin 8 all all >'
pools 0,1,2,3
for id in {1..9}; do domain small "$id" 10 all $((id % 4)):---; done
quick "so does the step for many caps" '\| The command covers only the first few domains; run the check again for the rest.*-d 8 -c 0 >'

pools 0,1,2,3
domain web 1 0 all 0:--- 1:r-- 2:r-- 3:r-- 1:--- 2:---
unshare --map-root-user --uts sh -c 'hostname all; "$0" --quick --report' "$CHECK" >"$WORK/report"
like "a host that is named like a word of xl's keeps its verdict in a replay" "$(check --replay "$WORK/report")" 'OK: vCPUs of domain 1 wait'

pools 0,1 2,3
domain web 1 0 all 2:r-- 2:--- 3:r-- 3:---
quick "an idle pCPU of another cpupool is no warning" '^OK cpu-contention:2,3/d1 \|'
pools 0,1 2,3
SCHEDULER=rtds domain web 1 0 all 2:r-- 2:--- 3:r-- 3:---
quick "vCPUs that another scheduler lets wait are no finding, and are said to be unseen" '^OK \|.*Could not see: .*waiting vCPUs'
pools 0,1,2,3
STATE=---s-- domain web 1 10 1 1:--- 1:---
quick "a guest that has shut down does not wait" '^OK \|'

pools 0,1,2,3
SCHEDULER=credit domain web 1 50 all 0:--- 0:--- 1:--- 1:--- 2:--- 3:---
quick "vCPUs that wait for their cap are not taken for contention" '^OK cpu-cap:/d1 \|.*run xl sched-credit -d 1 -c 0 > [^>]*cap=[^>]* > Caution: '
domain db 2 20 all 1:---
quick "each capped guest gets its own scheduler's command" 'caps on domains 1-2.*sched-credit -d 1 -c 0 && xl sched-credit2 -d 2 -c 0 >'
host_file /etc/xensource-inventory ''
quick "on XCP-ng the lasting form is xe's, with the way to the UUID" \
	'"xl list -v".* xe vm-param-remove uuid=UUID param-name=VCPUs-params param-key=cap >'
rm -r "$SHIM"
host_file /proc/cpuinfo $'vendor_id : GenuineIntel\ncpu family : 6\nmodel : 86'
printf '#!/bin/sh\necho CPU0 0 0 0\n' >"$WORK/bin/xenpm"
echo 'cpu_mhz : 2100' >"$WORK/info"
quick "without the module a cap is named too, but does not make the unseen clock OK" '^UNKNOWN cpu-cap:/d1/d2 \| [^|]*not loaded.*The caps'
domain big 3 0 all 0:--- 1:r-- 2:r-- 3:r-- 1:--- 2:---
quick "neither do too many busy vCPUs" '^UNKNOWN cpu-cap:[^ ]* cpu-contention:'

pools 0,1,2,3
for id in 1 2 3 4; do domain small $id 25 3 3:---; done
quick "four guests with a cap of 25 on one pCPU wait only for their caps" '^OK cpu-cap:/d1/d2/d3/d4 \|'
for id in 5 6; do domain small $id 25 3 3:---; done
quick "six of them wait for the pCPU" '^WARNING cpu-contention:3/'
pools 0,1,2,3
for id in 1 2; do domain pair $id 100 2-3 2:r-- 3:---; done
quick "two guests whose caps just fill their two pCPUs do not contend for them" '^OK cpu-cap:/d1/d2 \|'
# The tight cap leaves 3.5 pCPUs to the other two guests, and half of that is above the loose cap.
for ids in '1 2' '2 1'; do
	read -r tight loose <<<"$ids"
	pools 0,1,2,3
	for id in 1 2; do
		[ $id != "$tight" ] || domain tight $id 50 all {0..3}:--- {0..3}:---
		[ $id != "$loose" ] || domain loose $id 150 all {0..3}:---
	done
	domain free 3 0 all {0..3}:r--
	quick "a cap that binds only because of another cap is found, with the tight one on domain $tight" \
		'^OK cpu-cap:/d1/d2 \|'
done
pools 0,1 2,3
domain web 1 200 all 2:r-- 2:--- 3:r-- 3:---
quick "a cap of all the pCPUs that a guest has is not blamed" '^OK cpu-contention:2,3/d1 \|'
pools 0,1,2,3
domain web 1 150 all 1:r-- 2:-b-
quick "a cap above what a guest wants is no finding, and the OK says what it saw" '^OK \|[^|]*No vCPU is kept waiting'

pools 0,1,2,3
printf '%s\n' 'x 4294967295 0 1 --- 1 all / all' 'x 99999 0 0 --- 1 all / all' 'x 1 0 99999 --- 1 9-1,77777 / all' 'x 0 0 0 --- 1 none / all' >>"$WORK/vcpu-list"
quick "nonsense from xl names no cause" '^OK \|'
rm "$WORK/vcpu-list"
quick "an xl that fails is said to" '^OK \|.*Could not see: .*caps and waiting vCPUs \(xl did not show them\)'

host
rm -r "$XEN_MSRSHIM_ROOT/sys"
host_file /sys/hypervisor/type xen
host_file /proc/stat ''
answers "$XEN_MSRSHIM_ROOT/proc/stat" 'cpu  10 0 10 80 0 0 0 100 5 5' 'cpu  15 0 15 140 0 0 0 130 9 9'
quick "a guest that is mostly idle is not warned of its steal time" '^UNKNOWN \|'
busy_guest() { answers "$XEN_MSRSHIM_ROOT/proc/stat" 'cpu  10 0 10 80 0 0 0 100 5 5' 'cpu  75 0 15 180 0 0 0 130 9 9'; }
busy_guest
quick "a busy guest's steal time is a share of the time that it wanted" '^WARNING steal: \| [^|]* 30% less[^|]*\|[^|]*--report'
busy_guest
is "the metrics have the steal time as a share of all time, and the cause" \
	"$(check --prometheus | grep -E '^xen.*steal(_ratio|"} 1)' | xargs)" 'xen_msrshim_steal_ratio 0.15 xen_msrshim_cause_found{cause=steal} 1'
busy_guest
quick "steal can be accepted" '^UNKNOWN steal: ' --accept steal
rm "$XEN_MSRSHIM_ROOT/proc/stat"

# clocksource_lead CURRENT AVAILABLE: the leads' words, live and from a report
clocksource_lead() {
	host_file /sys/devices/system/clocksource/clocksource0/current_clocksource "$1"
	host_file /sys/devices/system/clocksource/clocksource0/available_clocksource "$2"
	echo "$(json '[.leads[].lead]') $({ "$CHECK" --report || true; } | json '[.leads[].lead]' --replay -)"
}
is "a guest that keeps time by xen, and could use tsc, gets the lead" "$(clocksource_lead xen 'xen tsc hpet ')" '["clocksource"] ["clocksource"]'
is "one that has no tsc does not" "$(clocksource_lead xen 'xen tsc-early hpet')" '[] []'
is "one that uses tsc does not" "$(clocksource_lead tsc 'tsc xen')" '[] []'
like "a guest cannot repair" "$(check --repair)" '^UNKNOWN: This is not the dom0.*exit 3$'

done_testing
