// SPDX-License-Identifier: GPL-2.0-only
/* Set the energy bias that root asks for, and put it back after firmware has had a pCPU. */
#include <linux/security.h>

#include "internal.h"

static void choose_for_all(u8 epb)
{
	struct msrshim_pcpu *pcpu;

	WRITE_ONCE(msrshim_epb_for_all, epb);
	for_each_pcpu(pcpu)
		WRITE_ONCE(pcpu->epb, epb);
}

/* Take the epb parameter as root's request. The first sweep carries it out. */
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
static void keep_due(struct msrshim_pcpu *pcpu, int err)
{
	if (is_transient(err))
		atomic_or(DUE_EPB, &pcpu->due);
	else if (err && err != -ENODEV)
		pcpu->stranded |= DUE_EPB;
}

static int write_register(struct msrshim_pcpu *pcpu, u8 epb)
{
	int err = msrshim_pcpu_write(pcpu, MSR_IA32_ENERGY_PERF_BIAS, epb);

	if (!err)
		pcpu->epb_in_force = epb;
	return err;
}

void msrshim_epb_restore(struct msrshim_pcpu *pcpu)
{
	int err = 0;
	u64 now;

	/* This pCPU was not there when root chose for all. */
	if (pcpu->epb == MSRSHIM_NO_EPB)
		WRITE_ONCE(pcpu->epb, msrshim_epb_for_all);
	if (pcpu->epb == MSRSHIM_NO_EPB)
		return;

	if (msrshim_host_read(pcpu->nr, MSR_IA32_ENERGY_PERF_BIAS, &now) || now != pcpu->epb)
		err = write_register(pcpu, pcpu->epb);
	else
		pcpu->epb_in_force = now;
	keep_due(pcpu, err);
	/* A pCPU that has just gone offline, or is out of reach, shows that in its state. */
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

		keep_due(pcpu, err);
		/* An offline pCPU gets it when it comes back. */
		if (!first_err && err != -ENODEV)
			first_err = err;
	}
	return first_err;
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
	if (which == MSRSHIM_ALL_PCPUS) {
		err = set_all(epb);
	} else {
		struct msrshim_pcpu *pcpu = msrshim_pcpu_find(which);

		err = pcpu ? write_epb(pcpu, epb) : -ENODEV;
		if (!err)
			WRITE_ONCE(pcpu->epb, epb);
	}
	msrshim_update_stubs();
	msrshim_unlock(&msrshim_pcpu_lock);
	return err;
}
