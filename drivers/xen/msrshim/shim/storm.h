/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A storm is an access that Xen refuses again and again.
 *
 * All CPUs share the meters that find storms. They are kept without a lock, and
 * a race can only make one begin later or be told wrongly. What a caller gets
 * rests on its own CPU's memory alone, which has only refusals that Xen gave
 * there a moment ago, to the very op that the caller would use.
 */
#ifndef MSRSHIM_STORM_H
#define MSRSHIM_STORM_H

#include <linux/hash.h>
#include <linux/jiffies.h>

#include "work.h"

#define MSRSHIM_STORM_RATE	200	/* faults in one second */

/* An MSR has its meter in one of a few slots from its hash on, and its refusal in the same. */
#define MSRSHIM_STORM_BITS	6
#define MSRSHIM_STORM_PROBES	8
#define MSRSHIM_STORM_SLOTS	(BIT(MSRSHIM_STORM_BITS) + MSRSHIM_STORM_PROBES - 1)

enum msrshim_storm_state {
	MSRSHIM_CALM,
	MSRSHIM_STORM_BEGUN,
	MSRSHIM_STORM_ENDED,
	/* Why it goes on: */
	MSRSHIM_STORM_WRITE,
	MSRSHIM_STORM_FIXUP,
	MSRSHIM_STORM_PROTECTED,
	MSRSHIM_STORM_EXEMPT,
	MSRSHIM_STORM_DIRECT,
	MSRSHIM_STORM_SPREAD,
};

struct msrshim_meter {
	u32 msr;
	bool write;
	u8 state;
	u8 logged;		/* a bit for each state */
	atomic_t count;		/* faults since it was last judged, or seen to be ended */
	unsigned long since, total;
};

struct msrshim_refusal {
	u32 msr;
	int reads_left;		/* jiffies can stand still while interrupts are off */
	unsigned long until;
};

extern struct msrshim_meter msrshim_meters[MSRSHIM_STORM_SLOTS];
extern atomic_long_t msrshim_refused;
DECLARE_PER_CPU(struct msrshim_refusal, msrshim_refusals[MSRSHIM_STORM_SLOTS]);

/* Preemption must be off. If an interrupt takes the slot, this order of tests keeps it right. */
static __always_inline bool msrshim_is_remembered(u32 msr)
{
	struct msrshim_refusal *first = raw_cpu_ptr(&msrshim_refusals[0]), *refusal;

	first += hash_32(msr, MSRSHIM_STORM_BITS);
	for (refusal = first; refusal != first + MSRSHIM_STORM_PROBES; refusal++)
		if (likely((long)(jiffies - READ_ONCE(refusal->until)) < 0 &&
			   READ_ONCE(refusal->msr) == msr))
			return --refusal->reads_left >= 0;
	return false;
}

/* A fault can change the meter at any time, so the compiler must not go back to it. */
static inline struct msrshim_meter msrshim_copy_meter(unsigned int slot)
{
	struct msrshim_meter copy = msrshim_meters[slot];

	barrier();
	return copy;
}

/* These three work in any context. */
void msrshim_count_refusal(u32 msr, bool write);
struct msrshim_answer msrshim_ask_xen(u32 msr);
void msrshim_forget_refusals(void);

/* @log runs when a meter has a state that is not logged yet. */
void msrshim_storms_start(work_func_t log);
void msrshim_storms_stop(void);

#endif
