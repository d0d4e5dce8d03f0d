// SPDX-License-Identifier: GPL-2.0-only
/* Pin one of dom0's vCPUs to a pCPU for a moment. */
#include <linux/delay.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/sched.h>
#include <xen/interface/vcpu.h>
#include <xen/xen-ops.h>

#include "internal.h"

#define BUSY_TRIES	10
#define BUSY_WAIT_MS	10
#define OPTIONAL_TIMEOUT (HZ / 20)

/* What speaks against any pin on this boot, or 0. */
int msrshim_pin_obstacle;

int msrshim_pin_check(void)
{
	return msrshim_settings.pin ? msrshim_pin_obstacle : -EPERM;
}

/* xen_pin_vcpu() is not exported, and hides errors. */
static int pin_override(int pcpu)
{
	struct sched_pin_override arg = { .pcpu = pcpu };

	return HYPERVISOR_sched_op(SCHEDOP_pin_override, &arg);
}

/* Only for the function of msrshim_pin_call(), which returns any error of this or the next. */
int msrshim_pin(unsigned int pcpu)
{
	int err = pin_override(pcpu);

	/* Another driver has pinned this vCPU. */
	if (err == -EBUSY)
		return -EAGAIN;
	return err ? -EHOSTUNREACH : 0;
}

/* Another domain's "xl vcpu-pin -f" can lift the pin early, and Xen then drops a write. */
int msrshim_unpin(void)
{
	return pin_override(-1) ? -EAGAIN : 0;
}

/* Whether @cpu's vCPU may run on only one pCPU. Xen answers this call only then. */
bool msrshim_vcpu_is_bound(unsigned int cpu)
{
	struct vcpu_get_physid id;

	return !HYPERVISOR_vcpu_op(VCPUOP_get_physid, xen_vcpu_nr(cpu), &id);
}

/*
 * A pinned dom0 has a vCPU on that pCPU already, which saves the wait for a move.
 * Otherwise take vCPU 0: under core scheduling an odd one would land on the sibling.
 */
static unsigned int cpu_to_pin(unsigned int pcpu)
{
	if (pcpu < nr_cpu_ids && cpu_online(pcpu) && xen_vcpu_nr(pcpu) == pcpu &&
	    msrshim_vcpu_is_bound(pcpu))
		return pcpu;
	return 0;
}

/* Call @fn where it may pin to @pcpu. Every pin is made this way, so none outlasts a pause. */
int msrshim_pin_call(unsigned int pcpu, int (*fn)(void *arg), void *arg, bool optional)
{
	unsigned long timeout = optional ? OPTIONAL_TIMEOUT : MSRSHIM_BUSY_TIMEOUT;
	unsigned long deadline = jiffies + timeout;
	unsigned int tries = 0;
	int err;

	err = msrshim_pin_check();
	if (err)
		return err;

	do {
		err = msrshim_pause_call(cpu_to_pin(pcpu), fn, arg, timeout);
		/* With ENXIO, that vCPU has just gone offline. */
		if (err != -EAGAIN && err != -ENXIO)
			return err;
		msleep(BUSY_WAIT_MS);
	} while (++tries < BUSY_TRIES && time_before(jiffies, deadline));
	return -EBUSY;
}
