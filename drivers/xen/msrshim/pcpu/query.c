// SPDX-License-Identifier: GPL-2.0-only
/* Answer questions about the pCPUs, without a write, a log line or a wait for a pass. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "internal.h"

/* Only with the lock may a query evaluate _TPC, or remember that a pCPU came or went. */
static int query(struct msrshim_pcpu *pcpu, bool locked)
{
	struct msrshim_facts facts = { .event = MSRSHIM_QUERY };
	struct msrshim_identity id;
	int err;

	if (locked) {
		err = msrshim_pcpu_refresh(pcpu);
		id = pcpu->id;
	} else {
		err = msrshim_host_identify(pcpu->nr, &id, NULL);
	}
	if (err)
		return err;
	if (!id.online)
		return MSRSHIM_OFFLINE;

	facts.due = atomic_read(&pcpu->due);
	err = msrshim_gather_facts(pcpu, locked, &facts);
	switch (err) {
	case 0:
		return msrshim_decide(&facts).state;
	case -ENODEV:
		return MSRSHIM_OFFLINE;
	case -EBUSY:
		return MSRSHIM_UNKNOWN;
	case -EINTR:
		return err;
	default:
		return MSRSHIM_UNREACHABLE;
	}
}

int msrshim_query_state(struct msrshim_pcpu *pcpu, bool privileged)
{
	bool locked = privileged && !down_trylock(&msrshim_pcpu_lock);
	int state;

	/* A live patch may have been reverted with nobody telling us. */
	msrshim_host_confirm();
	state = query(pcpu, locked);
	if (locked)
		up(&msrshim_pcpu_lock);
	return state;
}

int msrshim_query_status(bool privileged)
{
	enum msrshim_status status = MSRSHIM_HEALTHY;
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		int state = msrshim_query_state(pcpu, privileged);

		if (state < 0)
			return state;
		status = max(status, msrshim_status_of(state));
	}
	return status;
}

static bool is_parked(const struct msrshim_identity *id)
{
	struct msrshim_pcpu *sibling;

	/* Without clock modulation, a thread that is offline cannot slow its core. */
	if (id->online || msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return false;
	for_each_pcpu(sibling)
		if (READ_ONCE(sibling->id.online) && msrshim_are_siblings(sibling, id))
			return true;
	return false;
}

int msrshim_query_parked(const struct msrshim_pcpu *pcpu)
{
	struct msrshim_identity id;
	int err;

	err = msrshim_host_identify(pcpu->nr, &id, NULL);
	if (err)
		return err;
	return is_parked(&id);
}

int msrshim_query_mhz(const struct msrshim_pcpu *pcpu)
{
	int mhz = msrshim_measure_mhz(pcpu->nr);
	struct msrshim_identity id;

	/* A pin fails alike for a pCPU that is offline and for one in another pool. */
	if (mhz == -EHOSTUNREACH && !msrshim_host_identify(pcpu->nr, &id, NULL) && !id.online)
		return -ENODEV;
	return mhz;
}

unsigned int msrshim_count_parked(void)
{
	struct msrshim_pcpu *pcpu;
	unsigned int parked = 0;

	for_each_pcpu(pcpu)
		parked += is_parked(&pcpu->id);
	return parked;
}
