// SPDX-License-Identifier: GPL-2.0-only
/* The blind write, from a vCPU that is pinned to the pCPU, and the rest that the cure is handed. */
#include <asm/msr.h>
#include <xen/xen.h>

#include "internal.h"

struct write_request {
	unsigned int pcpu;
	u32 msr;
	u64 value;
	bool timed;
	unsigned int tries;
	struct msrshim_sample before, after;
};

/* Xen passes a write on only from a pinned PV dom0, on Intel. */
static int check_write(void)
{
	if (!xen_pv_domain() || boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return -EOPNOTSUPP;
	return msrshim_pin_check();
}

static int write_here(struct write_request *request)
{
	if (request->timed) {
		request->before = msrshim_sample_here(false);
		/* The write destroys the evidence, so put it off while another try is left. */
		if (request->before.gaps == SPEEDUP_UNKNOWN && ++request->tries < TIMING_TRIES)
			return -ECANCELED;
	}
	if (wrmsrq_safe(request->msr, request->value))
		return -EIO;
	if (request->timed)
		request->after = msrshim_sample_here(true);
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

static int write_blind(struct msrshim_pcpu *pcpu, u32 msr, u64 value)
{
	struct write_request request = { pcpu->nr, msr, value, msr == MSR_IA32_THERM_CONTROL };
	int err;

	do
		err = msrshim_pin_call(pcpu->nr, write_pinned, &request, false);
	while (err == -ECANCELED);
	if (!err && request.timed)
		msrshim_note_timing(pcpu, request.before, request.after, false);
	return err;
}

static const struct msrshim_blind_ops ops = {
	.check = check_write,
	.write = write_blind,
	.before_write = msrshim_before_write,
	.after_write = msrshim_after_write,
	.conclude = msrshim_conclude_timings,
	.locate = msrshim_mca_locate,
};

const struct msrshim_blind_ops * __init msrshim_pin_init(void)
{
	msrshim_pin_obstacle = msrshim_pause_init();
	if (msrshim_pin_obstacle) {
		pr_warn("cannot start the kernel threads for pinning: error %d\n",
			msrshim_pin_obstacle);
		return NULL;
	}
	if (!msrshim_scheduler_can_pin())
		msrshim_pin_obstacle = -EOPNOTSUPP;
	return &ops;
}
