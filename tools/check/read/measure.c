// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find each pCPU's speed.
 *
 * Xen's average frequency of a pCPU disturbs nothing, but it shows the speed only if the pCPU is
 * "saturated" (busy nearly all the time) or "starved" (its clock runs far slower than Xen's cpufreq
 * driver asks for). For any pCPU that is not saturated, measure_with_pinning() also has the module
 * pin a dom0 vCPU to the pCPU and time it.
 *
 * The average is taken over a window, which is the time between two readings of Xen's counters.
 * Each call of read_activity() ends one window and starts the next; the caller has started the
 * first. xenpm reads the counters at an unknown moment while it runs, so the time of each reading
 * has a margin of error, called its "doubt". A window's doubt is the sum of those of its two ends.
 *
 * A speed or an average is "low" if it is below LOW_PERCENT of the nominal speed.
 */
#include "internal.h"

#define MIN_WINDOW_MS	120
#define MAX_WINDOW_MS	1500
#define MAX_WINDOWS	4
/* This many windows are always allowed, because a low average must be seen twice. */
#define SURE_WINDOWS	2
/* Further windows must fit in this time, so that a plugin on a slow host does not time out. */
#define BUDGET_MS	4000
/* A window's length counts as known if it can be wrong by at most this fraction. */
#define MAX_DOUBT	0.1
/*
 * Safety factor for next_window_ms(). A window has two ends with doubt, so it must be at least 2.
 */
#define DOUBT_MARGIN	3

/* This is low, because a pCPU that wakes briefly from deep sleep runs below the speed asked for. */
#define STARVED_PERCENT	60
/* After less time awake, a pCPU counts as starved only if it ran below its slowest P-state. */
#define MIN_AWAKE_MS	10
/* A frequency counts as higher than another if it is over this many times as high. */
#define HIGHER_RATIO	1.05

#define MAX_REPEATS	2
/* Repeating stops after this many results that are still low, plus one for every 8 pCPUs. */
#define MIN_FAILED_REPEATS	4
#define PCPUS_PER_FAILED_REPEAT	8

#define PROGRESS_WIDTH	40

/* Have the module time pCPU @nr. After an error, *@mhz is NOT_KNOWN. */
static int read_speed(const struct host *host, int nr, long *mhz, bool show_progress)
{
	int last_nr = host->pcpus[host->nr_pcpus - 1].nr;
	int error;

	if (show_progress)
		fprintf(stderr, "\rMeasuring pCPU %d of 0-%d   ", nr, last_nr);
	error = read_number(mhz, SHIM "/pcpu%d/speed", nr);
	if (error)
		return error;
	if (*mhz < 0) {
		*mhz = NOT_KNOWN;
		return -EBADMSG;
	}
	return 0;
}

/* Whether Xen's counters show that the pCPU ran at less than @percent of what Xen asked for. */
static bool falls_short(const struct pcpu *pcpu, int percent)
{
	const struct activity *activity = &pcpu->activity;
	const struct policy *policy = &pcpu->policy;
	double asked = activity->asked_mhz;
	bool used_several_p_states = activity->asked_mhz != activity->asked_last_mhz;

	if (activity->given_mhz == NOT_KNOWN || activity->asked_mhz == NOT_KNOWN)
		return false;
	/*
	 * Xen rounds each P-state's time to milliseconds, so the mean of what Xen asked for may be
	 * too high. Lower that mean by what 2 ms at the top speed would add to it.
	 */
	if (used_several_p_states && activity->awake_ms > 0 && policy->top != NOT_KNOWN)
		asked -= 2.0 * policy->top / activity->awake_ms;
	if (asked < policy->lowest)
		asked = policy->lowest;
	return activity->given_mhz < asked * percent / 100;
}

static bool is_starved(const struct host *host, const struct pcpu *pcpu)
{
	const struct activity *activity = &pcpu->activity;
	int percent = STARVED_PERCENT;

	/* Xen asks a hybrid CPU's small cores for as much as its big cores. */
	if (host->cpu.is_hybrid)
		percent = STARVED_PERCENT * SMALL_CORE_PERCENT / 100;

	if (!falls_short(pcpu, percent) || activity->awake_ms <= 0)
		return false;
	return activity->awake_ms >= MIN_AWAKE_MS || activity->given_mhz < pcpu->policy.lowest;
}

/* Whether the governor raised the clock during the window, so that the average is too low. */
static bool is_ramping_up(const struct pcpu *pcpu)
{
	const struct activity *activity = &pcpu->activity;

	if (activity->asked_mhz <= 0 || pcpu->policy.stalled)
		return false;
	if (falls_short(pcpu, LOW_PERCENT))
		return false;
	return activity->asked_last_mhz > activity->asked_mhz * HIGHER_RATIO;
}

