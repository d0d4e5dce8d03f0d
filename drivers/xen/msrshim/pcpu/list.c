// SPDX-License-Identifier: GPL-2.0-only
/* Keep our list of pCPUs in step with Xen's. */
#include <linux/slab.h>

#include "internal.h"

/* This covers changes to the list and to each pCPU. */
DEFINE_MUTEX(msrshim_pcpu_lock);
LIST_HEAD(msrshim_pcpus);

struct msrshim_settings msrshim_settings = {
	.repair = true,
	.pin = true,
	.watch = 60,
	.epb = MSRSHIM_NO_EPB,
};

int msrshim_epb_for_all = MSRSHIM_NO_EPB;
atomic_t msrshim_due_for_all;

static bool acpi_bind_due;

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
	}
	if (id->present && (!pcpu->id.present || id->acpi_id != pcpu->id.acpi_id)) {
		WRITE_ONCE(pcpu->acpi_handle, NULL);
		acpi_bind_due = true;
	}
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

static struct msrshim_pcpu *add_pcpu(unsigned int nr, struct list_head *previous)
{
	struct msrshim_pcpu *pcpu;

	pcpu = kzalloc(sizeof(*pcpu), GFP_KERNEL);
	if (!pcpu)
		return NULL;
	pcpu->nr = nr;
	pcpu->epb = MSRSHIM_NO_EPB;
	pcpu->epb_in_force = MSRSHIM_NO_EPB;
	mutex_init(&pcpu->readings_lock);
	list_add_rcu(&pcpu->node, previous);
	return pcpu;
}

int msrshim_pcpus_scan(void)
{
	struct list_head *previous = &msrshim_pcpus;
	unsigned int nr, nr_pcpus = 1;
	int err = 0;

	for (nr = 0; nr < min(nr_pcpus, MSRSHIM_MAX_PCPUS); nr++) {
		struct msrshim_pcpu *pcpu = list_first_entry(previous, struct msrshim_pcpu, node);
		struct msrshim_identity id;

		err = msrshim_host_identify(nr, &id, &nr_pcpus);
		if (err)
			return err;
		if (previous->next == &msrshim_pcpus || pcpu->nr != nr) {
			if (!id.present)
				continue;
			pcpu = add_pcpu(nr, previous);
			if (!pcpu)
				return -ENOMEM;
		}
		update_identity(pcpu, &id);
		previous = &pcpu->node;
	}

	/* Without its handle a pCPU's _TPC would go unseen, so this may not fail quietly. */
	if (acpi_bind_due)
		err = msrshim_acpi_bind(&msrshim_pcpus);
	acpi_bind_due = err;
	return err;
}

void msrshim_pcpus_free(void)
{
	struct msrshim_pcpu *pcpu, *next;

	list_for_each_entry_safe(pcpu, next, &msrshim_pcpus, node) {
		list_del(&pcpu->node);
		kfree(pcpu);
	}
}
