// SPDX-License-Identifier: GPL-2.0-only
/* What a timed write gained. */
#include <linux/delay.h>

#include "cycles.h"
#include "internal.h"

#define REST_US 8000

static bool had_gaps(const struct msrshim_timing *timing)
{
	return timing->before.gaps > SPEEDUP_NONE;
}

/*
 * A disturbance may have hidden whether the gaps have ended. And a gain without gaps
 * may have been a governor's, unless it lasts while we leave the pCPU to idle.
 */
static bool needs_later_sample(const struct msrshim_timing *timing)
{
	if (had_gaps(timing))
		return timing->after.gaps == SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&timing->before, &timing->after) > SPEEDUP_NONE;
}

bool msrshim_resample(unsigned int pcpu, struct msrshim_timing *timing, bool rest)
{
	struct msrshim_sample later;

	if (!needs_later_sample(timing))
		return false;
	if (rest)
		usleep_range(REST_US, REST_US + REST_US / 8);

	if (msrshim_take_sample(pcpu, timing->optional, &later))
		timing->before = (struct msrshim_sample){};
	else if (had_gaps(timing))
		timing->after = later;
	else if (later.slowest && !msrshim_keeps_pace(&timing->after, &later))
		timing->after = (struct msrshim_sample){};
	else
		timing->confirmations += later.slowest > 0;
	return true;
}

unsigned int msrshim_timed_speedup(const struct msrshim_timing *own,
				   const struct msrshim_timing *written)
{
	if (needs_later_sample(written) && written->confirmations < MSRSHIM_LATER_SAMPLES / 2)
		return SPEEDUP_UNKNOWN;
	/* A pCPU shares only a real gain of its sibling's, and only with the same symptom. */
	if (own != written && (had_gaps(own) != had_gaps(written) ||
			       msrshim_timed_speedup(written, written) <= SPEEDUP_NONE))
		return SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&own->before, &written->after);
}
