// SPDX-License-Identifier: GPL-2.0-only
/* The route that stock Xen has: move vCPU 0 to the pCPU for a moment. */
#include <linux/delay.h>
#include <linux/smp.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/platform.h>
#include <xen/interface/sched.h>
#include <xen/interface/vcpu.h>
#include <xen/interface/version.h>
#include <xen/xen-ops.h>

#include "host.h"

#define BUSY_TRIES	10
#define BUSY_WAIT_MS	10

struct visit {
	unsigned int pcpu;
	int (*fn)(void *arg);
	void *arg;
};

struct pinned_write {
	u32 msr;
	u64 value;
};

static bool allowed __ro_after_init;

void __init msrshim_pin_probe(void)
{
	static struct xen_commandline cmdline __initdata;

	if (HYPERVISOR_xen_version(XENVER_commandline, &cmdline))
		return;
	cmdline.buf[sizeof(cmdline.buf) - 1] = '\0';
	allowed = msrshim_scheduler_can_pin(cmdline.buf);
}

bool msrshim_pin_allowed(void)
{
	return allowed;
}

/* xen_pin_vcpu() is not exported, and hides errors. */
static int pin_override(int pcpu)
{
	struct sched_pin_override arg = { .pcpu = pcpu };

	return HYPERVISOR_sched_op(SCHEDOP_pin_override, &arg);
}

static bool pcpu_hotplug_under_way(void)
{
	struct xen_platform_op op = { .cmd = XENPF_get_cpuinfo };

	return HYPERVISOR_platform_op(&op) == -EBUSY;
}

/*
 * Xen looks for pins as it begins to take a pCPU down, and has a BUG_ON for one
 * that came just after. It offers no lock for that, so look before and after.
 */
static int pin(unsigned int pcpu)
{
	int err;

	local_irq_disable();
	err = pcpu_hotplug_under_way() ? -EBUSY : pin_override(pcpu);
	if (!err && pcpu_hotplug_under_way()) {
		WARN_ON_ONCE(pin_override(-1));
		err = -EBUSY;
	}
	local_irq_enable();
	return err;
}

static int visit_pcpu(void *data)
{
	const struct visit *visit = data;
	int err;

	/* The override is the vCPU's: no other task may see it, or lift it. */
	preempt_disable();
	err = pin(visit->pcpu);
	if (!err) {
		err = visit->fn(visit->arg);
		WARN_ON_ONCE(pin_override(-1));
	} else if (err != -EBUSY) {
		err = -EHOSTUNREACH;
	}
	preempt_enable();
	return err;
}

/* Call @fn on @pcpu, with preemption off. It must be brief. */
int msrshim_host_run_on(unsigned int pcpu, int (*fn)(void *arg), void *arg)
{
	struct visit visit = { .pcpu = pcpu, .fn = fn, .arg = arg };
	int tries = BUSY_TRIES, err;
	struct msrshim_identity id;

	if (!allowed)
		return -EOPNOTSUPP;

	/* Under core scheduling an odd vCPU would land on the sibling of @pcpu. */
	while ((err = smp_call_on_cpu(0, visit_pcpu, &visit, false)) == -EBUSY && --tries) {
		msleep(BUSY_WAIT_MS);
		/* This waits for the end of a hotplug. */
		if (msrshim_host_identify(pcpu, &id, NULL))
			break;
	}
	return err;
}

static int write_here(void *data)
{
	const struct pinned_write *write = data;

	return wrmsrq_safe(write->msr, write->value) ? -EIO : 0;
}

/* Unpinned, Xen would report success and drop the write. */
int msrshim_pin_write(unsigned int pcpu, u32 msr, u64 value)
{
	struct pinned_write write = { .msr = msr, .value = value };

	return msrshim_host_run_on(pcpu, write_here, &write);
}

/* When Xen last put this vCPU on a pCPU. If it has changed, the vCPU was off in between. */
u64 msrshim_host_scheduled_at(void)
{
	struct vcpu_runstate_info info = {};

	HYPERVISOR_vcpu_op(VCPUOP_get_runstate_info, xen_vcpu_nr(smp_processor_id()), &info);
	return info.state_entry_time;
}
