// SPDX-License-Identifier: GPL-2.0-only
/*
 * Work out the current state of the pCPUs, for sysfs and debugfs. A query writes no
 * register and logs nothing. It does not take the sweep lock, so that it answers even
 * while a sweep is stuck; during a sweep it may show some pCPUs as not yet repaired.
 */
#include "internal.h"

int msrshim_query_state(struct msrshim_pcpu *pcpu, bool fresh)
{
	struct msrshim_facts facts = { .event = MSRSHIM_QUERY };
	struct msrshim_identity id;
	int err;

	/* Called for its side effect: it notices if the live patch has been reverted. */
	msrshim_op_version();
	err = msrshim_host_identify(pcpu->nr, &id, NULL);
	if (err)
		return err;
	if (!id.online)
		return MSRSHIM_OFFLINE;

	facts.pending = atomic_read(&pcpu->pending) | atomic_read(&msrshim_pending_for_all);
	err = msrshim_gather_facts(pcpu, fresh, &facts);
	switch (err) {
	case 0:
		return msrshim_decide(&facts).state;
	case -EINTR:
		return err;
	case -ENODEV:
		return MSRSHIM_OFFLINE;
	case -EBUSY:
		return MSRSHIM_UNKNOWN;
	default:
		return MSRSHIM_UNREACHABLE;
	}
}

int msrshim_query_status(bool fresh)
{
	enum msrshim_status status = MSRSHIM_HEALTHY;
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		int state = msrshim_query_state(pcpu, fresh);

		if (state < 0)
			return state;
		status = max(status, msrshim_status_of(state));
	}
	return status;
}

bool msrshim_is_parked(const struct msrshim_identity *id)
{
	struct msrshim_pcpu *sibling;

	if (id->online || msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return false;
	for_each_pcpu(sibling)
		if (READ_ONCE(sibling->id.online) && msrshim_are_siblings(sibling, id))
			return true;
	return false;
}
