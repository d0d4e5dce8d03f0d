// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time a chain of additions on this domain's vCPUs. Each addition takes one clock cycle. The chain
 * is used in two ways:
 *
 * A "window" runs the chain for WINDOW_US, and the number of additions gives the speed in MHz.
 *
 * A "search" times each round of the chain, and the driver's pin/cycles.c looks in those times for
 * the regular gaps that clock modulation leaves. The result is a "speedup": the speed that the CPU
 * would have without the gaps, in percent of its present speed. It is SPEEDUP_NONE (100) if there
 * are no such gaps, and SPEEDUP_UNKNOWN (0) if the search was disturbed.
 *
 * This file only collects figures, in a child process that sampler.c starts and may kill at any
 * time. ../sample.c works out the duty from the searches, and judge/sample.c decides what the
 * figures mean.
 */
#include <sched.h>
#include <time.h>

#include "internal.h"
#include "pin/chain.h"
#include "timing.h"

#define CALIBRATION_NS		1000000
#define CLOCK_TRIES		5

/* RDTSC takes under 100 clock cycles, and a trap into Xen over 1,000. */
#define EMULATED_RDTSC_CYCLES	400
#define RDTSC_TRIES		64
#define SHORT_CHAIN_ROUNDS	8

/* A window spans several periods of modulation, and is shorter than a scheduler's time slice. */
#define WINDOW_US		500
#define WINDOW_CHAIN_ROUNDS	64

#define FIRST_SEARCHES		3
/* Searches that find gaps are this far apart, so that one burst of interrupts seldom spans all. */
#define APART_MS		2
/* No search starts after this time, so that the results are in before sampler.c stops waiting. */
#define LAST_SEARCH_MS		240

static double began_ms;

static bool has_time(void)
{
	return monotonic_ms() - began_ms < LAST_SEARCH_MS;
}

/* One point in time, by the TSC and by the system clock. */
struct moment {
	u64 tsc;
	u64 ns;
};

/* Read both clocks together. An interrupt may come in between, so the quickest try counts. */
static struct moment read_clocks(void)
{
	struct moment best = { 0 };
	u64 shortest = UINT64_MAX;

	for (int i = 0; i < CLOCK_TRIES; i++) {
		u64 before = rdtsc_ordered();
		struct timespec now;
		u64 took;

		clock_gettime(CLOCK_MONOTONIC_RAW, &now);
		took = rdtsc_ordered() - before;
		if (took < shortest) {
			shortest = took;
			best.tsc = before + took / 2;
			best.ns = now.tv_sec * 1000000000ULL + now.tv_nsec;
		}
	}
	return best;
}

/* Linux does not tell a program the TSC's rate. */
static unsigned int measure_tsc_khz(void)
{
	struct moment start = read_clocks();
	struct moment end;

	do
		end = read_clocks();
	while (end.ns - start.ns < CALIBRATION_NS);
	return (end.tsc - start.tsc) * NSEC_PER_MSEC / (end.ns - start.ns);
}

/*
 * Whether Xen traps RDTSC, which makes the TSC useless for this timing. RDTSC is timed against
 * additions, so that a slow CPU is not mistaken for an emulated TSC.
 */
static bool tsc_is_emulated(void)
{
	u64 once = UINT64_MAX;
	u64 twice = UINT64_MAX;
	u64 chain, rdtsc;

	for (int i = 0; i < RDTSC_TRIES; i++) {
		u64 single = time_chain(SHORT_CHAIN_ROUNDS);
		u64 doubled = time_chain(2 * SHORT_CHAIN_ROUNDS);

		once = MIN(once, single);
		twice = MIN(twice, doubled);
	}
	if (twice <= once)
		return true;

	/* Each timing includes one RDTSC, so the difference is the time of one chain alone. */
	chain = twice - once;
	rdtsc = once > chain ? once - chain : 0;
	/*
	 * Compare in clock cycles: @chain TSC ticks are one cycle for each addition in the chain.
	 */
	return rdtsc * SHORT_CHAIN_ROUNDS * CHAIN_ADDITIONS > chain * EMULATED_RDTSC_CYCLES;
}

/* Run the chain for one window, and note the speed. Return the number of additions. */
static u64 time_window(struct sampled_vcpu *vcpu, unsigned int khz)
{
	u64 start = rdtsc_ordered();
	u64 additions = 0;
	u64 ticks;
	long mhz;

	do {
		run_chain(WINDOW_CHAIN_ROUNDS);
		additions += WINDOW_CHAIN_ROUNDS * CHAIN_ADDITIONS;
		ticks = rdtsc_ordered() - start;
	} while (ticks < (u64)khz * WINDOW_US / 1000);

	/* A disturbance only ever slows a window down, so the fastest window counts. */
	mhz = additions * khz / ticks / 1000;
	vcpu->mhz = MAX(vcpu->mhz, mhz);
	return additions;
}

/*
 * Make one search, and then time one window. If the search found gaps, go on timing windows for
 * APART_MS, which also delays the next search.
 */
static void search_for_gaps(struct sampled_vcpu *vcpu, unsigned int khz)
{
	int speedup = sample_chain(khz, msrshim_cycles_enough).gaps;
	double until = monotonic_ms() + APART_MS;

	vcpu->speedups[vcpu->nr_searches++] = speedup;
	do
		time_window(vcpu, khz);
	while (speedup > SPEEDUP_NONE && monotonic_ms() < until);
}

