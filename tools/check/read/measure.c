// SPDX-License-Identifier: GPL-2.0-only
/* Every pCPU's speed: from Xen's average if it is busy, which disturbs nothing; else by a pin. */
#include "internal.h"

#define WINDOW_MS	120
#define LONGEST_MS	1500
#define MAX_WINDOWS	4
/* For more than two windows, so that a starved plugin still ends before its time-out. */
#define BUDGET_MS	4000
/* A window counts if its length is known to a tenth. */
#define MAX_DOUBT	0.1
/* Short wakings from a deep sleep run somewhat below the speed that was asked for. */
#define STARVED_PERCENT	60
#define MIN_AWAKE_MS	10
#define RAMPING_RATIO	1.05
#define MAX_REPEATS	2

static int read_speed(const struct host *host, int nr, long *mhz, bool progress)
{
	int err;

	if (progress)
		fprintf(stderr, "\rMeasuring pCPU %d of 0-%d   ", nr,
			host->pcpus[host->nr_pcpus - 1].nr);
	err = read_number(mhz, SHIM "/pcpu%d/speed", nr);
	if (err || *mhz >= 0)
		return err;
	*mhz = NOT_KNOWN;
	return -EBADMSG;
}

/* Whether Xen's counters show that it gets less than that percentage of what is asked. */
static bool falls_short(const struct pcpu *pcpu, int percent)
{
	const struct activity *activity = &pcpu->activity;
	double asked = activity->asked_mhz;

	if (activity->given_mhz == NOT_KNOWN || activity->asked_mhz == NOT_KNOWN)
		return false;
	/* Each P-state's time is in whole milliseconds, which blurs a mean over several. */
	if (activity->asked_mhz != activity->asked_last_mhz && activity->awake_ms > 0)
		asked -= 2.0 * (int)pcpu->policy.top / activity->awake_ms;
	if (asked < pcpu->policy.lowest)
		asked = pcpu->policy.lowest;
	return activity->given_mhz < asked * percent / 100;
}

/* Xen asks a small core for as much as a big one. */
static bool is_starved(const struct host *host, const struct pcpu *pcpu)
{
	int share = host->cpu.is_hybrid ? SMALL_CORE_PERCENT : 100;
	const struct activity *activity = &pcpu->activity;

	return falls_short(pcpu, STARVED_PERCENT * share / 100) && activity->awake_ms > 0 &&
	       (activity->awake_ms >= MIN_AWAKE_MS || activity->given_mhz < pcpu->policy.lowest);
}

static enum load load_of(const struct host *host, const struct pcpu *pcpu)
{
	const struct activity *activity = &pcpu->activity;
	bool ramping = activity->asked_last_mhz > activity->asked_mhz * RAMPING_RATIO &&
		       activity->asked_mhz > 0 && !pcpu->policy.stalled &&
		       !falls_short(pcpu, LOW_PERCENT);

	if (activity->given_mhz == NOT_KNOWN)
		return LOAD_UNPROVEN;
	if (activity->busy_percent >= BUSY_PERCENT && !ramping)
		return LOAD_SATURATED;
	return is_starved(host, pcpu) ? LOAD_STARVED : LOAD_UNPROVEN;
}

static bool may_be_saturated(const struct window *window, const struct activity *activity)
{
	if (activity->by_idle_counter)
		return activity->busy_percent >= BUSY_PERCENT;
	return activity->awake_ms >= (window->ms - window->doubt_ms) * BUSY_PERCENT / 100;
}

/*
 * A good average counts at once. A low one would raise an alarm, so it counts only if the window
 * before had one too, and if the pCPU is starved or its load is not in doubt. Xen's idle counter
 * leaves no doubt; without that, the window's length must be known. @suspects has the pCPUs that
 * had a low average. Returns whether another window is needed.
 */
