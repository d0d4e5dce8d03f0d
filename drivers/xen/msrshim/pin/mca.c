// SPDX-License-Identifier: GPL-2.0-only
/* Packages and cores on stock Xen, whose machine check interface tells them to a PV dom0. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/xen-mca.h>
#include <xen/xen.h>

#include "internal.h"

/* A Xen that refuses has no topology to give, which is no error. */
static int get_cpu_records(void *data)
{
	struct xen_mc *op = data;

	if (HYPERVISOR_mca(op))
		op->u.mc_physcpuinfo.ncpus = 0;
	return 0;
}

int msrshim_mca_locate(void)
{
	struct xen_mc op = { .cmd = XEN_MC_physcpuinfo };
	struct mcinfo_logical_cpu *cpus, *cpu;
	struct msrshim_identity id;
	struct msrshim_pcpu *pcpu;
	unsigned int room;
	int err;

	if (!xen_pv_domain())
		return -EOPNOTSUPP;

	/* Xen writes a record for every online pCPU, so make room for all that could be. */
	err = msrshim_host_identify(0, &id, &room);
	if (err)
		return err;
	cpus = kvcalloc(room, sizeof(*cpus), GFP_KERNEL);
	if (!cpus)
		return -ENOMEM;
	op.u.mc_physcpuinfo.ncpus = room;
	set_xen_guest_handle(op.u.mc_physcpuinfo.info, cpus);

	/* Xen overruns its own buffer if a pCPU comes online during this call. */
	err = msrshim_pause_call(0, get_cpu_records, &op, MSRSHIM_BUSY_TIMEOUT);
	if (err)
		room = 0;

	/* A pCPU that went offline meanwhile leaves a blank record. */
	for (cpu = cpus; cpu < cpus + min(op.u.mc_physcpuinfo.ncpus, room); cpu++)
		for_each_pcpu(pcpu)
			if (pcpu->nr == cpu->mc_cpunr && cpu->mc_nthreads)
				pcpu->topology = (struct msrshim_topology){
					cpu->mc_chipid, cpu->mc_coreid, cpu->mc_nthreads
				};
	kvfree(cpus);
	return err;
}
