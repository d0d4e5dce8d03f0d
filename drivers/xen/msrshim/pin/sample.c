// SPDX-License-Identifier: GPL-2.0-only
/* Take samples of a pCPU's speed. */
#include <asm/tsc.h>

#include "internal.h"

#define SCALE_SHIFT	20
#define MAX_PIECES	50000	/* far more than a sample takes, unless the TSC stands still */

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

/* Interrupts must be off. */
struct msrshim_sample msrshim_sample_here(bool after_write)
{
	if (after_write)
		take_sample(lag_is_over);
	return take_sample(msrshim_cycles_enough);
}

static void sample_during(const struct msrshim_stay *stay, void *data)
{
	struct msrshim_sample *sample = data;
	unsigned long flags;

	local_irq_save(flags);
	*sample = msrshim_sample_here(false);
	if (!msrshim_stay_unbroken(stay))
		*sample = (struct msrshim_sample){};
	local_irq_restore(flags);
}

/* Returns 0 or an error. Even with 0, @sample may show nothing. */
int msrshim_take_sample(unsigned int pcpu, bool optional, struct msrshim_sample *sample)
{
	return msrshim_run_on_pcpu(pcpu, sample_during, sample, optional);
}
