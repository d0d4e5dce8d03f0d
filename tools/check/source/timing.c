// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time a chain of additions on this domain's vCPUs. How long the chain takes gives the speed,
 * and the driver's cycles.c looks for the regular gaps that clock modulation leaves in it.
 * This file only collects figures. judge/sample.c decides what they mean.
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

/* RDTSC is timed against additions, so that a slow CPU is not mistaken for an emulated TSC. */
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

/* Search until gaps are ruled out. Frequent interrupts leave regular gaps too, so count them. */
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
 * A governor keeps an idle CPU slow, and raises its clock only after it has been busy for a
 * while. A cap or another task may keep this process from making the CPU busy, so note for how
 * much of the time the process ran.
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

	/* Only the first vCPU has time for this wait. Skip it if gaps explain the low speed. */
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
