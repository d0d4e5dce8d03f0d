// SPDX-License-Identifier: GPL-2.0-only
/* Read a pCPU's registers through a cache, and write them by hypercall or by a pin. */
#include "internal.h"
#include "trace.h"

/* NULL if the driver cannot pin. Set once, before the first sweep. */
const struct msrshim_pin_ops *msrshim_pin_ops;

/*
 * Set when dom0 could not be paused during the current sweep, or the current change of
 * the energy bias. Each further try would wait for its own timeout, so further pinned
 * writes fail at once and remain pending. The sweep lock covers this.
 */
bool msrshim_pause_failed;

/*
 * A cached reading is valid only while this has the value that it had before the read.
 * It changes only under the sweep lock. Readers take no lock: if it changes during a
 * read, the reading carries the old value, and the next reader replaces the reading.
 */
static u32 generation;

/* Call this when a register or a route may have changed. */
void msrshim_invalidate_readings(void)
{
	WRITE_ONCE(generation, generation + 1);
}

/* Return the slot that caches @msr, or else an unused slot, or else the last slot. */
static struct msrshim_reading *find_reading(struct msrshim_pcpu *pcpu, u32 msr)
{
	unsigned int i;

	for (i = 0; i < MSRSHIM_CACHED_MSRS - 1; i++)
		if (pcpu->readings[i].msr == msr || !pcpu->readings[i].msr)
			break;
	return &pcpu->readings[i];
}

static bool reading_is_valid(const struct msrshim_reading *reading, u32 msr)
{
	if (reading->msr != msr || reading->generation != READ_ONCE(generation))
		return false;
	/* A signal to an earlier reader says nothing about the register. */
	if (reading->err == -EINTR)
		return false;
	return !time_after(jiffies, reading->expires);
}

/* Each real read interrupts the pCPU, so make at most one a second for each register. */
static int read_cached(struct msrshim_pcpu *pcpu, u32 msr, u64 *value)
{
	struct msrshim_reading *reading;
	int err;

	if (mutex_lock_interruptible(&pcpu->readings_lock))
		return -EINTR;

	reading = find_reading(pcpu, msr);
	if (!reading_is_valid(reading, msr)) {
		reading->msr = msr;
		reading->generation = READ_ONCE(generation);
		reading->expires = jiffies + HZ;
		reading->err = msrshim_host_read(pcpu->nr, msr, &reading->value);
	}
	err = reading->err;
	if (!err)
		*value = reading->value;

	mutex_unlock(&pcpu->readings_lock);
	return err;
}

int msrshim_pcpu_read(struct msrshim_pcpu *pcpu, u32 msr, bool fresh, u64 *value)
{
	if (fresh)
		return msrshim_host_read(pcpu->nr, msr, value);
	return read_cached(pcpu, msr, value);
}

static int check_pinned_write(u32 msr)
{
	if (msrshim_host_lacks(msr))
		return -EOPNOTSUPP;
	if (!msrshim_pin_ops)
		return -EPERM;
	return msrshim_pin_ops->check();
}

int msrshim_check_write(u32 msr)
{
	if (msrshim_op_can_write(msr))
		return 0;
	return check_pinned_write(msr);
}

/* Write through XENPF_msr_op if Xen has it, and otherwise from a pinned vCPU. */
int msrshim_pcpu_write(struct msrshim_pcpu *pcpu, u32 msr, u64 value)
{
	int err = msrshim_op_write(pcpu->nr, msr, value);

	if (err == -EOPNOTSUPP) {
		err = check_pinned_write(msr);
		if (err)
			return err;
		if (msrshim_pause_failed)
			return -EBUSY;
		err = msrshim_pin_ops->write(pcpu, msr, value);
		if (err == -EBUSY)
			msrshim_pause_failed = true;
	}
	msrshim_invalidate_readings();
	trace_xen_msrshim_write(pcpu->nr, msr, value, err);
	return err;
}