static bool has_low_average(const struct host *host, const struct pcpu *pcpu)
{
	return is_below(host, pcpu->activity.given_mhz, LOW_PERCENT);
}

static bool any_has_low_average(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (has_low_average(host, pcpu))
			return true;
	return false;
}

static bool is_saturated(const struct pcpu *pcpu)
{
	const struct activity *activity = &pcpu->activity;

	return activity->given_mhz != NOT_KNOWN && activity->busy_percent >= BUSY_PERCENT &&
	       !is_ramping_up(pcpu);
}

/*
 * Whether the pCPU may have been saturated, given the doubt: assume the shortest possible window.
 */
static bool may_be_saturated(const struct window *window, const struct activity *activity)
{
	if (activity->by_idle_counter)
		return activity->busy_percent >= BUSY_PERCENT;
	return activity->awake_ms >= (window->ms - window->doubt_ms) * BUSY_PERCENT / 100;
}

/* The load is certain if it comes from Xen's idle counter, or if the window's length is known. */
static bool load_is_certain(const struct window *window, const struct activity *activity)
{
	return activity->by_idle_counter || window->doubt_ms <= window->ms * MAX_DOUBT;
}

/*
 * Decide whether the last window's average counts as the pCPU's speed. An average that is not low
 * counts at once if the pCPU is saturated. A low average would raise an alarm, so it must be seen
 * twice: it counts only if is_suspect() held for the previous window (@was_suspect), and if the
 * pCPU is now starved or is certain to be saturated.
 */
static enum load classify_load(const struct host *host, const struct pcpu *pcpu, bool was_suspect)
{
	if (!has_low_average(host, pcpu))
		return is_saturated(pcpu) ? LOAD_SATURATED : LOAD_UNPROVEN;

	if (!was_suspect)
		return LOAD_UNPROVEN;
	if (is_saturated(pcpu) && load_is_certain(&host->window, &pcpu->activity))
		return LOAD_SATURATED;
	if (is_starved(host, pcpu))
		return LOAD_STARVED;
	return LOAD_UNPROVEN;
}

/* A suspect has a low average that idleness does not explain. */
static bool is_suspect(const struct host *host, const struct pcpu *pcpu)
{
	if (!has_low_average(host, pcpu))
		return false;
	return is_starved(host, pcpu) || may_be_saturated(&host->window, &pcpu->activity);
}

/*
 * Set each pCPU's load and speed from the last window, and update @suspects, which is indexed like
 * @host->pcpus. Return whether another window is needed.
 */
static bool evaluate_window(struct host *host, bool *suspects)
{
	bool needs_another = false;

	for (int i = 0; i < host->nr_pcpus; i++) {
		struct pcpu *pcpu = &host->pcpus[i];

		pcpu->load = classify_load(host, pcpu, suspects[i]);
		if (pcpu->load == LOAD_UNPROVEN)
			pcpu->mhz = NOT_KNOWN;
		else
			pcpu->mhz = pcpu->activity.given_mhz;
		pcpu->speed_error = 0;
		pcpu->resting = false;

		suspects[i] = is_suspect(host, pcpu);
		if (suspects[i] && pcpu->load == LOAD_UNPROVEN)
			needs_another = true;
	}
	return needs_another;
}

/*
 * Return a length for the next window that keeps its doubt within MAX_DOUBT, if xenpm stays as slow
 * as it was for the last reading. MAX_WINDOW_MS may cut that length short.
 */
static double next_window_ms(const struct window *last)
{
	double ms = DOUBT_MARGIN * last->end_doubt_ms / MAX_DOUBT;

	if (ms < MIN_WINDOW_MS)
		return MIN_WINDOW_MS;
	return MIN(ms, MAX_WINDOW_MS);
}

/* Evaluate one window after another, until no suspect is left undecided or a limit is reached. */
static void take_averages(struct host *host)
{
	double budget_end_ms = host->window.end_ms + BUDGET_MS;
	bool suspects[MAX_PCPUS] = { false };
	double window_ms = MIN_WINDOW_MS;

	if (host->cpufreq != CPUFREQ_WORKS)
		return;

	for (int i = 0; i < MAX_WINDOWS; i++) {
		double window_end_ms = host->window.end_ms + window_ms;
		double left_ms;

		if (i >= SURE_WINDOWS && window_end_ms >= budget_end_ms)
			return;
		left_ms = window_end_ms - now_ms("clock before a rest");
		sleep_for(left_ms / 1000);

		read_activity(host);
		if (any_has_low_average(host))
			read_sleep(host);
		if (!evaluate_window(host, suspects))
			return;
		window_ms = next_window_ms(&host->window);
	}
}

