// SPDX-License-Identifier: GPL-2.0-only
/* Make a platform hypercall, retrying while Xen is busy, and ask Xen about a pCPU. */
#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/platform.h>

#include "host.h"

/* Xen returns -EBUSY while a pCPU goes online or offline. It has then done nothing, so retry. */
int msrshim_platform_op(struct xen_platform_op *op)
{
	unsigned long deadline = jiffies + MSRSHIM_BUSY_TIMEOUT;
	int err;

	might_sleep();
	for (;;) {
		err = HYPERVISOR_platform_op(op);
		if (err != -EBUSY || !time_before(jiffies, deadline))
			return err;
		if (fatal_signal_pending(current))
			return -EINTR;
		usleep_range(1000, 2000);
	}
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
