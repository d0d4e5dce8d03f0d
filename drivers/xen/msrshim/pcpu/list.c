// SPDX-License-Identifier: GPL-2.0-only
/* Keep our list of pCPUs in step with Xen's. */
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "internal.h"

/* This covers changes to the list and to each pCPU. */
struct semaphore msrshim_pcpu_lock = __SEMAPHORE_INITIALIZER(msrshim_pcpu_lock, 1);
LIST_HEAD(msrshim_pcpus);
const struct msrshim_listener *msrshim_listener;

struct msrshim_settings msrshim_settings = {
	.repair = true,
	.watch = 60,
	.epb = MSRSHIM_NO_EPB,
};

static unsigned int nr_pcpus;
static bool acpi_bind_due, topology_due;

/* Of an offline pCPU Xen tells only the APIC id, whose low bits number a core's threads. */
bool msrshim_are_siblings(const struct msrshim_pcpu *pcpu, const struct msrshim_identity *other)
{
	u32 threads = READ_ONCE(pcpu->topology.threads);
	u32 difference = READ_ONCE(pcpu->id.apic_id) ^ other->apic_id;

	return other->present && threads > 1 && difference &&
	       difference < roundup_pow_of_two(threads);
}

static void update_identity(struct msrshim_pcpu *pcpu, const struct msrshim_identity *id)
{
	if (!id->online) {
		WRITE_ONCE(pcpu->state, MSRSHIM_OFFLINE);
		atomic_set(&pcpu->due, 0);
	} else if (!pcpu->id.online) {
		WRITE_ONCE(pcpu->state, MSRSHIM_UNKNOWN);
		atomic_or(DUE_ON_ARRIVAL, &pcpu->due);
		topology_due |= !pcpu->topology.threads;
	}
	if (id->present && (!pcpu->id.present || id->acpi_id != pcpu->id.acpi_id))
		acpi_bind_due = true;
	pcpu->id = *id;
}

int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu)
{
	struct msrshim_identity id;
	int err;

	err = msrshim_host_identify(pcpu->nr, &id, NULL);
	if (!err)
		update_identity(pcpu, &id);
	return err;
}

struct msrshim_pcpu *msrshim_pcpu_find(unsigned int nr)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu)
		if (pcpu->nr == nr)
			return pcpu;
	return NULL;
}

static int add_pcpu(unsigned int nr, struct list_head *previous)
{
	struct msrshim_pcpu *pcpu;
	int err;

	pcpu = kzalloc(sizeof(*pcpu), GFP_KERNEL);
	if (!pcpu)
		return -ENOMEM;
	pcpu->nr = nr;
	pcpu->epb = MSRSHIM_NO_EPB;

	err = msrshim_listener->pcpu_added(pcpu);
	if (err) {
		kfree(pcpu);
		return err;
	}
	list_add_rcu(&pcpu->node, previous);
	return 0;
}

static struct msrshim_pcpu *next_pcpu(struct list_head *previous)
{
	return list_first_entry(previous, struct msrshim_pcpu, node);
}

int msrshim_pcpus_scan(void)
{
	struct list_head *previous = &msrshim_pcpus;
	unsigned int nr = 0;
	int err;

	do {
		struct msrshim_identity id;

		err = msrshim_host_identify(nr, &id, &nr_pcpus);
		if (err)
			return err;
		if (previous->next == &msrshim_pcpus || next_pcpu(previous)->nr != nr) {
			if (!id.present)
				continue;
			err = add_pcpu(nr, previous);
			if (err)
				return err;
		}
		update_identity(next_pcpu(previous), &id);
		previous = previous->next;
	} while (++nr < nr_pcpus);

	/* Without its handle a pCPU's _TPC would go unseen, so this may not fail quietly. */
	if (acpi_bind_due)
		err = msrshim_acpi_bind(&msrshim_pcpus);
	acpi_bind_due = err;
	return err;
}

/* Learn the package and core of pCPUs that lack them. Repair needs neither, so this may fail. */
void msrshim_pcpus_locate(bool anew)
{
	struct msrshim_topology *topology;
	struct msrshim_pcpu *pcpu;

	if (anew)
		for_each_pcpu(pcpu)
			topology_due |= pcpu->id.online && !pcpu->topology.threads;
	if (!topology_due)
		return;

	topology = kvcalloc(nr_pcpus, sizeof(*topology), GFP_KERNEL);
	if (topology && !msrshim_host_topology(topology, nr_pcpus)) {
		topology_due = false;
		for_each_pcpu(pcpu) {
			if (pcpu->nr < nr_pcpus && topology[pcpu->nr].threads)
				pcpu->topology = topology[pcpu->nr];
			/* If Xen told of pCPU 0, one that it left out was away just then. */
			if (topology[0].threads && pcpu->id.online && !pcpu->topology.threads)
				topology_due = true;
		}
	}
	kvfree(topology);
}

void msrshim_pcpus_exit(void)
{
	while (!list_empty(&msrshim_pcpus)) {
		struct msrshim_pcpu *pcpu = next_pcpu(&msrshim_pcpus);

		list_del(&pcpu->node);
		kfree(pcpu);
	}
}