/* The first line of /proc/interrupts names the online vCPUs. Return the column of vCPU @nr. */
static int find_column(const char *headings, int nr)
{
	char *heading __free(text) = format_text("CPU%d ", nr);
	const char *found = strstr(headings, heading);
	int column = 0;

	if (!found)
		return 0;
	for (const char *c = headings; c < found; c++)
		if (starts_with(c, "CPU"))
			column++;
	return column;
}

/* Return the count in @column of a line like "LOC: 12 34 Local timer interrupts", or 0. */
static long count_in_column(char *line, int column)
{
	char *rest = strchr(line, ':');
	long count = 0;

	if (!rest)
		return 0;
	rest++;
	for (int i = 0; i <= column; i++)
		count = strtol(rest, &rest, 10);
	return count;
}

/* How many interrupts Linux has served on vCPU @nr since boot. */
static long count_interrupts(int nr)
{
	char *line __free(text) = NULL;
	size_t size = 0;
	int column = 0;
	long sum = 0;
	FILE *file;

	file = fopen("/proc/interrupts", "re");
	if (!file)
		return 0;
	for (int row = 0; ; row++) {
		ssize_t length = getline(&line, &size, file);

		if (length <= 0)
			break;
		if (row == 0)
			column = find_column(line, nr);
		else
			sum += count_in_column(line, column);
	}
	fclose(file);
	return sum;
}

/*
 * Search until gaps are ruled out, or until MAX_SEARCHES or the time limit is reached. Frequent
 * interrupts leave regular gaps too, so also note the rate of interrupts.
 */
static void search_thoroughly(struct sampled_vcpu *vcpu, unsigned int khz)
{
	u64 start = rdtsc_ordered();
	long before = count_interrupts(vcpu->nr);
	long interrupts;
	u64 ticks;

	while (vcpu->nr_searches < MAX_SEARCHES && !runs_without_gaps(vcpu) && has_time())
		search_for_gaps(vcpu, khz);
	interrupts = count_interrupts(vcpu->nr) - before;
	ticks = rdtsc_ordered() - start;
	vcpu->interrupts_per_second = MAX(interrupts, 0) * 1000 * khz / ticks;
}

static bool is_slow(const struct sampled_vcpu *vcpu, unsigned int khz)
{
	return vcpu->mhz * 1000 * 100 < (long)khz * SLOW_PERCENT;
}

/*
 * Keep the CPU busy until it is no longer slow, for at most GOVERNOR_MS. A governor keeps an idle
 * CPU slow, and raises its clock only after it has been busy for a while.
 *
 * A cap or another task may keep this process from making the CPU busy, so note for how much of the
 * time the process ran: the additions made, in percent of those that the best speed allows.
 */
static void wait_for_governor(struct sampled_vcpu *vcpu, unsigned int khz)
{
	u64 start = rdtsc_ordered();
	u64 additions = 0;
	u64 us;

	do {
		additions += time_window(vcpu, khz);
		us = (rdtsc_ordered() - start) * 1000 / khz;
	} while (is_slow(vcpu, khz) && us < GOVERNOR_MS * 1000);

	if (vcpu->mhz)
		vcpu->ran_percent = 100 * additions / (vcpu->mhz * us);
	vcpu->loaded_ms = us / 1000;
}

static void ask_for_more_time(struct timing *timing)
{
	__atomic_store_n(&timing->needs_more_time, true, __ATOMIC_RELAXED);
}

static void time_this_vcpu(struct timing *timing, int nr, unsigned int khz)
{
	int index = timing->sample.nr_vcpus;
	struct sampled_vcpu *vcpu = &timing->sample.vcpus[index];

	vcpu->nr = nr;
	for (int i = 0; i < FIRST_SEARCHES; i++)
		search_for_gaps(vcpu, khz);
	if (!runs_without_gaps(vcpu)) {
		ask_for_more_time(timing);
		search_thoroughly(vcpu, khz);
	}
	/* Publish this vCPU's results. This pairs with the acquire load in finished_vcpus(). */
	__atomic_store_n(&timing->sample.nr_vcpus, index + 1, __ATOMIC_RELEASE);

	/*
	 * There is time to wait for the governor only on the first vCPU. Skip the wait if gaps
	 * explain the low speed, or if the duty is NOT_KNOWN. The wait updates the results that
	 * were just published.
	 */
	if (index == 0 && is_slow(vcpu, khz) && sample_duty(&timing->sample) >= SLOW_PERCENT) {
		ask_for_more_time(timing);
		wait_for_governor(vcpu, khz);
	}
	__atomic_store_n(&timing->needs_more_time, false, __ATOMIC_RELAXED);
}

static bool move_to(int nr)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(nr, &only);
	return sched_setaffinity(0, sizeof(only), &only) == 0;
}

void time_vcpus(struct timing *timing)
{
	int first = sched_getcpu();
	cpu_set_t allowed;
	unsigned int khz;

	began_ms = monotonic_ms();
	if (first < 0)
		return;
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	if (!move_to(first))
		return;
	timing->sample.tsc_is_emulated = tsc_is_emulated();
	if (timing->sample.tsc_is_emulated)
		return;
	khz = measure_tsc_khz();
	if (!khz)
		return;
	timing->sample.tsc_mhz = DIV_ROUND_CLOSEST(khz, 1000);

	/* Start with the current vCPU, which is the only one that is known not to be stuck. */
	for (int i = 0; i < CPU_SETSIZE && timing->sample.nr_vcpus < MAX_SAMPLED_VCPUS; i++) {
		int nr = (first + i) % CPU_SETSIZE;

		if (!CPU_ISSET(nr, &allowed) || !has_time())
			continue;
		if (move_to(nr))
			time_this_vcpu(timing, nr, khz);
	}
}
