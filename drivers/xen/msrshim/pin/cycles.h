/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Find clock modulation in the times of short, equal pieces of work. Times are in
 * nanoseconds. xen-msrshim-check compiles this too, for use in user space.
 */
#ifndef MSRSHIM_CYCLES_H
#define MSRSHIM_CYCLES_H

#include <linux/kernel.h>

#include "speedup.h"

#define MSRSHIM_MAX_CYCLES	9
#define MSRSHIM_LAG_NS		100000	/* how long modulation may outlast the write that ends it */

/* What a short timing shows of a CPU. All zero is nothing. */
struct msrshim_sample {
	unsigned int gaps;	/* the speedup that an end of its regular gaps would bring */
	u32 fastest, slowest;	/* the time of a piece while it ran, at the best and at the worst */
};

/* A stretch in which the CPU ran, and the gap that ended it. */
struct msrshim_cycle {
	u32 run, gap;
};

/* A sample in the making. Starts as all zero. */
struct msrshim_cycles {
	u64 elapsed;
	u32 run;		/* since the last gap */
	u32 pieces[2];		/* the last two; the later one is not judged yet */
	bool seen_gap;
	unsigned int count;
	struct msrshim_cycle cycle[MSRSHIM_MAX_CYCLES];
	unsigned int in_block;
	u32 best_in_block;
	u32 fastest, slowest;
};

void msrshim_cycles_add(struct msrshim_cycles *cycles, u32 piece);
bool msrshim_cycles_enough(const struct msrshim_cycles *cycles);
struct msrshim_sample msrshim_cycles_judge(const struct msrshim_cycles *cycles);
unsigned int msrshim_speedup_between(const struct msrshim_sample *before,
				     const struct msrshim_sample *after);
bool msrshim_keeps_pace(const struct msrshim_sample *earlier, const struct msrshim_sample *later);

#endif
