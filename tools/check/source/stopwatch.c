// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time a chain of additions on this domain's vCPUs. How long the chain takes gives the speed,
 * and the driver's cycles.c looks for the regular gaps that clock modulation leaves in it.
 * This only collects figures. The judge says what they mean.
 */
#include <sched.h>
#include <time.h>

#include "internal.h"
#include "pin/chain.h"
#include "stopwatch.h"

#define CALIBRATION_NS		1000000
#define CLOCK_TRIES		5

/* RDTSC takes under 100 clock cycles, and a trap into Xen over 1,000. */
#define EMULATED_RDTSC_CYCLES	400
#define RDTSC_TRIES		64
#define SHORT_CHAIN_ROUNDS	8

/* A window spans several periods of modulation, and still fits between two turns of a rival. */
#define WINDOW_US		500
#define WINDOW_CHAIN_ROUNDS	64

#define FIRST_SEARCHES		3
/* Searches that find gaps are this far apart, so that one burst of interrupts seldom spans all. */
#define APART_MS		2
/* After this long no further search is begun, so that the results are in before cpu.c gives up. */
#define LAST_SEARCH_MS		240

static double began_ms;

static bool has_time(void)
{
	return clock_ms() - began_ms < LAST_SEARCH_MS;
}

struct moment {
	u64 tsc, ns;
};

/* The time by both clocks. An interruption between the two is ruled out by taking the best try. */
static struct moment read_clocks(void)
{
	struct moment best = { 0 };
	u64 shortest = UINT64_MAX;

