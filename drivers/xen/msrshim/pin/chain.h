/* SPDX-License-Identifier: GPL-2.0-only */
/* Work of a known length, and its timing. xen-msrshim-check compiles this too. */
#ifndef MSRSHIM_CHAIN_H
#define MSRSHIM_CHAIN_H

#include <linux/time64.h>
#include <asm/tsc.h>

#include "cycles.h"

#define CHAIN_ADDITIONS		128	/* in a round */
#define CHAIN_SCALE_SHIFT	20
/* Far more than a sample takes, unless the TSC stands still. */
#define CHAIN_MAX_PIECES	50000

/* Additions that each wait for the last take one clock cycle apiece. */
static __always_inline void run_chain(unsigned long rounds)
{
	unsigned long sum = 1;

	/* Register to register: some CPUs fold additions of a constant. */
	asm volatile("1: .rept %c[count]\n"
		     "add %[sum], %[sum]\n"
		     ".endr\n"
		     "dec %[rounds]\n"
		     "jnz 1b"
		     : [sum] "+r" (sum), [rounds] "+r" (rounds)
		     : [count] "i" (CHAIN_ADDITIONS) : "cc");
}

/* In ticks of the TSC. */
static inline u64 time_chain(unsigned long rounds)
{
	u64 start = rdtsc_ordered();

	run_chain(rounds);
	return rdtsc_ordered() - start;
}

/* Time one round after another on this CPU, whose TSC runs at @khz, until that is @enough. */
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
		ticks = min_t(u64, now - last, S32_MAX / 8);
		last = now;
		msrshim_cycles_add(&cycles, ticks * scaled_ns_per_tick >> CHAIN_SCALE_SHIFT);
	}
	return msrshim_cycles_judge(&cycles);
}

#endif
