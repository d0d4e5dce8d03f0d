// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the timed writes of a pass gained. That is settled only after the last of
 * them, because a core runs at the lower duty cycle of its threads: the first
 * thread to be written gains nothing until the second has been written too.
 */
#include <linux/delay.h>

#include "internal.h"

/* Together these outlast two periods of Xen's governor. */
#define LATER_SAMPLES	8
#define REST_US		8000

static unsigned int own_speedup(const struct msrshim_timing *timing)
{
	return msrshim_speedup_between(&timing->before, &timing->after);
}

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
	return own_speedup(timing) > SPEEDUP_NONE;
}

static void take_later_sample(struct msrshim_pcpu *pcpu)
{
	struct msrshim_timing *timing = &pcpu->timing;
	struct msrshim_sample later;

	if (msrshim_take_sample(pcpu->nr, timing->optional, &later))
		timing->before = (struct msrshim_sample){};
	else if (had_gaps(timing))
		timing->after = later;
	else if (later.slowest && !msrshim_keeps_pace(&timing->after, &later))
		timing->after = (struct msrshim_sample){};
	else
		timing->confirmations += later.slowest > 0;
}

void msrshim_take_later_samples(void)
{
	struct msrshim_pcpu *pcpu;
	unsigned int round;

	for (round = 0; round < LATER_SAMPLES; round++) {
		bool rested = false;

		for_each_pcpu(pcpu) {
			if (!needs_later_sample(&pcpu->timing))
				continue;
			if (!rested)
				usleep_range(REST_US, REST_US + REST_US / 8);
			rested = true;
			take_later_sample(pcpu);
		}
	}
}

static unsigned int confirmed_speedup(const struct msrshim_timing *timing)
{
	if (needs_later_sample(timing) && timing->confirmations < LATER_SAMPLES / 2)
		return SPEEDUP_UNKNOWN;
	return own_speedup(timing);
}

/* A pCPU shares a sibling's gain only if it had shown the same symptom. */
static unsigned int shared_speedup(const struct msrshim_timing *own,
				   const struct msrshim_timing *sibling)
{
	if (confirmed_speedup(sibling) <= SPEEDUP_NONE || had_gaps(own) != had_gaps(sibling))
		return SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&own->before, &sibling->after);
}

/* What @pcpu gained in this pass, by its own write or a sibling's. */
unsigned int msrshim_timed_speedup(const struct msrshim_pcpu *pcpu)
{
	unsigned int speedup = confirmed_speedup(&pcpu->timing);
	const struct msrshim_pcpu *other;

	for_each_pcpu(other) {
		unsigned int shared;

		if (speedup > SPEEDUP_NONE)
			break;
		if (!msrshim_are_siblings(pcpu, &other->id))
			continue;
		shared = shared_speedup(&pcpu->timing, &other->timing);
		if (shared > SPEEDUP_NONE)
			speedup = shared;
	}
	return speedup;
}

/* Whether @pcpu had regular gaps both before and after its write. */
bool msrshim_gaps_went_on(const struct msrshim_pcpu *pcpu)
{
	return had_gaps(&pcpu->timing) && pcpu->timing.after.gaps > SPEEDUP_NONE;
}
