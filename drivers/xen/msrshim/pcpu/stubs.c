// SPDX-License-Identifier: GPL-2.0-only
/* Keep dom0's default stubs from claiming more about the host than the cure knows. */
#include "internal.h"
#include "shim/shim.h"

/* From the start of a suspend until the resume is over. */
static bool suspending;

/* Whether firmware has had @pcpu since the cure last saw to it. */
static bool has_just_arrived(const struct msrshim_pcpu *pcpu)
{
	return (atomic_read(&pcpu->due) | atomic_read(&msrshim_due_for_all)) & DUE_FORGET;
}

static bool all_are_clear(void)
{
	const struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		if (!pcpu->id.online)
			continue;
		if (msrshim_status_of(pcpu->state) == MSRSHIM_DEGRADED || has_just_arrived(pcpu))
			return false;
	}
	return true;
}

/*
 * What root chose for all pCPUs, if each online one has taken its latest write. If one has
 * only taken an older write, @earlier still holds. If one has taken none, MSRSHIM_NO_EPB.
 */
static int epb_for_stub(int earlier)
{
	const struct msrshim_pcpu *pcpu;
	int epb = msrshim_epb_for_all;

	for_each_pcpu(pcpu) {
		if (!pcpu->id.online)
			continue;
		if (pcpu->epb_in_force == MSRSHIM_NO_EPB || has_just_arrived(pcpu))
			return MSRSHIM_NO_EPB;
		if (pcpu->epb_in_force != pcpu->epb)
			epb = earlier;
	}
	return epb;
}

/* Call this under the lock, after anything that may have changed a pCPU. */
void msrshim_update_stubs(void)
{
	static int epb = MSRSHIM_NO_EPB;

	epb = epb_for_stub(epb);
	if (!READ_ONCE(suspending))
		msrshim_rules_follow_host(all_are_clear(), epb);
}

/* Firmware has had a pCPU. Nothing is known until the next sweep. */
void msrshim_reset_stubs(void)
{
	msrshim_rules_follow_host(false, MSRSHIM_NO_EPB);
}

/* Tasks run for a moment before the sweep that follows a resume, so forget in advance. */
void msrshim_suspend_stubs(bool suspend)
{
	WRITE_ONCE(suspending, suspend);
	msrshim_reset_stubs();
}