	for (int i = 0; i < CLOCK_TRIES; i++) {
		u64 before = rdtsc_ordered(), took;
		struct timespec now;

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
	struct moment start = read_clocks(), end;

	do
		end = read_clocks();
	while (end.ns - start.ns < CALIBRATION_NS);
	return (end.tsc - start.tsc) * NSEC_PER_MSEC / (end.ns - start.ns);
}

/* This counts in additions, and not in time, so that a slow clock cannot pass for emulation. */
static bool tsc_is_emulated(void)
{
	u64 once = UINT64_MAX, twice = UINT64_MAX, chain, rdtsc;

	for (int i = 0; i < RDTSC_TRIES; i++) {
		u64 single = time_chain(SHORT_CHAIN_ROUNDS);
		u64 doubled = time_chain(2 * SHORT_CHAIN_ROUNDS);

		once = MIN(once, single);
		twice = MIN(twice, doubled);
	}
	if (twice <= once)
		return true;

	/* Each timing is of its chain and of one RDTSC. */
	chain = twice - once;
	rdtsc = once > chain ? once - chain : 0;
	return rdtsc * SHORT_CHAIN_ROUNDS * CHAIN_ADDITIONS > chain * EMULATED_RDTSC_CYCLES;
}

/* Run the chain for one window, and note the speed. Returns the number of additions. */
static u64 time_window(struct sampled_vcpu *vcpu, unsigned int khz)
{
	u64 start = rdtsc_ordered(), additions = 0, ticks;
	long mhz;

	do {
		run_chain(WINDOW_CHAIN_ROUNDS);
		additions += WINDOW_CHAIN_ROUNDS * CHAIN_ADDITIONS;
		ticks = rdtsc_ordered() - start;
	} while (ticks < (u64)khz * WINDOW_US / 1000);

	/* A disturbance only ever slows a window down, so the best one counts. */
	mhz = additions * khz / ticks / 1000;
	vcpu->mhz = MAX(vcpu->mhz, mhz);
	return additions;
}

static void search_for_gaps(struct sampled_vcpu *vcpu, unsigned int khz)
{
	int speedup = sample_chain(khz, msrshim_cycles_enough).gaps;
	double until = clock_ms() + APART_MS;

	vcpu->speedups[vcpu->nr_searches++] = speedup;
	do
		time_window(vcpu, khz);
	while (speedup > SPEEDUP_NONE && clock_ms() < until);
}

/* How many interrupts Linux has served on the vCPU @nr since the boot. */
static long count_interrupts(int nr)
{
	char *heading __free(text) = format_text("CPU%d ", nr);
	char *line __free(text) = NULL;
	const char *own_heading;
	int column = 0;
	size_t size = 0;
	long sum = 0;
	FILE *file;

	file = fopen("/proc/interrupts", "re");
	if (!file)
		return 0;
	/* The first line names the online vCPUs, in the order of the columns. */
	if (getline(&line, &size, file) > 0) {
		own_heading = strstr(line, heading);
		for (const char *c = line; own_heading && c < own_heading; c++)
			column += *c == 'C';
	}
	while (getline(&line, &size, file) > 0) {
		char *rest = strchrnul(line, ':');
		long count = 0;

		if (*rest)
			rest++;
		for (int i = 0; i <= column; i++)
			count = strtol(rest, &rest, 10);
		sum += count;
	}
	fclose(file);
	return sum;
}

/* Search until gaps are ruled out. Frequent interrupts leave regular gaps too, so count them. */
static void search_thoroughly(struct sampled_vcpu *vcpu, unsigned int khz)
{
	u64 start = rdtsc_ordered();
	long interrupts = count_interrupts(vcpu->nr);

	while (vcpu->nr_searches < MAX_SEARCHES && !runs_without_gaps(vcpu) && has_time())
		search_for_gaps(vcpu, khz);
	interrupts = count_interrupts(vcpu->nr) - interrupts;
	vcpu->interrupts_per_second = MAX(interrupts, 0) * 1000 * khz / (rdtsc_ordered() - start);
}

static bool is_slow(const struct sampled_vcpu *vcpu, unsigned int khz)
{
	return vcpu->mhz * 1000 * 100 < (long)khz * SLOW_PERCENT;
}

/*
 * A governor keeps an idle CPU slow, and raises its clock only after it has been busy for a
 * while. A cap or a rival may keep this process from making the CPU busy, so note how much of
 * the time it ran.
 */
static void wait_for_governor(struct sampled_vcpu *vcpu, unsigned int khz)
{
	u64 start = rdtsc_ordered(), additions = 0, us;

	do {
		additions += time_window(vcpu, khz);
		us = (rdtsc_ordered() - start) * 1000 / khz;
	} while (is_slow(vcpu, khz) && us < GOVERNOR_MS * 1000);

	if (vcpu->mhz)
		vcpu->ran_percent = 100 * additions / (vcpu->mhz * us);
	vcpu->loaded_ms = us / 1000;
}

static void ask_for_time(struct stopwatch *stopwatch, bool needed)
{
	__atomic_store_n(&stopwatch->needs_more_time, needed, __ATOMIC_RELAXED);
}

static void time_this_vcpu(struct stopwatch *stopwatch, int nr, unsigned int khz)
{
	int index = stopwatch->sample.nr_vcpus;
	struct sampled_vcpu *vcpu = &stopwatch->sample.vcpus[index];

	vcpu->nr = nr;
	for (int i = 0; i < FIRST_SEARCHES; i++)
		search_for_gaps(vcpu, khz);
	if (!runs_without_gaps(vcpu)) {
		ask_for_time(stopwatch, true);
		search_thoroughly(vcpu, khz);
	}
	__atomic_store_n(&stopwatch->sample.nr_vcpus, index + 1, __ATOMIC_RELEASE);

	/* There is time for this on the first vCPU alone. Long gaps explain a low speed anyway. */
	if (index == 0 && is_slow(vcpu, khz) && sample_duty(&stopwatch->sample) >= SLOW_PERCENT) {
		ask_for_time(stopwatch, true);
		wait_for_governor(vcpu, khz);
	}
	ask_for_time(stopwatch, false);
}

static bool move_to(int nr)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(nr, &only);
	return !sched_setaffinity(0, sizeof(only), &only);
}

void time_vcpus(struct stopwatch *stopwatch)
{
	int first = sched_getcpu();
	cpu_set_t allowed;
	unsigned int khz;

	began_ms = clock_ms();
	if (first < 0 || sched_getaffinity(0, sizeof(allowed), &allowed) || !move_to(first))
		return;
	stopwatch->sample.tsc_is_emulated = tsc_is_emulated();
	if (stopwatch->sample.tsc_is_emulated)
		return;
	khz = measure_tsc_khz();
	if (!khz)
		return;
	stopwatch->sample.tsc_mhz = DIV_ROUND_CLOSEST(khz, 1000);

	/* The vCPU that runs this already is the one that is sure not to be stuck. */
	for (int i = 0; i < CPU_SETSIZE && stopwatch->sample.nr_vcpus < MAX_SAMPLED_VCPUS; i++) {
		int nr = (first + i) % CPU_SETSIZE;

		if (CPU_ISSET(nr, &allowed) && has_time() && move_to(nr))
			time_this_vcpu(stopwatch, nr, khz);
	}
}
