// SPDX-License-Identifier: GPL-2.0-only
/* Take samples of a pCPU's speed. */
#include "chain.h"
#include "internal.h"

static bool lag_is_over(const struct msrshim_cycles *cycles)
{
	return cycles->elapsed >= MSRSHIM_LAG_NS;
}

/* Interrupts must be off. */
struct msrshim_sample msrshim_sample_here(bool after_write)
{
	if (after_write)
		sample_chain(tsc_khz, lag_is_over);
	return sample_chain(tsc_khz, msrshim_cycles_enough);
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
