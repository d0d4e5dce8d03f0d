/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A storm is when Xen refuses reads or writes of one MSR over 200 times a second. The
 * driver finds storms, and ends those of reads. It uses two structures for that:
 *
 * - A meter counts the faults of one access, which is the read or the write of one MSR.
 *   All CPUs share the meters.
 * - A refusal records that Xen has just refused one CPU a read that storms. Until the
 *   refusal expires, the shim fails that CPU's reads of the MSR without entering Xen.
 *
 * Meters are updated from the fault handler, even in an NMI, and have no lock. Racing
 * updates can lose counts, or mix the fields of two accesses in one meter. A storm is then
 * found later, or is reported wrongly. A race cannot give a caller a wrong result, because
 * a meter only selects which refusal to look at. The answer rests on that refusal alone,
 * which has its own copy of the MSR's number and belongs to the CPU that the read is for.
 */
#ifndef MSRSHIM_STORM_H
#define MSRSHIM_STORM_H

#include <linux/hash.h>
#include <linux/jiffies.h>

#include "rule.h"
#include "work.h"

struct pt_regs;

#define MSRSHIM_STORM_RATE	200	/* more faults than this in one second are a storm */

/*
 * The meters form a hash table with linear probing. The meter of an MSR is in one of the
 * MSRSHIM_STORM_PROBES slots that start at its hash. The table has extra slots at the end, so
 * probing never wraps around. Each CPU's refusals are an array with the same indices.
 */
#define MSRSHIM_STORM_BITS	6
#define MSRSHIM_STORM_PROBES	8
#define MSRSHIM_STORM_SLOTS	(BIT(MSRSHIM_STORM_BITS) + MSRSHIM_STORM_PROBES - 1)

enum msrshim_storm_state {
	MSRSHIM_CALM,		 /* there is no storm */
	MSRSHIM_STORM_BEGUN,	 /* a storm was found, and its outcome is not known yet */

	/* All further states are outcomes. */
	MSRSHIM_STORM_ENDED,	 /* remembered refusals answer the reads */

	/* The storm goes on, because: */
	MSRSHIM_STORM_WRITE,	 /* it is of writes, which always go to Xen */
	MSRSHIM_STORM_FIXUP,	 /* the fixup hook sees the reads only after the fault */
	MSRSHIM_STORM_PROTECTED, /* Linux relies on the MSR, see msrshim_msr_protected() */
	MSRSHIM_STORM_EXEMPT,	 /* the MSR has a pass rule */
	MSRSHIM_STORM_DIRECT,	 /* the caller executes RDMSR itself, which bypasses the hooks */
	MSRSHIM_STORM_SPREAD,	 /* each CPU's refusal expires before that CPU reads again */
};

/**
 * struct msrshim_meter - counts the faults of one access
 * @msr: the register
 * @write: whether the access is a write
 * @hooked: set when a hook, on any CPU, sees a read that it cannot spare, and cleared by the
 *	next fault. It tells MSRSHIM_STORM_SPREAD from a storm that bypasses the hooks.
 * @state: an enum msrshim_storm_state
 * @logged: has BIT(state) set for each outcome that has been logged
 * @count: the number of faults since @since
 * @since: when @state was last set, in jiffies
 * @total: the number of faults since this access got the meter
 */
struct msrshim_meter {
	u32 msr;
	bool write;
	bool hooked;
	u8 state;
	u16 logged;
	atomic_t count;
	unsigned long since;
	unsigned long total;
};

/**
 * struct msrshim_refusal - one CPU's record of a read that Xen refused
 * @msr: the register
 * @reads_left: how many more reads the refusal may answer, or MSRSHIM_NOT_USED_YET. This
 *	limit ends a refusal even if jiffies stand still, as they can while interrupts are off.
 * @until: when the refusal expires, in jiffies, or 0 if it has been forgotten
 *
 * There is no lock. Only the CPU that owns a refusal stores one, possibly from an
 * interrupt. Any CPU may read it, count it down or forget it. What must hold is that a
 * read is failed only if Xen has recently refused that MSR to the owner.
 *
 * The writer stores @msr and then, with release semantics, @until. A reader loads @until
 * with acquire semantics, and then @msr. A reader that sees the new @until therefore sees
 * the new @msr. A reader that sees the old @until sees either the old @msr, to which that
 * time belongs, or the new @msr, which Xen has only just refused.
 *
 * An interrupt may store a refusal of another MSR in the middle of the writer's stores. If
 * it comes before the store of @msr, the writer then overwrites both fields. If it comes
 * after, the interrupt's @msr ends up with the writer's @until. That time is the earlier
 * of the two, so the refusal merely expires sooner.
 *
 * Readers count @reads_left down without atomic operations. A lost update changes only how
 * soon Xen is asked again, and @until still applies.
 */
struct msrshim_refusal {
	u32 msr;
	int reads_left;
	unsigned long until;
};

/*
 * The @reads_left of a new refusal. The fast path takes it for a refusal that is used up. The
 * first use thus goes to the slow path, which records in the meter that the storm has ended.
 */
#define MSRSHIM_NOT_USED_YET (-1)

extern struct msrshim_meter msrshim_meters[MSRSHIM_STORM_SLOTS];
extern atomic_long_t msrshim_refused;	/* all MSR accesses that have faulted */
DECLARE_PER_CPU(struct msrshim_refusal, msrshim_refusals[MSRSHIM_STORM_SLOTS]);

/* Whether @refusal is for @msr and has not expired. */
static __always_inline bool msrshim_refusal_is_for(const struct msrshim_refusal *refusal, u32 msr)
{
	/* Pairs with the release in remember_refusal(). See struct msrshim_refusal. */
	unsigned long until = smp_load_acquire(&refusal->until);

	/* time_before() would cost a stack frame here, for its type check of volatile jiffies. */
	return (long)(jiffies - until) < 0 && READ_ONCE(refusal->msr) == msr;
}

/* Take one read from @refusal. Returns false if it has none left. */
static __always_inline bool msrshim_count_down(struct msrshim_refusal *refusal)
{
	int left = READ_ONCE(refusal->reads_left) - 1;

	if (unlikely(left < 0))
		return false;
	WRITE_ONCE(refusal->reads_left, left);
	return true;
}

/*
 * Returns true if a refusal on @cpu answers this read of @msr. This fast path does not look at
 * the meters, and returns false for a refusal that has not been used yet. The read then takes
 * the slow path in storm.c. @cpu may be MSRSHIM_THIS_CPU. Preemption must be off.
 */
static __always_inline bool msrshim_use_refusal_quickly(int cpu, u32 msr)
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

/*
 * Take a copy of a meter, to report it. A fault can change the meter at any time. The copy
 * may mix old and new fields, but a state that was checked is still the same when it is used
 * as an index. The barrier keeps the compiler from reading the meter again instead of the copy.
 */
static inline struct msrshim_meter msrshim_copy_meter(unsigned int slot)
{
	struct msrshim_meter copy = msrshim_meters[slot];

	barrier();
	return copy;
}

/* These four work in any context. */
void msrshim_count_refusal(const struct pt_regs *regs, u32 msr, bool write);
bool msrshim_use_refusal(unsigned int cpu, u32 msr);
struct msrshim_answer msrshim_read_in_storm(u32 msr);
void msrshim_forget_refusals(void);

/* @log is queued as work whenever a meter has an outcome that has not been logged. */
void msrshim_storms_start(work_func_t log);
void msrshim_storms_stop(void);

#endif
