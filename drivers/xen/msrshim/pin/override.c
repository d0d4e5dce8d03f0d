// SPDX-License-Identifier: GPL-2.0-only
/* Pin one of dom0's vCPUs to a pCPU for a moment, with Xen's SCHEDOP_pin_override. */
#include <linux/delay.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/sched.h>
#include <xen/interface/vcpu.h>
#include <xen/xen-ops.h>

#include "internal.h"

#define BUSY_TRIES		10
#define BUSY_WAIT_MS		10
#define OPTIONAL_TIMEOUT	(HZ / 20)
#define NO_PCPU			(-1)	/* as the target of an override, this ends the override */

/* The error that rules out any pin until the next load, or 0. Set once, at load. */
int msrshim_pin_error;

int msrshim_pin_check(void)
{
	if (!msrshim_settings.pin)
		return -EPERM;
	return msrshim_pin_error;
}

/* xen_pin_vcpu() is not exported, and hides errors. */
static int pin_override(int pcpu)
{
	struct sched_pin_override arg = { .pcpu = pcpu };

	return HYPERVISOR_sched_op(SCHEDOP_pin_override, &arg);
}

/*
 * Only the callback of msrshim_pin_call() may use msrshim_pin() and msrshim_unpin().
 * The callback must return their errors, so that it is retried after -EAGAIN.
 */
int msrshim_pin(unsigned int pcpu)
{
	int err = pin_override(pcpu);

	/* Another driver has pinned this vCPU. */
	if (err == -EBUSY)
		return -EAGAIN;
	if (err)
		return -EHOSTUNREACH;
	return 0;
}

/*
 * This fails if the pin has already gone, which "xl vcpu-pin -f" in another domain can
 * cause. Xen may then have dropped a write, so the work must be repeated.
 */
int msrshim_unpin(void)
{
	int err = pin_override(NO_PCPU);

	return err ? -EAGAIN : 0;
}

/* Whether @cpu's vCPU may run on only one pCPU. VCPUOP_get_physid fails otherwise. */
bool msrshim_vcpu_is_bound(unsigned int cpu)
{
	struct vcpu_get_physid id;

	return !HYPERVISOR_vcpu_op(VCPUOP_get_physid, xen_vcpu_nr(cpu), &id);
}

/*
 * Choose the vCPU to pin. With dom0_vcpus_pin, a vCPU is on @pcpu already, which saves
 * the wait for a move. Otherwise take vCPU 0, because under core scheduling a vCPU with
 * an odd number would land on the sibling of @pcpu.
 */
static unsigned int cpu_to_pin(unsigned int pcpu)
{
	if (pcpu < nr_cpu_ids && cpu_online(pcpu) && xen_vcpu_nr(pcpu) == pcpu &&
	    msrshim_vcpu_is_bound(pcpu))
		return pcpu;
	return 0;
}

/*
 * Pause dom0, and call @fn on a vCPU that @fn can pin to @pcpu. Every pin is made and
 * ended inside such a callback, so no pin outlasts its pause.
 */
int msrshim_pin_call(unsigned int pcpu, int (*fn)(void *arg), void *arg, enum pause_need need)
{
	unsigned long timeout = need == PAUSE_OPTIONAL ? OPTIONAL_TIMEOUT : MSRSHIM_BUSY_TIMEOUT;
	unsigned long deadline = jiffies + timeout;
	unsigned int tries;
	int err;

	err = msrshim_pin_check();
	if (err)
		return err;

	for (tries = 0; tries < BUSY_TRIES; tries++) {
		err = msrshim_pause_call(cpu_to_pin(pcpu), fn, arg, timeout);
		/* -ENXIO means that the chosen vCPU has just gone offline. */
		if (err != -EAGAIN && err != -ENXIO)
			return err;
		msleep(BUSY_WAIT_MS);
		if (!time_before(jiffies, deadline))
			break;
	}
	return -EBUSY;
}
