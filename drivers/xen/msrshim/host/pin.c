// SPDX-License-Identifier: GPL-2.0-only
/* The route that stock Xen has: pin one of dom0's vCPUs to the pCPU for a moment, and write. */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/processor.h>
#include <linux/smp.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/sched.h>
#include <xen/interface/vcpu.h>
#include <xen/interface/version.h>
#include <xen/xen-ops.h>
#include <xen/xen.h>

#include "internal.h"

#define BUSY_TRIES	10
#define BUSY_WAIT_MS	10
#define OPTIONAL_TIMEOUT (HZ / 20)

struct write_request {
	unsigned int pcpu;
	u32 msr;
	u64 value;
	struct msrshim_observer *observer;
};

bool msrshim_pin_allowed = true;
static bool scheduler_can_pin;

/* Xen's command line is fixed at its boot, so this never reports a change. */
static bool pin_probe(void)
{
	static struct xen_commandline cmdline;

	if (!HYPERVISOR_xen_version(XENVER_commandline, &cmdline)) {
		cmdline.buf[sizeof(cmdline.buf) - 1] = '\0';
		WRITE_ONCE(scheduler_can_pin, msrshim_scheduler_can_pin(cmdline.buf));
	}
	return false;
}

static int check_pin(void)
{
	if (!msrshim_pin_allowed)
		return -EPERM;
	return READ_ONCE(scheduler_can_pin) ? 0 : -EOPNOTSUPP;
}

/* Xen lets a pinned PV dom0 write these two registers, on Intel. */
static int pin_serves(u32 msr, bool write)
{
	if (!write || (msr != MSR_IA32_THERM_CONTROL && msr != MSR_IA32_ENERGY_PERF_BIAS))
		return -EOPNOTSUPP;
	if (!xen_pv_domain() || boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return -EOPNOTSUPP;
	return check_pin();
}

/* Why this route does not serve a repair, for a person. */
const char *msrshim_pin_obstacle(void)
{
	if (!xen_pv_domain())
		return "a PVH dom0 needs a Xen with XENPF_msr_op to reach them";
	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return "only Intel CPUs can be reached without XENPF_msr_op";
	if (!msrshim_pin_allowed)
		return "with pin=N dom0 needs a Xen with XENPF_msr_op to reach them";
	return "under this scheduler dom0 needs a Xen with XENPF_msr_op to reach them";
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

	err = check_pin();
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

static int write_observed(const struct write_request *request)
{
	struct msrshim_observer *observer = request->observer;
	int err;

	if (observer) {
		err = observer->before(observer);
		if (err)
			return err;
	}
	if (wrmsrq_safe(request->msr, request->value))
		return -EIO;
	if (observer)
		observer->after(observer);
	return 0;
}

static int write_pinned(void *data)
{
	const struct write_request *request = data;
	unsigned long flags;
	int err, result;

	/* Without the pin, Xen would report success and drop the write. */
	err = msrshim_pin(request->pcpu);
	if (err)
		return err;

	local_irq_save(flags);
	result = write_observed(request);
	local_irq_restore(flags);

	err = msrshim_unpin();
	return err ? err : result;
}

static int pin_write(unsigned int pcpu, u32 msr, u64 value, struct msrshim_observer *observer)
{
	struct write_request request = { pcpu, msr, value, observer };

	return msrshim_pin_call(pcpu, write_pinned, &request, observer && observer->optional);
}

const struct msrshim_route msrshim_pin_route = {
	.description = "writes are blind, since this Xen has no XENPF_msr_op",
	.probe = pin_probe,
	.serves = pin_serves,
	.write = pin_write,
	.observable = true,
};