void measure_without_pinning(struct host *host)
{
	struct pcpu *pcpu;

	take_averages(host);
	for_each_pcpu(pcpu, host) {
		if (deadline_passed())
			break;
		read_pcpu(host, pcpu);
	}
}

static void time_pcpu(const struct host *host, struct pcpu *pcpu, bool show_progress)
{
	long mhz;
	int error = read_speed(host, pcpu->nr, &mhz, show_progress);

	/* A starved pCPU that dom0 cannot reach keeps Xen's average as its speed. */
	if (error && pcpu->load == LOAD_STARVED) {
		pcpu->speed_error = 0;
		return;
	}
	pcpu->mhz = mhz;
	pcpu->speed_error = -error;
}

static int slowest_first(const void *a, const void *b)
{
	const struct pcpu *first = *(struct pcpu * const *)a;
	const struct pcpu *second = *(struct pcpu * const *)b;

	if (first->mhz != second->mhz)
		return first->mhz < second->mhz ? -1 : 1;
	return first->nr - second->nr;
}

/*
 * A disturbance can only lower a timing, so time each low pCPU again and keep the best result. Give
 * up after a few results that stay low, counted over all pCPUs and rounds. On a host that really is
 * slow, every further timing would be low too.
 */
static void repeat_low_timings(struct host *host, bool show_progress)
{
	int failures_left = MIN_FAILED_REPEATS + host->nr_pcpus / PCPUS_PER_FAILED_REPEAT;
	struct pcpu *low[MAX_PCPUS];
	struct pcpu *pcpu;

	for (int round = 0; round < MAX_REPEATS; round++) {
		int nr_low = 0;

		for_each_pcpu(pcpu, host)
			if (is_low(host, pcpu) && pcpu->load != LOAD_SATURATED)
				low[nr_low++] = pcpu;
		qsort(low, nr_low, sizeof(*low), slowest_first);

		for (int i = 0; i < nr_low && failures_left > 0; i++) {
			long mhz;

			if (deadline_passed())
				return;
			read_speed(host, low[i]->nr, &mhz, show_progress);
			if (mhz > low[i]->mhz)
				low[i]->mhz = mhz;
			if (is_low(host, low[i]))
				failures_left--;
		}
	}
}

/*
 * End the window in which the pCPUs were timed, for was_resting(). An idle pCPU was awake for
 * little but its timing, so Xen's counters now show what Xen asked for during that timing. A
 * saturated or starved pCPU keeps the activity of the earlier window, which showed that load.
 */
static void read_activity_during_timing(struct host *host)
{
	struct activity *before = or_exit(calloc(host->nr_pcpus + 1, sizeof(*before)));

	for (int i = 0; i < host->nr_pcpus; i++)
		before[i] = host->pcpus[i].activity;
	read_activity(host);
	for (int i = 0; i < host->nr_pcpus; i++)
		if (host->pcpus[i].load != LOAD_UNPROVEN)
			host->pcpus[i].activity = before[i];
	free(before);
}

/*
 * Whether a timing is low only because the governor ondemand did not raise the clock, so that the
 * timing must be discarded. dom0 cannot keep a pCPU busy enough for that governor if dom0 is
 * capped, or if the module must keep dom0 paused while it times the pCPU (see pin/migrate.c in the
 * driver).
 */
static bool was_resting(const struct host *host, const struct pcpu *pcpu)
{
	const struct policy *policy = &pcpu->policy;

	if (!is_low(host, pcpu) || pcpu->load != LOAD_UNPROVEN)
		return false;
	if (strcmp(policy->governor, "ondemand"))
		return false;
	/* The governor was not allowed to ask for more. */
	if (pcpu->mhz * HIGHER_RATIO >= ceiling_of(pcpu))
		return false;
	/* The pCPU was slower than the governor asked for, or than it can ask for. */
	if (falls_short(pcpu, LOW_PERCENT))
		return false;
	return pcpu->mhz >= policy->lowest * (LOW_PERCENT / 100.0);
}

void measure_with_pinning(struct host *host, bool show_progress)
{
	struct pcpu *pcpu;

	take_averages(host);
	for_each_pcpu(pcpu, host) {
		if (deadline_passed())
			break;
		if (pcpu->load != LOAD_SATURATED)
			time_pcpu(host, pcpu, show_progress);
		read_pcpu(host, pcpu);
	}
	repeat_low_timings(host, show_progress);
	if (host->cpufreq == CPUFREQ_WORKS)
		read_activity_during_timing(host);

	for_each_pcpu(pcpu, host) {
		pcpu->resting = was_resting(host, pcpu);
		if (pcpu->resting)
			pcpu->mhz = NOT_KNOWN;
	}
	/* Erase the line of progress. */
	if (show_progress)
		fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
}
