// SPDX-License-Identifier: GPL-2.0-only
/* Keep the driver's list of pCPUs in step with Xen's. */
#include <linux/slab.h>

#include "internal.h"

/* The sweep lock. It covers changes to the list and to each pCPU. */
DEFINE_MUTEX(msrshim_pcpu_lock);
LIST_HEAD(msrshim_pcpus);

struct msrshim_settings msrshim_settings = {
	.repair = true,
	.pin = true,
	.watch = 60,
	.epb = MSRSHIM_NO_EPB,
};

int msrshim_epb_for_all = MSRSHIM_NO_EPB;
atomic_t msrshim_pending_for_all;

/* A pCPU's ACPI processor has yet to be looked up. The sweep lock covers this. */
static bool acpi_bind_pending;

/*
 * Xen gives no topology for an offline pCPU, but it does give the APIC id. The APIC ids
 * of one core's threads differ only in their low bits.
 *
 * This needs no lock: @threads is 0 until the topology is known, and the answer is then no.
 */
bool msrshim_are_siblings(const struct msrshim_pcpu *pcpu, const struct msrshim_identity *other)
{
	u32 threads = READ_ONCE(pcpu->topology.threads);
	u32 difference = READ_ONCE(pcpu->id.apic_id) ^ other->apic_id;

	if (!other->present || threads <= 1)
		return false;
	return difference && difference < roundup_pow_of_two(threads);
}

/* Store what Xen says about @pcpu, and react if it has gone offline or come online. */
static void update_identity(struct msrshim_pcpu *pcpu, const struct msrshim_identity *id)
{
	if (!id->online) {
		WRITE_ONCE(pcpu->state, MSRSHIM_OFFLINE);
		atomic_set(&pcpu->pending, 0);
	} else if (!pcpu->id.online) {
		WRITE_ONCE(pcpu->state, MSRSHIM_UNKNOWN);
		atomic_or(PENDING_ON_ARRIVAL, &pcpu->pending);
	}
	if (id->present && (!pcpu->id.present || id->acpi_id != pcpu->id.acpi_id)) {
		WRITE_ONCE(pcpu->acpi_handle, NULL);
		acpi_bind_pending = true;
	}
	pcpu->id = *id;
}

/* Ask Xen again whether @pcpu is present and online. */
int msrshim_pcpu_refresh(struct msrshim_pcpu *pcpu)
{
	struct msrshim_identity id;
	int err;

	err = msrshim_host_identify(pcpu->nr, &id, NULL);
	if (err)
		return err;
	update_identity(pcpu, &id);
	return 0;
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
	pcpu->epb_applied = MSRSHIM_NO_EPB;
	mutex_init(&pcpu->readings_lock);
	list_add_rcu(&pcpu->node, previous);
	return pcpu;
}

/* Return the pCPU that follows @previous in the list if its number is @nr, or else NULL. */
static struct msrshim_pcpu *next_pcpu_if(struct list_head *previous, unsigned int nr)
{
	struct msrshim_pcpu *next;

	if (previous->next == &msrshim_pcpus)
		return NULL;
	next = list_first_entry(previous, struct msrshim_pcpu, node);
	return next->nr == nr ? next : NULL;
}

/* Refresh every pCPU, and add new ones. The list is sorted, so one walk does both. */
int msrshim_pcpus_scan(void)
{
	struct list_head *previous = &msrshim_pcpus;
	unsigned int nr_pcpus = 1;	/* until Xen's first answer gives the real number */
	unsigned int nr;
	int err;

	for (nr = 0; nr < min(nr_pcpus, MSRSHIM_MAX_PCPUS); nr++) {
		struct msrshim_pcpu *pcpu = next_pcpu_if(previous, nr);
		struct msrshim_identity id;

		err = msrshim_host_identify(nr, &id, &nr_pcpus);
		if (err)
			return err;
		if (!pcpu) {
			if (!id.present)
				continue;
			pcpu = add_pcpu(nr, previous);
			if (!pcpu)
				return -ENOMEM;
		}
		update_identity(pcpu, &id);
		previous = &pcpu->node;
	}

	if (acpi_bind_pending) {
		/* Without a pCPU's handle its _TPC would be ignored, so an error ends the sweep. */
		err = msrshim_acpi_bind(&msrshim_pcpus);
		if (err)
			return err;
		acpi_bind_pending = false;
	}
	return 0;
}

void msrshim_pcpus_free(void)
{
	struct msrshim_pcpu *pcpu, *next;

	list_for_each_entry_safe(pcpu, next, &msrshim_pcpus, node) {
		list_del(&pcpu->node);
		kfree(pcpu);
	}
}
