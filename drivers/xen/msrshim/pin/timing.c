// SPDX-License-Identifier: GPL-2.0-only
/*
 * Work out what each of a sweep's writes to 0x19a gained.
 *
 * The samples from before and after each write are collected during the sweep. They are
 * judged together at its end, because a pCPU may speed up only when its sibling thread
 * is written, and because some results must be confirmed by later samples.
 *
 * Throttling has one of two symptoms. Either the clock stops at regular intervals, which
 * leaves gaps in a sample, or the pCPU just runs more slowly. A sample's @gaps is not a count:
 * it is the speedup that ending the gaps would give. See struct msrshim_sample.
 */
#include <linux/delay.h>
#include <linux/slab.h>

#include "internal.h"

/*
 * Together, the sleeps before the later samples last longer than two periods of Xen's cpufreq
 * governor. The governor thus has time to lower a clock rate that it had raised.
 */
#define LATER_SAMPLES	8
#define REST_US		8000

/* The samples around one write. */
struct timing {
	struct list_head node;
	struct msrshim_pcpu *pcpu;
	struct msrshim_sample before;
	struct msrshim_sample after;
	enum pause_need need;		/* for later samples; optional if the write needed no pin */
	unsigned int confirmations;	/* later samples that were as fast as @after */
};

/* The sweep lock covers these three. */
static LIST_HEAD(timings);

/* The sample that msrshim_before_write() passes on to msrshim_after_write(). */
static struct msrshim_sample last_before;

/*
 * A pause has failed, so take no more samples in this sweep. This is separate from
 * msrshim_pause_failed, because the failure of a brief, optional pause must not stop writes.
 */
static bool dom0_is_busy;

/* If there is no memory, the write's gain remains unknown. */
void msrshim_record_timing(struct msrshim_pcpu *pcpu, struct msrshim_sample before,
			   struct msrshim_sample after, enum pause_need need)
{
	struct timing *timing;

	timing = kzalloc(sizeof(*timing), GFP_KERNEL);
	if (!timing)
		return;
	timing->pcpu = pcpu;
	timing->before = before;
	timing->after = after;
	timing->need = need;
	list_add_tail(&timing->node, &timings);
}

/* A pause that fails takes its whole timeout, so try no more after the first failure. */
static int sample_unless_busy(unsigned int pcpu, enum pause_need need,
			      struct msrshim_sample *sample)
{
	int err;

	if (dom0_is_busy)
		return -EBUSY;
	err = msrshim_take_sample(pcpu, need, sample);
	if (err == -EBUSY)
		dom0_is_busy = true;
	return err;
}

/* This and msrshim_after_write() time a write that goes through XENPF_msr_op. */
void msrshim_before_write(struct msrshim_pcpu *pcpu)
{
	unsigned int tries;
	int err;

	last_before = (struct msrshim_sample){};
	for (tries = 0; tries < TIMING_TRIES; tries++) {
		err = sample_unless_busy(pcpu->nr, PAUSE_OPTIONAL, &last_before);
		if (err || last_before.gaps != SPEEDUP_UNKNOWN)
			break;
	}
}

void msrshim_after_write(struct msrshim_pcpu *pcpu)
{
	struct msrshim_sample after;
	int err;

	if (last_before.gaps == SPEEDUP_UNKNOWN)
		return;
	msrshim_wait_for_lag();
	err = sample_unless_busy(pcpu->nr, PAUSE_OPTIONAL, &after);
	if (!err)
		msrshim_record_timing(pcpu, last_before, after, PAUSE_OPTIONAL);
}

static bool had_gaps(const struct timing *timing)
{
	return timing->before.gaps > SPEEDUP_NONE;
}

/*
 * There are two reasons for another sample. If the pCPU had gaps, a disturbance may have
 * hidden whether they ended. If it had none and still got faster, Xen's governor may have
 * raised the clock rate; the gain is the write's only if it lasts while the pCPU idles.
 */
static bool needs_later_sample(const struct timing *timing)
{
	if (had_gaps(timing))
		return timing->after.gaps == SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&timing->before, &timing->after) > SPEEDUP_NONE;
}

/* Zeroing either of a timing's samples makes its gain unknown. */
static void take_later_sample(struct timing *timing)
{
	struct msrshim_sample later;
	int err;

	err = sample_unless_busy(timing->pcpu->nr, timing->need, &later);
	if (err) {
		timing->before = (struct msrshim_sample){};
		return;
	}
	if (had_gaps(timing)) {
		timing->after = later;
		return;
	}

	/* A disturbed sample neither confirms nor refutes the gain. */
	if (!later.slowest)
		return;
	if (msrshim_keeps_pace(&timing->after, &later))
		timing->confirmations++;
	else
		timing->after = (struct msrshim_sample){};
}

/* Sleep once, and then sample every pCPU that needs it, so that they share the sleep. */
static void take_round_of_samples(void)
{
	struct timing *timing;
	bool slept = false;

	list_for_each_entry(timing, &timings, node) {
		if (!needs_later_sample(timing))
			continue;
		if (!slept)
			usleep_range(REST_US, REST_US + REST_US / 8);
		slept = true;
		take_later_sample(timing);
	}
}

/*
 * The speedup from before the write of @own to after the write of @written. The two are the
 * same timing, or those of sibling threads.
 *
 * The speedup is unknown if @written is still in doubt after all later samples. With gaps,
 * that means that every sample after the write was disturbed. Without gaps, it means that
 * fewer than half of the later samples confirmed the gain.
 */
static unsigned int gain(const struct timing *own, const struct timing *written)
{
	if (needs_later_sample(written) && written->confirmations < LATER_SAMPLES / 2)
		return SPEEDUP_UNKNOWN;
	return msrshim_speedup_between(&own->before, &written->after);
}

/*
 * A core runs at the lower duty cycle of its threads, so the thread that is written first
 * speeds up only when its sibling is written too. Credit a thread with that later gain if
 * the sibling really gained, and if both had the same symptom: gaps, or no gaps.
 */
static unsigned int speedup_of(const struct timing *own)
{
	unsigned int own_gain = gain(own, own);
	const struct timing *other;

	if (own_gain > SPEEDUP_NONE)
		return own_gain;

	list_for_each_entry(other, &timings, node) {
		if (!msrshim_are_siblings(own->pcpu, &other->pcpu->id))
			continue;
		if (had_gaps(own) != had_gaps(other) || gain(other, other) <= SPEEDUP_NONE)
			continue;
		if (gain(own, other) > SPEEDUP_NONE)
			return gain(own, other);
	}
	return own_gain;
}

static void fill_outcome(const struct timing *timing)
{
	struct msrshim_outcome *outcome = &timing->pcpu->outcome;
	bool gaps_remain = had_gaps(timing) && timing->after.gaps > SPEEDUP_NONE;

	outcome->speedup = speedup_of(timing);
	/*
	 * Gaps after this write do not count if the speedup is known, because a sibling's
	 * later write has then ended them.
	 */
	outcome->still_slowed = outcome->written && outcome->speedup == SPEEDUP_UNKNOWN &&
				gaps_remain;
}

/* Called at the end of every sweep. */
void msrshim_conclude_timings(bool may_pause)
{
	struct timing *timing, *next;
	unsigned int round;

	if (!may_pause)
		dom0_is_busy = true;

	for (round = 0; round < LATER_SAMPLES; round++)
		take_round_of_samples();
	list_for_each_entry(timing, &timings, node)
		fill_outcome(timing);

	list_for_each_entry_safe(timing, next, &timings, node) {
		list_del(&timing->node);
		kfree(timing);
	}
	dom0_is_busy = false;
}
