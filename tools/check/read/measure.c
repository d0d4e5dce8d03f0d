// SPDX-License-Identifier: GPL-2.0-only
/* Every pCPU's speed: from Xen's average if it is busy, which disturbs nothing; else by a pin. */
#include <errno.h>
#include <stdlib.h>

#include "internal.h"

#define WINDOW_SECONDS	0.12
/* Above the load at which ondemand asks for its maximum. */
#define BUSY_PERCENT	90
#define RAMPING_RATIO	1.05
#define MAX_REPEATS	2

static int read_speed(const struct host *host, int nr, long *mhz, bool progress)
{
	int err;

	if (progress)
		fprintf(stderr, "\rMeasuring pCPU %d of 0-%d   ", nr,
			host->pcpus[host->nr_pcpus - 1].nr);
	err = read_number(host_path(SHIM "/pcpu%d/speed", nr), mhz);
	if (err)
		return err;
	if (*mhz >= 0)
		return 0;
	*mhz = NOT_KNOWN;
	return -EBADMSG;
}

/* Returns whether a pCPU was left out because its load had only just begun. */
static bool take_averages(struct host *host)
{
	bool any_ramping = false;
	struct pcpu *pcpu;

	read_activity(host);
	rest(WINDOW_SECONDS);
	read_activity(host);
	for_each_pcpu(pcpu, host) {
		const struct activity *activity = &pcpu->activity;
		bool busy = activity->busy_percent >= BUSY_PERCENT && activity->given_mhz > 0;
		bool ramping = is_below(host, activity->given_mhz, LOW_PERCENT) &&
			       activity->asked_last_mhz > 0 &&
			       activity->asked_last_mhz > activity->asked_mhz * RAMPING_RATIO;

		pcpu->by_average = busy && !ramping;
		pcpu->mhz = pcpu->by_average ? activity->given_mhz : NOT_KNOWN;
		pcpu->speed_error = 0;
		any_ramping |= busy && ramping;
	}
	return any_ramping;
}

static int slowest_first(const void *a, const void *b)
{
	const struct pcpu *first = *(struct pcpu * const *)a, *second = *(struct pcpu * const *)b;

	return (first->mhz > second->mhz) - (first->mhz < second->mhz) ?: first->nr - second->nr;
}

/*
 * A disturbance can only lower a result, so a low one is measured again and the best counts.
 * Only a few may fail to improve: on a host that really is slow, all would.
 */
static void repeat_low(struct host *host, bool progress)
{
	struct pcpu *pcpu, *low[host->nr_pcpus + 1];
	int patience = 4 + host->nr_pcpus / 8;

	for (int round = 0; round < MAX_REPEATS; round++) {
		int count = 0;

		for_each_pcpu(pcpu, host)
			if (is_low(host, pcpu) && !pcpu->by_average)
				low[count++] = pcpu;
		qsort(low, count, sizeof(*low), slowest_first);
		for (int i = 0; i < count && patience; i++) {
			long mhz;

			read_speed(host, low[i]->nr, &mhz, progress);
			if (mhz > low[i]->mhz)
				low[i]->mhz = mhz;
			patience -= is_low(host, low[i]);
		}
	}
}

/* A pinned pCPU is awake for little but its measurement, so that is what Xen's counters show. */
static void find_what_was_asked(struct host *host)
{
	struct activity averaged[host->nr_pcpus + 1];

	for (int i = 0; i < host->nr_pcpus; i++)
		averaged[i] = host->pcpus[i].activity;
	read_activity(host);
	for (int i = 0; i < host->nr_pcpus; i++)
		if (host->pcpus[i].by_average)
			host->pcpus[i].activity = averaged[i];
}

void measure_pcpus(struct host *host, bool may_pin, bool progress)
{
	struct pcpu *pcpu;

	if (host->cpufreq == CPUFREQ_WORKS && take_averages(host) && may_pin)
		take_averages(host);

	for_each_pcpu(pcpu, host) {
		if (deadline_passed())
			break;
		if (may_pin && !pcpu->by_average)
			pcpu->speed_error = -read_speed(host, pcpu->nr, &pcpu->mhz, progress);
		read_pcpu(pcpu);
	}
	if (!may_pin)
		return;
	repeat_low(host, progress);
	if (host->cpufreq == CPUFREQ_WORKS)
		find_what_was_asked(host);
	if (progress)
		fprintf(stderr, "\r%40s\r", "");
}
