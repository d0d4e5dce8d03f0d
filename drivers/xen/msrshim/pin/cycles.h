/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detect clock modulation from the times that short, equal pieces of work take.
 * cycles.c explains the method. All times are in nanoseconds. xen-msrshim-check
 * compiles this code too, in user space.
 */
#ifndef MSRSHIM_CYCLES_H
#define MSRSHIM_CYCLES_H

#include <linux/kernel.h>

#include "speedup.h"

#define MSRSHIM_MAX_CYCLES	9	/* a sample ends after this many gaps have been measured */
#define MSRSHIM_LAG_NS		100000	/* how long modulation may outlast the write that ends it */

/* What a short timing shows about a CPU. All zero means that it showed nothing. */
struct msrshim_sample {
	/*
	 * The speedup from ending the CPU's regular gaps. SPEEDUP_NONE if it has no
	 * such gaps, or SPEEDUP_UNKNOWN if the timing was disturbed.
	 */
	unsigned int gaps;
	u32 fastest;	/* the time of a piece without a gap, at the highest clock rate seen */
	u32 slowest;	/* the same, at the lowest clock rate seen */
};

/* One period of modulation: the time for which the CPU ran, and the gap that followed. */
struct msrshim_cycle {
	u32 run;
	u32 gap;
};

/* The state of a sample that is being taken. Initialise it to all zero. */
struct msrshim_cycles {
	u64 elapsed;		/* the sum of all pieces */
	u32 run;		/* the time since the last gap */
	u32 pieces[2];		/* the last two pieces; pieces[1] has yet to be classified */
	bool seen_gap;
	unsigned int count;	/* how many elements of @cycle are filled */
	struct msrshim_cycle cycle[MSRSHIM_MAX_CYCLES];

	/* Pieces are also grouped into blocks, to follow the clock rate. */
	unsigned int in_block;	/* how many pieces the current block has */
	u32 best_in_block;	/* the shortest of those pieces */
	u32 fastest;		/* the least best_in_block of the finished blocks */
	u32 slowest;		/* the greatest, or 0 until a block has finished */
};

/* To take a sample, add the time of each piece until there are enough, and then judge. */
void msrshim_cycles_add(struct msrshim_cycles *cycles, u32 piece);
bool msrshim_cycles_enough(const struct msrshim_cycles *cycles);
struct msrshim_sample msrshim_cycles_judge(const struct msrshim_cycles *cycles);

/* Compare two samples of the same CPU. */
unsigned int msrshim_speedup_between(const struct msrshim_sample *before,
				     const struct msrshim_sample *after);
bool msrshim_keeps_pace(const struct msrshim_sample *earlier, const struct msrshim_sample *later);

#endif
