// SPDX-License-Identifier: GPL-2.0-only
/* Read and write a pCPU's registers. */
#include "internal.h"
#include "trace.h"

const struct msrshim_blind_ops *msrshim_blind;

/*
 * A blind write of this sweep, or of this change of the energy bias, could not pause dom0.
 * Each further one would wait out its own time limit, so those fail at once and stay due.
 */
bool msrshim_pause_failed;

static u32 generation;

/* Call this when a register or a route may have changed. */
void msrshim_drop_readings(void)
{
	WRITE_ONCE(generation, generation + 1);
}

/* Each read interrupts the pCPU, so an ordinary user gets one a second for each register. */
int msrshim_pcpu_read(struct msrshim_pcpu *pcpu, u32 msr, bool fresh, u64 *value)
{
	struct msrshim_reading *kept = pcpu->readings;
	int err;

	if (fresh)
		return msrshim_host_read(pcpu->nr, msr, value);
	if (mutex_lock_interruptible(&pcpu->readings_lock))
		return -EINTR;

	while (kept->msr && kept->msr != msr &&
	       kept < &pcpu->readings[ARRAY_SIZE(pcpu->readings) - 1])
		kept++;
	if (kept->msr != msr || kept->generation != READ_ONCE(generation) || kept->err == -EINTR ||
	    time_after(jiffies, kept->expires)) {
		*kept = (struct msrshim_reading){ msr, READ_ONCE(generation), jiffies + HZ };
		kept->err = msrshim_host_read(pcpu->nr, msr, &kept->value);
	}
	err = kept->err;
	if (!err)
		*value = kept->value;
	mutex_unlock(&pcpu->readings_lock);
	return err;
}

static int check_blind_write(u32 msr)
{
	if (msrshim_host_lacks(msr))
		return -EOPNOTSUPP;
	return msrshim_blind ? msrshim_blind->check() : -EPERM;
}

int msrshim_check_write(u32 msr)
{
	return msrshim_op_can_write(msr) ? 0 : check_blind_write(msr);
}

int msrshim_pcpu_write(struct msrshim_pcpu *pcpu, u32 msr, u64 value)
{
	int err = msrshim_op_write(pcpu->nr, msr, value);

	if (err == -EOPNOTSUPP) {
		err = check_blind_write(msr);
		if (err)
			return err;
		if (msrshim_pause_failed)
			return -EBUSY;
		err = msrshim_blind->write(pcpu, msr, value);
		msrshim_pause_failed = err == -EBUSY;
	}
	msrshim_drop_readings();
	trace_xen_msrshim_write(pcpu->nr, msr, value, err);
	return err;
}
