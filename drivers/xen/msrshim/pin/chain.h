/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Run and time a chain of additions, which takes a known number of clock cycles.
 * xen-msrshim-check compiles this file too, in user space.
 */
#ifndef MSRSHIM_CHAIN_H
#define MSRSHIM_CHAIN_H

#include <linux/time64.h>
#include <asm/tsc.h>

#include "cycles.h"

#define CHAIN_ADDITIONS		128	/* additions in one round */
#define CHAIN_SCALE_SHIFT	20	/* fraction bits of the factor from TSC ticks to ns */
/* Cap one round's time, so that a long interruption cannot overflow the arithmetic. */
#define CHAIN_MAX_TICKS		(S32_MAX / 8)
/* Far more rounds than a sample needs. This ends the sample if the TSC stands still. */
#define CHAIN_MAX_PIECES	50000

/* Each addition needs the result of the previous addition, so each takes one clock cycle. */
static __always_inline void run_chain(unsigned long rounds)
{
	unsigned long sum = 1;

	/* Add a register, because some CPUs merge additions of a constant into one. */
	asm volatile("1: .rept %c[count]\n"
		     "add %[sum], %[sum]\n"
		     ".endr\n"
		     "dec %[rounds]\n"
		     "jnz 1b"
		     : [sum] "+r" (sum), [rounds] "+r" (rounds)
		     : [count] "i" (CHAIN_ADDITIONS) : "cc");
}

/* Return the time that @rounds rounds take, in TSC ticks. */
static inline u64 time_chain(unsigned long rounds)
{
	u64 start = rdtsc_ordered();

	run_chain(rounds);
	return rdtsc_ordered() - start;
}

/*
 * Time one round after another on this CPU, until @enough returns true, and return what
 * the times show. Each round is one "piece" for cycles.c. @khz is the rate of the TSC.
 */
static inline struct msrshim_sample sample_chain(unsigned int khz,
						 bool (*enough)(const struct msrshim_cycles *))
{
	u64 scaled_ns_per_tick = khz ? ((u64)NSEC_PER_MSEC << CHAIN_SCALE_SHIFT) / khz : 0;
	struct msrshim_cycles cycles = {};
	u64 last = rdtsc_ordered();
	unsigned int i;

	for (i = 0; i < CHAIN_MAX_PIECES && !enough(&cycles); i++) {
		u64 now, ticks;

		run_chain(1);
		now = rdtsc_ordered();
		ticks = min_t(u64, now - last, CHAIN_MAX_TICKS);
		last = now;
		msrshim_cycles_add(&cycles, ticks * scaled_ns_per_tick >> CHAIN_SCALE_SHIFT);
	}
	return msrshim_cycles_judge(&cycles);
}

#endif
