// SPDX-License-Identifier: GPL-2.0-only
/* Platform hypercalls that may have to wait, and what every Xen says about its pCPUs. */
#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/platform.h>

#include "host.h"

/* EBUSY means that a pCPU is coming or going, and that nothing was done. */
int msrshim_platform_op(struct xen_platform_op *op)
{
	unsigned long deadline = jiffies + MSRSHIM_BUSY_TIMEOUT;
	int err;

	might_sleep();
	while ((err = HYPERVISOR_platform_op(op)) == -EBUSY && time_before(jiffies, deadline)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		usleep_range(1000, 2000);
	}
	return err;
}

int msrshim_host_identify(unsigned int pcpu, struct msrshim_identity *id, unsigned int *nr_pcpus)
{
	struct xen_platform_op op = { .cmd = XENPF_get_cpuinfo };
	struct xenpf_pcpuinfo *info = &op.u.pcpu_info;
	int err;

	info->xen_cpuid = pcpu;
	err = msrshim_platform_op(&op);
	if (err)
		return err;

	id->present = !(info->flags & XEN_PCPU_FLAGS_INVALID);
	id->online = id->present && (info->flags & XEN_PCPU_FLAGS_ONLINE);
	id->apic_id = info->apic_id;
	id->acpi_id = info->acpi_id;
	if (nr_pcpus)
		*nr_pcpus = info->max_present + 1;
	return 0;
}
