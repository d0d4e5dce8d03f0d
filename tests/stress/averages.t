#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The check knows the speed of a busy pCPU that dom0 cannot run on, from Xen's average.
. "${0%/*}/../system/causes.sh"

boot icount=yes cpufreq=yes smp=2 vcpus=1 with=xenpm guests=6.1 power_on=
must 'start_cpufreq; modprobe xen-msrshim watch=0
	xl cpupool-cpu-remove Pool-0 1; xl cpupool-create name=\"other\" cpus=\"1\"'
model_set hurry true
start_guest busy pv 6.1 "" "pool = 'other'"
model_set hurry false
guest busy spin
slow_down
set_cap 1:400
finds "a slow pCPU in another cpupool is found" '^CRITICAL hardware:1 \|.*gets (39.|40.)'
set_cap 1:2700
finds "a fast pCPU in another cpupool is OK" '^OK \| All 2 online pCPUs run'

done_testing
