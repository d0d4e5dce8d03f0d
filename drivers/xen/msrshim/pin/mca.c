// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find each pCPU's package and core on a Xen without XENPF_msr_op. Xen's machine check
 * (MCA) hypercall reports them to a PV dom0.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/xen-mca.h>
#include <xen/xen.h>

#include "internal.h"

/* If Xen refuses the call, report no records. A missing topology is not an error. */
static int get_cpu_records(void *data)
{
	struct xen_mc *op = data;

	if (HYPERVISOR_mca(op))
		op->u.mc_physcpuinfo.ncpus = 0;
	return 0;
}

static void store_topology(const struct mcinfo_logical_cpu *cpu)
{
	struct msrshim_pcpu *pcpu;

	/* A pCPU that went offline during the call leaves a blank record. */
	if (!cpu->mc_nthreads)
		return;

	for_each_pcpu(pcpu) {
		if (pcpu->nr != cpu->mc_cpunr)
			continue;
		pcpu->topology = (struct msrshim_topology){
			.package = cpu->mc_chipid,
			.core = cpu->mc_coreid,
			.threads = cpu->mc_nthreads,
		};
	}
}

int msrshim_mca_locate(void)
{
	struct xen_mc op = { .cmd = XEN_MC_physcpuinfo };
	struct mcinfo_logical_cpu *cpus;
	struct msrshim_identity id;
	unsigned int i, room;
	int err;

	if (!xen_pv_domain())
		return -EOPNOTSUPP;

	/* Xen writes a record for every online pCPU, so make room for every possible one. */
	err = msrshim_host_identify(0, &id, &room);
	if (err)
		return err;
	cpus = kvcalloc(room, sizeof(*cpus), GFP_KERNEL);
	if (!cpus)
		return -ENOMEM;
	op.u.mc_physcpuinfo.ncpus = room;
	set_xen_guest_handle(op.u.mc_physcpuinfo.info, cpus);

	/* Pause dom0, because Xen overruns its own buffer if a pCPU comes online in this call. */
	err = msrshim_pause_call(0, get_cpu_records, &op, MSRSHIM_BUSY_TIMEOUT);
	if (!err) {
		for (i = 0; i < min(op.u.mc_physcpuinfo.ncpus, room); i++)
			store_topology(&cpus[i]);
	}
	kvfree(cpus);
	return err;
}
