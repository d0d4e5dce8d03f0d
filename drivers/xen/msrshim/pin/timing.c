// SPDX-License-Identifier: GPL-2.0-only
/* Collect the samples around one sweep's writes of 0x19a, and say what each write gained. */
#include <linux/delay.h>
#include <linux/slab.h>

#include "internal.h"

/* So many later samples, each after a rest, outlast two periods of Xen's governor. */
#define LATER_SAMPLES	8
#define REST_US		8000

struct timing {
	struct list_head node;
	struct msrshim_pcpu *pcpu;
	struct msrshim_sample before, after;
	bool optional;			/* the write needed no pin */
	unsigned int confirmations;	/* later samples that were as fast as @after */
};

/* The sweep's lock covers these. */
static LIST_HEAD(timings);
static struct msrshim_sample last_before;

/* No more samples in this sweep. Even a short, optional pause sets this, so it stops no write. */
static bool dom0_is_busy;

/* Without memory, the gain stays unknown. */
void msrshim_note_timing(struct msrshim_pcpu *pcpu, struct msrshim_sample before,
			 struct msrshim_sample after, bool optional)
{
	struct timing *timing;

	timing = kzalloc(sizeof(*timing), GFP_KERNEL);
	if (!timing)
		return;
	*timing = (struct timing){ {}, pcpu, before, after, optional };
	list_add_tail(&timing->node, &timings);
}

/* Each pause that fails takes its whole time limit, so only the first in a sweep is tried. */
static int sample_unless_busy(unsigned int pcpu, bool optional, struct msrshim_sample *sample)
{
	int err;

	if (dom0_is_busy)
		return -EBUSY;
	err = msrshim_take_sample(pcpu, optional, sample);
	dom0_is_busy = err == -EBUSY;
	return err;
}

void msrshim_before_write(struct msrshim_pcpu *pcpu)
{
	int tries = 0, err = 0;

	last_before = (struct msrshim_sample){};
	while (!err && last_before.gaps == SPEEDUP_UNKNOWN && tries++ < TIMING_TRIES)
		err = sample_unless_busy(pcpu->nr, true, &last_before);
}

void msrshim_after_write(struct msrshim_pcpu *pcpu)
{
	struct msrshim_sample after;

	if (last_before.gaps == SPEEDUP_UNKNOWN)
		return;
	usleep_range(MSRSHIM_LAG_NS / 1000, 2 * MSRSHIM_LAG_NS / 1000);
	if (!sample_unless_busy(pcpu->nr, true, &after))
		msrshim_note_timing(pcpu, last_before, after, true);
}

static bool had_gaps(const struct timing *timing)
{
	return timing->before.gaps > SPEEDUP_NONE;
}

/*
 * A disturbance may have hidden whether the gaps have ended. And a gain without gaps
 * may have been a governor's, unless it lasts while we leave the pCPU to idle.
 */
static bool needs_later_sample(const struct timing *timing)
{
	if (had_gaps(timing))
		return timing->after.gaps == SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&timing->before, &timing->after) > SPEEDUP_NONE;
}

static void take_later_sample(struct timing *timing)
{
	struct msrshim_sample later;

	if (sample_unless_busy(timing->pcpu->nr, timing->optional, &later))
		timing->before = (struct msrshim_sample){};
	else if (had_gaps(timing))
		timing->after = later;
	else if (later.slowest && !msrshim_keeps_pace(&timing->after, &later))
		timing->after = (struct msrshim_sample){};
	else
		timing->confirmations += later.slowest > 0;
}

/* What the pCPU of @own gained by the write of @written. */
static unsigned int gain(const struct timing *own, const struct timing *written)
{
	if (needs_later_sample(written) && written->confirmations < LATER_SAMPLES / 2)
		return SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&own->before, &written->after);
}

/*
 * A core runs at the lower duty cycle of its threads, so the first gains only with the
 * second's write. It shares only a real gain, and only if it had the same symptom.
 */
static unsigned int speedup_of(const struct timing *own)
{
	const struct timing *other;

	if (gain(own, own) <= SPEEDUP_NONE)
		list_for_each_entry(other, &timings, node)
			if (msrshim_are_siblings(own->pcpu, &other->pcpu->id) &&
			    had_gaps(own) == had_gaps(other) && gain(other, other) > SPEEDUP_NONE &&
			    gain(own, other) > SPEEDUP_NONE)
				return gain(own, other);
	return gain(own, own);
}

void msrshim_conclude_timings(bool may_pause)
{
	struct timing *timing, *next;
	unsigned int round;

	if (!may_pause)
		dom0_is_busy = true;

	/* In rounds, so that all pCPUs share the rests. */
	for (round = 0; round < LATER_SAMPLES; round++) {
		bool rested = false;

		list_for_each_entry(timing, &timings, node) {
			if (!needs_later_sample(timing))
				continue;
			if (!rested)
				usleep_range(REST_US, REST_US + REST_US / 8);
			rested = true;
			take_later_sample(timing);
		}
	}

	list_for_each_entry(timing, &timings, node) {
		struct msrshim_outcome *outcome = &timing->pcpu->outcome;

		outcome->speedup = speedup_of(timing);
		outcome->still_slowed = outcome->written && outcome->speedup == SPEEDUP_UNKNOWN &&
					min(timing->before.gaps, timing->after.gaps) > SPEEDUP_NONE;
	}
	list_for_each_entry_safe(timing, next, &timings, node)
		kfree(timing);
	INIT_LIST_HEAD(&timings);
	dom0_is_busy = false;
}
