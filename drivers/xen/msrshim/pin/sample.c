// SPDX-License-Identifier: GPL-2.0-only
/* Take a sample: a timing of at most about 0.5 ms that shows whether a pCPU is throttled. */
#include "chain.h"
#include "internal.h"

static bool lag_is_over(const struct msrshim_cycles *cycles)
{
	return cycles->elapsed >= MSRSHIM_LAG_NS;
}

/* Modulation outlasts the write that ends it. Spin until a sample would no longer see it. */
void msrshim_wait_for_lag(void)
{
	sample_chain(tsc_khz, lag_is_over);
}

/* Sample the pCPU that the caller is on. Interrupts must be off. */
struct msrshim_sample msrshim_sample_here(void)
{
	return sample_chain(tsc_khz, msrshim_cycles_enough);
}

static void sample_during(const struct msrshim_run *run, void *data)
{
	struct msrshim_sample *sample = data;
	unsigned long flags;

	local_irq_save(flags);
	*sample = msrshim_sample_here();
	/* If Xen descheduled the vCPU, the sample may be from another pCPU. */
	if (!msrshim_run_uninterrupted(run))
		*sample = (struct msrshim_sample){};
	local_irq_restore(flags);
}

/* Sample @pcpu. Return 0 or an error. Even after 0, a disturbed @sample is all zero. */
int msrshim_take_sample(unsigned int pcpu, enum pause_need need, struct msrshim_sample *sample)
{
	return msrshim_run_on_pcpu(pcpu, sample_during, sample, need);
}
