#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Running Xen's tools: with closed standard streams, when they hang, and when xl's columns run together or hold two affinities.
. "${0%/*}/check.sh"

cd "$WORK"
export WORK
printf '#!/bin/sh\ncat "$WORK/$*" 2>/dev/null\n' | tee bin/xl >bin/xenpm

host cleared
printf '%s\n' 'cpu id : 0' 'cpuinfo frequency : max [2100000] min [800000]' 'current_governor : powersave' \
	'scaling frequency : max [2100000] min [800000]' >get-cpufreq-para
echo 800 >"$SHIM/pcpu0/speed"
for closed in '<&-' '>&-' '<&- >&-' '<&- >&- 2>&-'; do
	rm -f out
	eval '"$CHECK" --json --output out' "$closed" || true
	like "with $closed the check still reads xenpm's output" "$(verdict_line <out)" '^CRITICAL governor:0 '
done
like "a closed standard output is an error if the verdict should go there" "$("$CHECK" 2>&1 >&- || echo "exit $?")" \
	'cannot write to standard output.*exit 3$'
rm get-cpufreq-para

# pools NAME CPUS...: as xl prints them. Four busy vCPUs share pCPUs 2 and 3.
pools() {
	printf '%-19s%s\n' Name 'CPU list' "$@" >'cpupool-list -c'
	printf '%-19sCPUs   Sched     Active   Domain count\n' Name >cpupool-list
	while (($#)); do
		printf '%-19s%3d %9s       y       %4d\n' "$1" 2 credit2 1 >>cpupool-list
		shift 2
	done
}
host ok ok ok ok
printf '%s\n' 'Name ID Mem VCPUs State Time(s)' 'Domain-0 0 512 1 r----- 1.0' 'web 1 256 4 r----- 1.0' >list
printf '%s\n' 'Domain-0 0 256 0' 'web 1 256 0' >sched-credit2
printf 'web 1 %s 1.0 all / all\n' '0 2 r--' '1 2 ---' '2 3 r--' '3 3 ---' >vcpu-list
for name in eighteen-letters-x nineteen-letters-xx a-long-name-ending-in-1 'a long name and then 1' 'customer 2024-01-01' \
	"$(printf %060d 0)"; do
	pools Pool-0 0,1 'empty 2' '' an-empty-pool-number-3 '' "$name" 2,3
	finds "the cpupool '$name' has its own pCPUs" '^OK cpu-contention:2,3/d1 ' --quick
done
is "a report has a pool's pCPUs, and no digit of its name" "$("$CHECK" --quick --report | grep -A 2 '^xl cpupool')" \
	$'xl cpupool-list -c:\n| 0,1\n| 2,3'

pools Pool-0 0,1,2,3
sed -i 's|all / all|2-3 / 0,1|' vcpu-list
finds "a soft affinity adds no pCPU to the hard affinity" '^WARNING cpu-contention:2,3/d1 ' --quick

# in_time NAME VERDICT SCRIPT: for an xl that does that
in_time() {
	local start=$SECONDS

	printf '#!/bin/sh\n%s\n' "$3" >bin/xl
	"$CHECK" --quick --report --timeout 2 >report || true
	holds "--timeout ends a report if $1" "SECONDS - $start < 10"
	like "that report is replayed" "$(check --replay report)" "$2"
}
in_time "xl hangs" 'UNKNOWN: .*timed out' 'exec sleep 30'
in_time "xl closes its output, and hangs" 'UNKNOWN: .*timed out' 'exec sleep 30 >&- 2>&-'
# shellcheck disable=SC2016 # it is for the script
in_time "xl hangs only over what the verdict does not need" 'OK: ' '[ "$1" != list ] || exec sleep 30'

done_testing
