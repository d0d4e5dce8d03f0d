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

/* Xen writes a record for every online pCPU, so there must be room for all that could be. */
int msrshim_mca_topology(struct msrshim_topology *topology, unsigned int nr_pcpus)
{
	struct xen_mc op = { .cmd = XEN_MC_physcpuinfo };
	struct mcinfo_logical_cpu *cpus;
	unsigned int i;
	int err;

	if (!xen_pv_domain())
		return 0;

	cpus = kvcalloc(nr_pcpus, sizeof(*cpus), GFP_KERNEL);
	if (!cpus)
		return -ENOMEM;
	op.u.mc_physcpuinfo.ncpus = nr_pcpus;
	set_xen_guest_handle(op.u.mc_physcpuinfo.info, cpus);

	/* Xen overruns its own buffer if a pCPU comes online during this call. */
	err = msrshim_pause_call(0, get_cpu_records, &op, MSRSHIM_BUSY_TIMEOUT);

	for (i = 0; !err && i < min(op.u.mc_physcpuinfo.ncpus, nr_pcpus); i++) {
		const struct mcinfo_logical_cpu *cpu = &cpus[i];

		/* A pCPU that went offline meanwhile leaves a blank record. */
		if (cpu->mc_cpunr < nr_pcpus && cpu->mc_nthreads)
			topology[cpu->mc_cpunr] = (struct msrshim_topology){
				cpu->mc_chipid, cpu->mc_coreid, cpu->mc_nthreads
			};
	}
	kvfree(cpus);
	return err;
}
