// SPDX-License-Identifier: GPL-2.0-only
/* Write a register from a vCPU that is pinned to the pCPU, and offer pcpu/ its msrshim_pin_ops. */
#include <asm/msr.h>
#include <xen/xen.h>

#include "internal.h"

struct write_request {
	unsigned int pcpu;
	u32 msr;
	u64 value;
	bool timed;		/* take the two samples below */
	unsigned int tries;	/* how many samples before the write were disturbed */
	struct msrshim_sample before;
	struct msrshim_sample after;
};

/* Xen passes a write on to the CPU only from a pinned PV dom0, and only on Intel CPUs. */
static int check_write(void)
{
	if (!xen_pv_domain() || boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return -EOPNOTSUPP;
	return msrshim_pin_check();
}

/* Called pinned, with interrupts off. -ECANCELED asks for another try in a new pause. */
static int write_here(struct write_request *request)
{
	int err;

	if (request->timed) {
		request->before = msrshim_sample_here();
		/* The write destroys the evidence, so retry a disturbed sample first. */
		if (request->before.gaps == SPEEDUP_UNKNOWN) {
			request->tries++;
			if (request->tries < TIMING_TRIES)
				return -ECANCELED;
		}
	}

	err = wrmsrq_safe(request->msr, request->value);
	if (err)
		return -EIO;

	if (request->timed) {
		msrshim_wait_for_lag();
		request->after = msrshim_sample_here();
	}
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
	if (err)
		return err;
	return result;
}

static int write_by_pin(struct msrshim_pcpu *pcpu, u32 msr, u64 value)
{
	struct write_request request = {
		.pcpu = pcpu->nr,
		.msr = msr,
		.value = value,
		.timed = msr == MSR_IA32_THERM_CONTROL,
	};
	int err;

	do {
		err = msrshim_pin_call(pcpu->nr, write_pinned, &request, PAUSE_REQUIRED);
	} while (err == -ECANCELED);
	if (err)
		return err;

	if (request.timed)
		msrshim_record_timing(pcpu, request.before, request.after, PAUSE_REQUIRED);
	return 0;
}

static const struct msrshim_pin_ops ops = {
	.check = check_write,
	.write = write_by_pin,
	.before_write = msrshim_before_write,
	.after_write = msrshim_after_write,
	.conclude = msrshim_conclude_timings,
	.locate = msrshim_mca_locate,
};

const struct msrshim_pin_ops * __init msrshim_pin_init(void)
{
	msrshim_pin_error = msrshim_pause_init();
	if (msrshim_pin_error) {
		pr_warn("cannot start the kernel threads for pinning: error %d\n",
			msrshim_pin_error);
		return NULL;
	}
	if (!msrshim_scheduler_can_pin())
		msrshim_pin_error = -EOPNOTSUPP;
	return &ops;
}