static bool weigh_window(struct host *host, bool *suspects)
{
	const struct window *window = &host->window;
	bool certain = window->doubt_ms <= window->ms * MAX_DOUBT, pending = false;

	for (int i = 0; i < host->nr_pcpus; i++) {
		struct pcpu *pcpu = &host->pcpus[i];
		const struct activity *activity = &pcpu->activity;
		bool low = is_below(host, activity->given_mhz, LOW_PERCENT);
		enum load load = load_of(host, pcpu);

		if (low && !certain && !activity->by_idle_counter)
			load = is_starved(host, pcpu) ? LOAD_STARVED : LOAD_UNPROVEN;
		pcpu->load = (low ? suspects[i] : load == LOAD_SATURATED) ? load : LOAD_UNPROVEN;
		pcpu->mhz = pcpu->load ? activity->given_mhz : NOT_KNOWN;
		pcpu->speed_error = 0;
		pcpu->resting = false;
		suspects[i] = low && (is_starved(host, pcpu) || may_be_saturated(window, activity));
		pending |= suspects[i] && !pcpu->load;
	}
	return pending;
}

static void take_averages(struct host *host)
{
	bool suspects[MAX_PCPUS] = { false };
	double ms = WINDOW_MS, end = host->window.end_ms + BUDGET_MS;

	for (int i = 0; i < MAX_WINDOWS && (i < 2 || host->window.end_ms + ms < end); i++) {
		rest((host->window.end_ms + ms - now_ms("clock before a rest")) / 1000);
		read_activity(host);
		if (count_pcpus(host, is_below(host, pcpu->activity.given_mhz, LOW_PERCENT)))
			read_sleep(host);
		if (!weigh_window(host, suspects))
			break;
		/* Long enough, with room to spare, if the next reading is as slow as this one. */
		ms = MAX(WINDOW_MS, MIN(3 * host->window.end_doubt_ms / MAX_DOUBT, LONGEST_MS));
	}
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
			if (is_low(host, pcpu) && pcpu->load != LOAD_SATURATED)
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
		if (host->pcpus[i].load)
			host->pcpus[i].activity = averaged[i];
}

/*
 * dom0 cannot always keep a pCPU busy enough for ondemand: not if it is capped, nor if it must
 * pause. A speed at which that governor merely let the pCPU rest is thrown away.
 */
static bool was_resting(const struct host *host, const struct pcpu *pcpu)
{
	const struct policy *policy = &pcpu->policy;

	return is_low(host, pcpu) && !pcpu->load && !strcmp(policy->governor, "ondemand") &&
	       pcpu->mhz * RAMPING_RATIO < ceiling_of(pcpu) && !falls_short(pcpu, LOW_PERCENT) &&
	       pcpu->mhz >= policy->lowest * (LOW_PERCENT / 100.0);
}

void measure_pcpus(struct host *host, bool may_pin, bool progress)
{
	struct pcpu *pcpu;
	long mhz;

	if (host->cpufreq == CPUFREQ_WORKS)
		take_averages(host);

	for_each_pcpu(pcpu, host) {
		if (deadline_passed())
			break;
		if (may_pin && pcpu->load != LOAD_SATURATED) {
			int error = read_speed(host, pcpu->nr, &mhz, progress);

			/* A starved pCPU that dom0 cannot get to keeps Xen's average. */
			pcpu->mhz = error && pcpu->load ? pcpu->mhz : mhz;
			pcpu->speed_error = pcpu->load ? 0 : -error;
		}
		read_pcpu(host, pcpu);
	}
	if (!may_pin)
		return;
	repeat_low(host, progress);
	if (host->cpufreq == CPUFREQ_WORKS)
		find_what_was_asked(host);
	for_each_pcpu(pcpu, host) {
		pcpu->resting = was_resting(host, pcpu);
		if (pcpu->resting)
			pcpu->mhz = NOT_KNOWN;
	}
	if (progress)
		fprintf(stderr, "\r%40s\r", "");
}
