// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tell shim/ what the sweeps know about the host. A stub is a fixed value that shim/
 * returns for a read that Xen would refuse. dom0's default stubs for 0x19a and for the
 * energy bias must not claim more about the pCPUs than the driver knows.
 */
#include "internal.h"
#include "shim/shim.h"

/*
 * True from the start of a suspend until the resume is over. The PM notifier writes this
 * without the sweep lock, and resets the stubs again when it clears the flag.
 */
static bool suspending;

/* Whether firmware may have changed @pcpu's registers since its last sweep. */
static bool has_just_arrived(const struct msrshim_pcpu *pcpu)
{
	int pending = atomic_read(&pcpu->pending) | atomic_read(&msrshim_pending_for_all);

	return pending & PENDING_RESET;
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
 * The energy bias that the stub should show. That is root's choice for all pCPUs, once
 * every online pCPU has the bias last asked for it. While a pCPU still has an older bias,
 * the stub keeps its @earlier value. While a pCPU's bias is unknown, it is MSRSHIM_NO_EPB.
 */
static int epb_for_stub(int earlier)
{
	const struct msrshim_pcpu *pcpu;
	int epb = msrshim_epb_for_all;

	for_each_pcpu(pcpu) {
		if (!pcpu->id.online)
			continue;
		if (pcpu->epb_applied == MSRSHIM_NO_EPB || has_just_arrived(pcpu))
			return MSRSHIM_NO_EPB;
		if (pcpu->epb_applied != pcpu->epb)
			epb = earlier;
	}
	return epb;
}

/* Call this under the sweep lock, after anything that may have changed a pCPU. */
void msrshim_update_stubs(void)
{
	static int epb = MSRSHIM_NO_EPB;

	epb = epb_for_stub(epb);
	if (!READ_ONCE(suspending))
		msrshim_rules_follow_host(all_are_clear(), epb);
}

/* Make the stubs claim nothing until the next sweep. This needs no sweep lock. */
void msrshim_reset_stubs(void)
{
	msrshim_rules_follow_host(false, MSRSHIM_NO_EPB);
}

/* After a resume, tasks run for a moment before the sweep does, so reset the stubs now. */
void msrshim_suspend_stubs(void)
{
	WRITE_ONCE(suspending, true);
	msrshim_reset_stubs();
}

void msrshim_resume_stubs(void)
{
	WRITE_ONCE(suspending, false);
	msrshim_reset_stubs();
}
