// SPDX-License-Identifier: GPL-2.0-only
/*
 * Set the energy/performance bias (EPB, MSR 0x1b0) that root asks for, and restore it
 * after a resume or a hotplug, when firmware may have changed it.
 */
#include <linux/security.h>

#include "internal.h"

/* Record root's choice. This writes no register. */
static void choose_for_all(u8 epb)
{
	struct msrshim_pcpu *pcpu;

	WRITE_ONCE(msrshim_epb_for_all, epb);
	for_each_pcpu(pcpu)
		WRITE_ONCE(pcpu->epb, epb);
}

/* Record the epb parameter as root's choice for all pCPUs. The first sweep writes it. */
void __init msrshim_epb_start(void)
{
	if (msrshim_settings.epb == MSRSHIM_NO_EPB)
		return;
	if (security_locked_down(LOCKDOWN_MSR))
		pr_warn("epb ignored: the kernel is locked down\n");
	else
		choose_for_all(msrshim_settings.epb);
}

static bool is_transient(int err)
{
	return err == -EBUSY || err == -EINTR;
}

/* The next sweep tries again after a transient error, and the next rescan after any other. */
static void schedule_retry(struct msrshim_pcpu *pcpu, int err)
{
	if (is_transient(err))
		atomic_or(PENDING_EPB, &pcpu->pending);
	else if (err && err != -ENODEV)
		pcpu->deferred |= PENDING_EPB;
}

static int write_register(struct msrshim_pcpu *pcpu, u8 epb)
{
	int err = msrshim_pcpu_write(pcpu, MSR_IA32_ENERGY_PERF_BIAS, epb);

	if (!err)
		pcpu->epb_applied = epb;
	return err;
}

/* Write the bias that root chose, unless the register is seen to hold it already. */
static int write_if_different(struct msrshim_pcpu *pcpu)
{
	u64 value;
	int err;

	err = msrshim_host_read(pcpu->nr, MSR_IA32_ENERGY_PERF_BIAS, &value);
	if (err || value != pcpu->epb)
		return write_register(pcpu, pcpu->epb);

	pcpu->epb_applied = value;
	return 0;
}

void msrshim_epb_restore(struct msrshim_pcpu *pcpu)
{
	int err;

	/* A pCPU that was added after root chose a bias for all inherits that bias. */
	if (pcpu->epb == MSRSHIM_NO_EPB)
		WRITE_ONCE(pcpu->epb, msrshim_epb_for_all);
	if (pcpu->epb == MSRSHIM_NO_EPB)
		return;

	err = write_if_different(pcpu);
	schedule_retry(pcpu, err);

	/* Don't log an offline or unreachable pCPU here, since its state already says so. */
	if (!is_transient(err) && err != -ENODEV && err != -EHOSTUNREACH)
		pcpu->outcome.epb_err = err;
}

static int write_epb(struct msrshim_pcpu *pcpu, u8 epb)
{
	int err = msrshim_pcpu_refresh(pcpu);

	if (err)
		return err;
	if (!pcpu->id.online)
		return -ENODEV;
	return write_register(pcpu, epb);
}

static int set_all(u8 epb)
{
	struct msrshim_pcpu *pcpu;
	int first_err = 0;

	choose_for_all(epb);
	for_each_pcpu(pcpu) {
		int err = write_epb(pcpu, epb);

		schedule_retry(pcpu, err);
		/* An offline pCPU is no error: it gets the bias when it comes online. */
		if (!first_err && err != -ENODEV)
			first_err = err;
	}
	return first_err;
}

static int set_one(unsigned int nr, u8 epb)
{
	struct msrshim_pcpu *pcpu = msrshim_pcpu_find(nr);
	int err;

	if (!pcpu)
		return -ENODEV;
	err = write_epb(pcpu, epb);
	if (err)
		return err;
	WRITE_ONCE(pcpu->epb, epb);
	return 0;
}

int msrshim_set_epb(unsigned int which, u8 epb)
{
	int err;

	if (security_locked_down(LOCKDOWN_MSR))
		return -EPERM;
	err = msrshim_check_write(MSR_IA32_ENERGY_PERF_BIAS);
	if (err)
		return err;

	err = msrshim_lock(&msrshim_pcpu_lock, MSRSHIM_TURN_TIMEOUT);
	if (err)
		return err;
	msrshim_pause_failed = false;
	if (which == MSRSHIM_ALL_PCPUS)
		err = set_all(epb);
	else
		err = set_one(which, epb);
	msrshim_update_stubs();
	msrshim_unlock(&msrshim_pcpu_lock);
	return err;
}
