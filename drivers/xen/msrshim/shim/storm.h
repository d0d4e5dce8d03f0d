/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A storm is an MSR access that Xen refuses again and again.
 *
 * All CPUs share the meters that find storms. The meters have no lock, and a race
 * can only make a storm be found later or be described wrongly.
 *
 * While reads of an MSR storm, each CPU remembers for a moment that Xen refused
 * it that read. A caller's answer rests only on the memory of the CPU that the
 * read is for, and never on a meter.
 */
#ifndef MSRSHIM_STORM_H
#define MSRSHIM_STORM_H

#include <linux/hash.h>
#include <linux/jiffies.h>

#include "rule.h"
#include "work.h"

struct pt_regs;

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

/* Counts the faults of one access, which is the read or the write of one MSR. */
struct msrshim_meter {
	u32 msr;
	bool write;
	bool hooked;		/* a hook, on any CPU, saw the read that is about to fault */
	u8 state;		/* enum msrshim_storm_state */
	u8 logged;		/* a bit for each state that the log has told of */
	atomic_t count;		/* faults since @since */
	unsigned long since;	/* when @state was last set, in jiffies */
	unsigned long total;	/* faults since this access got the meter */
};

/**
 * struct msrshim_refusal - one CPU's memory of a read that Xen refused
 * @msr: the register
 * @reads_left: how many more reads this may answer, or MSRSHIM_UNUSED. It ends a
 *	refusal even if jiffies stand still, as they can while interrupts are off.
 * @until: when this expires, in jiffies
 *
 * Only the CPU itself stores a refusal, but it may do so from an interrupt, and any
 * CPU may look. The writer stores @msr and then @until, and a reader loads @until
 * and then @msr. So a reader that sees the new @until also sees the new @msr. A
 * reader that sees the old @until sees either the old @msr, to which that time
 * belongs, or the new one, which Xen has refused just now.
 *
 * Readers count @reads_left down without a lock. A lost update only changes how
 * soon Xen is asked again.
 */
struct msrshim_refusal {
	u32 msr;
	int reads_left;
	unsigned long until;
};

/* The first use of a refusal takes the slow path, which notes that the storm has ended. */
#define MSRSHIM_UNUSED (-1)

extern struct msrshim_meter msrshim_meters[MSRSHIM_STORM_SLOTS];
extern atomic_long_t msrshim_refused;
DECLARE_PER_CPU(struct msrshim_refusal, msrshim_refusals[MSRSHIM_STORM_SLOTS]);

static __always_inline bool msrshim_refusal_is_for(const struct msrshim_refusal *refusal, u32 msr)
{
	/* Pairs with remember() in storm.c. */
	unsigned long until = smp_load_acquire(&refusal->until);

	return (long)(jiffies - until) < 0 && READ_ONCE(refusal->msr) == msr;
}

static __always_inline bool msrshim_count_down(struct msrshim_refusal *refusal)
{
	int left = READ_ONCE(refusal->reads_left) - 1;

	if (unlikely(left < 0))
		return false;
	WRITE_ONCE(refusal->reads_left, left);
	return true;
}

/* Use @cpu's refusal of @msr, if it has been used before. Preemption must be off. */
static __always_inline bool msrshim_is_remembered(int cpu, u32 msr)
{
	struct msrshim_refusal *first, *refusal;

	if (cpu == MSRSHIM_THIS_CPU)
		first = raw_cpu_ptr(&msrshim_refusals[0]);
	else
		first = per_cpu_ptr(&msrshim_refusals[0], cpu);
	first += hash_32(msr, MSRSHIM_STORM_BITS);

	for (refusal = first; refusal != first + MSRSHIM_STORM_PROBES; refusal++)
		if (likely(msrshim_refusal_is_for(refusal, msr)))
			return msrshim_count_down(refusal);
	return false;
}

/* Whether @state says how a storm turned out. Only such states are reported. */
static inline bool msrshim_is_outcome(enum msrshim_storm_state state)
{
	return state >= MSRSHIM_STORM_ENDED;
}

static inline bool msrshim_outcome_needs_logging(const struct msrshim_meter *meter,
						 enum msrshim_storm_state state)
{
	return msrshim_is_outcome(state) && !(meter->logged & BIT(state));
}

/* A storm sets the state of its meter at least once a second, so an older state is out of date. */
static __always_inline bool msrshim_meter_expired(const struct msrshim_meter *meter)
{
	return jiffies - meter->since > HZ;
}

/* A fault can change the meter at any time, so the compiler must not go back to it. */
static inline struct msrshim_meter msrshim_copy_meter(unsigned int slot)
{
	struct msrshim_meter copy = msrshim_meters[slot];

	barrier();
	return copy;
}

/* These four work in any context. */
void msrshim_count_refusal(const struct pt_regs *regs, u32 msr, bool write);
bool msrshim_recall_refusal(unsigned int cpu, u32 msr);
struct msrshim_answer msrshim_ask_xen(u32 msr);
void msrshim_forget_refusals(void);

/* @log runs when a meter has a state that is not logged yet. */
void msrshim_storms_start(work_func_t log);
void msrshim_storms_stop(void);

#endif
