// SPDX-License-Identifier: GPL-2.0-only
/* Keep our list of pCPUs in step with Xen's. */
#include <linux/log2.h>
#include <linux/slab.h>

#include "dom0.h"

DEFINE_MUTEX(msrshim_lock);	/* all that is in this file, and each pCPU */
DEFINE_XARRAY(msrshim_pcpus);

static unsigned int nr_pcpus;
static bool unbound, unlocated;

/* Firmware has had the pCPU, so what we knew of it is void. */
void msrshim_pcpu_arrive(struct msrshim_pcpu *pcpu)
{
	pcpu->state = MSRSHIM_UNKNOWN;
	pcpu->arrived = true;
}

static void update(struct msrshim_pcpu *pcpu, const struct msrshim_identity *id)
{
	if (!id->online) {
		pcpu->state = MSRSHIM_OFFLINE;
		pcpu->arrived = false;
		pcpu->reported = 0;
	} else if (!pcpu->id.online) {
		msrshim_pcpu_arrive(pcpu);
		unlocated |= !pcpu->topology.threads;
	}
	if (id->present && (!pcpu->id.present || id->acpi_id != pcpu->id.acpi_id))
		unbound = true;
	pcpu->id = *id;
}

int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu)
{
	struct msrshim_identity id;
	int err = msrshim_host_identify(pcpu->nr, &id, NULL);

	if (!err)
		update(pcpu, &id);
	return err;
}

static struct msrshim_pcpu *add(unsigned int nr)
{
	struct msrshim_pcpu *pcpu = kzalloc(sizeof(*pcpu), GFP_KERNEL);
	int err;

	if (!pcpu)
		return ERR_PTR(-ENOMEM);
	pcpu->nr = nr;
	pcpu->epb = MSRSHIM_NO_EPB;

	err = xa_insert(&msrshim_pcpus, nr, pcpu, GFP_KERNEL);
	if (err) {
		kfree(pcpu);
		return ERR_PTR(err);
	}
	err = msrshim_pcpu_publish(pcpu);
	if (err) {
		xa_erase(&msrshim_pcpus, nr);
		kobject_put(&pcpu->kobj);
		return ERR_PTR(err);
	}
	return pcpu;
}

int msrshim_pcpus_scan(void)
{
	unsigned int nr = 0;
	int err;

	lockdep_assert_held(&msrshim_lock);
	do {
		struct msrshim_pcpu *pcpu = xa_load(&msrshim_pcpus, nr);
		struct msrshim_identity id;

		err = msrshim_host_identify(nr, &id, &nr_pcpus);
		if (err)
			return err;
		if (!pcpu && id.present)
			pcpu = add(nr);
		if (IS_ERR(pcpu))
			return PTR_ERR(pcpu);
		if (pcpu)
			update(pcpu, &id);
	} while (++nr < nr_pcpus);

	/* Without its handle a pCPU's _TPC would go unseen, so this may not fail quietly. */
	if (unbound)
		err = msrshim_acpi_bind();
	unbound = err;
	return err;
}

/* Learn package and core of pCPUs never seen online before. Repair needs neither. */
void msrshim_pcpus_locate(void)
{
	struct msrshim_topology *topology;
	struct msrshim_pcpu *pcpu;
	unsigned long nr;

	if (!unlocated)
		return;

	topology = kvcalloc(nr_pcpus, sizeof(*topology), GFP_KERNEL);
	if (topology && !msrshim_host_topology(topology, nr_pcpus)) {
		unlocated = false;
		for_each_pcpu(nr, pcpu) {
			if (nr < nr_pcpus && topology[nr].threads)
				pcpu->topology = topology[nr];
			/* If Xen told of pCPU 0, one that it left out was away just then. */
			if (topology[0].threads && pcpu->id.online && !pcpu->topology.threads)
				unlocated = true;
		}
	}
	kvfree(topology);
}

/* How many offline pCPUs share a core with an online one. Xen tells only their APIC ids. */
unsigned int msrshim_pcpus_parked(void)
{
	unsigned int shift = 0, parked = 0;
	struct msrshim_pcpu *pcpu;
	struct xarray cores;
	unsigned long nr;

	for_each_pcpu(nr, pcpu)
		if (pcpu->topology.threads > BIT(shift))
			shift = order_base_2(pcpu->topology.threads);

	xa_init(&cores);
	for_each_pcpu(nr, pcpu)
		if (shift && pcpu->id.online)
			xa_store(&cores, pcpu->id.apic_id >> shift, pcpu, GFP_KERNEL);
	for_each_pcpu(nr, pcpu)
		if (pcpu->id.present && !pcpu->id.online)
			parked += !!xa_load(&cores, pcpu->id.apic_id >> shift);
	xa_destroy(&cores);
	return parked;
}

/* Not under the lock: removing a file waits for its readers, who take it. */
void msrshim_pcpus_free(void)
{
	struct msrshim_pcpu *pcpu;
	unsigned long nr;

	/* A write to one pCPU's file walks the list, so every file goes before any pCPU. */
	for_each_pcpu(nr, pcpu)
		kobject_del(&pcpu->kobj);
	for_each_pcpu(nr, pcpu)
		kobject_put(&pcpu->kobj);
	xa_destroy(&msrshim_pcpus);
}
