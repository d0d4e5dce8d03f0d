// SPDX-License-Identifier: GPL-2.0-only
/* Answer questions about the pCPUs, without a write, a log line or a wait for a sweep. */
#include "internal.h"

int msrshim_query_state(struct msrshim_pcpu *pcpu, bool fresh)
{
	struct msrshim_facts facts = { .event = MSRSHIM_QUERY };
	struct msrshim_identity id;
	int err;

	/* A live patch may have been reverted with nobody telling us. */
	msrshim_op_version();
	err = msrshim_host_identify(pcpu->nr, &id, NULL);
	if (err)
		return err;
	if (!id.online)
		return MSRSHIM_OFFLINE;

	facts.due = atomic_read(&pcpu->due) | atomic_read(&msrshim_due_for_all);
	err = msrshim_gather_facts(pcpu, fresh, &facts);
	if (err == -ENODEV)
		return MSRSHIM_OFFLINE;
	if (err == -EINTR)
		return err;
	if (err)
		return err == -EBUSY ? MSRSHIM_UNKNOWN : MSRSHIM_UNREACHABLE;
	return msrshim_decide(&facts).state;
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
