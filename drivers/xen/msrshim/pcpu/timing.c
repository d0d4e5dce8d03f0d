// SPDX-License-Identifier: GPL-2.0-only
/* Take samples of a pCPU's speed: around the write that clears its modulation, and later. */
#include <linux/irqflags.h>
#include <linux/kernel.h>
#include <asm/tsc.h>

#include "chain.h"
#include "internal.h"

#define TRIES		8
#define SCALE_SHIFT	20
#define MAX_PIECES	50000	/* far more than a sample takes, unless the TSC stands still */

struct timed_write {
	struct msrshim_observer observer;
	struct msrshim_timing *timing;
	unsigned int tries_left;
};

static struct msrshim_sample take_sample(bool (*enough)(const struct msrshim_cycles *cycles))
{
	u64 scaled_ns_per_tick = tsc_khz ? ((u64)NSEC_PER_MSEC << SCALE_SHIFT) / tsc_khz : 0;
	struct msrshim_cycles cycles = {};
	u64 last = rdtsc_ordered();
	unsigned int i;

	for (i = 0; i < MAX_PIECES && !enough(&cycles); i++) {
		u64 now, ticks;

		run_chain(1);
		now = rdtsc_ordered();
		ticks = min_t(u64, now - last, S32_MAX / 8);
		last = now;
		msrshim_cycles_add(&cycles, ticks * scaled_ns_per_tick >> SCALE_SHIFT);
	}
	return msrshim_cycles_judge(&cycles);
}

static bool lag_is_over(const struct msrshim_cycles *cycles)
{
	return cycles->elapsed >= MSRSHIM_LAG_NS;
}

static int sample_before_write(struct msrshim_observer *observer)
{
	struct timed_write *timed = container_of(observer, struct timed_write, observer);

	timed->timing->before = take_sample(msrshim_cycles_enough);

	/* The write destroys the evidence, so put it off while another try is left. */
	return timed->timing->before.gaps == SPEEDUP_UNKNOWN && timed->tries_left ? -ECANCELED : 0;
}

static void sample_after_write(struct msrshim_observer *observer)
{
	struct timed_write *timed = container_of(observer, struct timed_write, observer);

	take_sample(lag_is_over);
	timed->timing->after = take_sample(msrshim_cycles_enough);
}

/* Write 0 to 0x19a. Returns 0 if that was done, and @timing then has its samples. */
int msrshim_clear_timed(unsigned int pcpu, struct msrshim_timing *timing)
{
	struct timed_write timed = {
		.observer = { sample_before_write, sample_after_write, timing->optional },
		.timing = timing,
		.tries_left = TRIES,
	};
	int err;

	do {
		timed.tries_left--;
		err = msrshim_host_write(pcpu, MSR_IA32_THERM_CONTROL, 0, &timed.observer);
	} while (err == -ECANCELED);
	return err;
}

static void sample_during(const struct msrshim_visit *visit, void *data)
{
	struct msrshim_sample *result = data, sample;
	unsigned long flags;

	local_irq_save(flags);
	sample = take_sample(msrshim_cycles_enough);
	*result = msrshim_visit_unbroken(visit) ? sample : (struct msrshim_sample){};
	local_irq_restore(flags);
}

/* Returns 0 or an error. Even with 0, @sample may show nothing. */
int msrshim_take_sample(unsigned int pcpu, bool optional, struct msrshim_sample *sample)
{
	return msrshim_host_visit(pcpu, sample_during, sample, optional);
}
