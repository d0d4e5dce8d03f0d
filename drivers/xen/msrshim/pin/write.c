// SPDX-License-Identifier: GPL-2.0-only
/* Write to a pCPU from a vCPU that is pinned there, with or without a timing. */
#include <linux/irqflags.h>
#include <asm/msr.h>

#include "internal.h"
#include "trace.h"

#define TIMING_TRIES 8

struct write_request {
	unsigned int pcpu;
	u32 msr;
	u64 value;
	struct msrshim_timing *timing;
	unsigned int tries;
};

static int write_here(struct write_request *request)
{
	struct msrshim_timing *timing = request->timing;

	if (timing) {
		timing->before = msrshim_sample_here(false);
		/* The write destroys the evidence, so put it off while another try is left. */
		if (timing->before.gaps == SPEEDUP_UNKNOWN && ++request->tries < TIMING_TRIES)
			return -ECANCELED;
	}
	if (wrmsrq_safe(request->msr, request->value))
		return -EIO;
	if (timing)
		timing->after = msrshim_sample_here(true);
	return 0;
}

static int write_pinned(void *data)
{
	struct write_request *request = data;
	unsigned long flags;
	int err, result;

	/* Without the pin, Xen would report success and drop the write. */
	err = msrshim_pin(request->pcpu);
	if (err)
		return err;

	local_irq_save(flags);
	result = write_here(request);
	local_irq_restore(flags);

	err = msrshim_unpin();
	return err ? err : result;
}

int msrshim_pin_write(unsigned int pcpu, u32 msr, u64 value)
{
	return msrshim_pin_call(pcpu, write_pinned, &(struct write_request){ pcpu, msr, value },
				false);
}

int msrshim_clear_timed(unsigned int pcpu, struct msrshim_timing *timing)
{
	struct write_request request = { pcpu, MSR_IA32_THERM_CONTROL, 0, timing };
	int err;

	do
		err = msrshim_pin_call(pcpu, write_pinned, &request, timing->optional);
	while (err == -ECANCELED);
	trace_xen_msrshim_write(pcpu, request.msr, 0, err);
	return err;
}
