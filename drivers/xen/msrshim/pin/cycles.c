// SPDX-License-Identifier: GPL-2.0-only
/*
 * Most modulated CPUs run at full speed for part of each period, and stand still
 * for the rest. That shows as gaps of one length at one interval, which a write
 * of 0 ends. A change of the clock rate makes no gap, and interrupts make gaps
 * that are uneven or that go on after the write. A CPU that lowers its clock rate
 * instead shows only as a step in its speed. These functions are pure.
 */
#include "cycles.h"

/* These suit a period of up to 100 us. */
#define HEALTHY_RUN_NS	150000
#define SAMPLE_NS	520000

#define GAP_FACTOR	3	/* a piece with a gap is this much longer than its neighbours */
#define MIN_GAP_NS	400	/* more than a cache miss */
#define MIN_AGREEING	3
#define MIN_SPEEDUP	104	/* the mildest level gives 107 */
#define MIN_STEP	150	/* a smaller step could be turbo's */
#define BLOCK_PIECES	32

/* The best piece of a block has no gap or cache miss in it, and so shows the clock rate. */
static void add_to_block(struct msrshim_cycles *cycles, u32 piece)
{
	if (!cycles->in_block++ || piece < cycles->best_in_block)
		cycles->best_in_block = piece;
	if (cycles->in_block < BLOCK_PIECES)
		return;

	cycles->in_block = 0;
	if (!cycles->slowest || cycles->best_in_block < cycles->fastest)
		cycles->fastest = cycles->best_in_block;
	cycles->slowest = max(cycles->slowest, cycles->best_in_block);
}

void msrshim_cycles_add(struct msrshim_cycles *cycles, u32 piece)
{
	u32 previous = cycles->pieces[0], middle = cycles->pieces[1];
	u32 usual = max(previous, piece);

	/* The first piece is short, since no bookkeeping came before it. */
	add_to_block(cycles, cycles->elapsed ? piece : U32_MAX);
	cycles->elapsed += piece;
	cycles->pieces[0] = middle;
	cycles->pieces[1] = piece;

	if (middle / GAP_FACTOR <= usual || middle - usual < MIN_GAP_NS) {
		/* Two gaps in a row hide each other, and must not pass for a long run. */
		cycles->run += min(middle, GAP_FACTOR * min(previous, piece));
		return;
	}

	/* What came before the first gap was only the end of a run. */
	if (cycles->seen_gap && cycles->count < MSRSHIM_MAX_CYCLES)
		cycles->cycle[cycles->count++] = (struct msrshim_cycle){
			.run = cycles->run + usual,
			.gap = middle - usual,
		};
	cycles->seen_gap = true;
	cycles->run = 0;
}

bool msrshim_cycles_enough(const struct msrshim_cycles *cycles)
{
	return cycles->run >= HEALTHY_RUN_NS || cycles->count == MSRSHIM_MAX_CYCLES ||
	       cycles->elapsed >= SAMPLE_NS;
}

/* Within a sixteenth, and the length of a piece. */
static bool is_near(u32 a, u32 b)
{
	return max(a, b) - min(a, b) <= min(a, b) / 16 + MIN_GAP_NS / 2;
}

/* Add up the cycles that are like @model. Returns how many there are. */
static unsigned int sum_alike(const struct msrshim_cycles *cycles,
			      const struct msrshim_cycle *model, u64 *run, u64 *gap)
{
	unsigned int i, count = 0;

	*run = 0;
	*gap = 0;
	for (i = 0; i < cycles->count; i++) {
		const struct msrshim_cycle *cycle = &cycles->cycle[i];

		if (is_near(cycle->run, model->run) && is_near(cycle->gap, model->gap)) {
			*run += cycle->run;
			*gap += cycle->gap;
			count++;
		}
	}
	return count;
}

static unsigned int judge_gaps(const struct msrshim_cycles *cycles)
{
	unsigned int i;

	if (cycles->run >= HEALTHY_RUN_NS)
		return SPEEDUP_NONE;

	for (i = 0; i < cycles->count; i++) {
		unsigned int count, speedup;
		u64 run, gap;

		count = sum_alike(cycles, &cycles->cycle[i], &run, &gap);
		if (count < MIN_AGREEING || 2 * count <= cycles->count || !run)
			continue;
		speedup = (100 * (run + gap) + run / 2) / run;
		return speedup >= MIN_SPEEDUP ? speedup : SPEEDUP_UNKNOWN;
	}
	return SPEEDUP_UNKNOWN;
}

struct msrshim_sample msrshim_cycles_judge(const struct msrshim_cycles *cycles)
{
	return (struct msrshim_sample){ judge_gaps(cycles), cycles->fastest, cycles->slowest };
}

/* By a sixteenth, and the rounding to nanoseconds. */
static bool is_longer(u32 piece, u32 other)
{
	return piece > other + other / 16 + 1;
}

static bool is_steady(const struct msrshim_sample *sample)
{
	return sample->fastest && !is_longer(sample->slowest, sample->fastest);
}

/* Whether the clock rate was at no time in @later below that of @earlier. */
bool msrshim_keeps_pace(const struct msrshim_sample *earlier, const struct msrshim_sample *later)
{
	return !is_longer(later->slowest, earlier->slowest);
}

/* What a write gained. If it had no gaps to end, the caller must rule a governor out. */
unsigned int msrshim_speedup_between(const struct msrshim_sample *before,
				     const struct msrshim_sample *after)
{
	unsigned int step;

	if (before->gaps > SPEEDUP_NONE)
		return after->gaps == SPEEDUP_NONE ? before->gaps : SPEEDUP_UNKNOWN;
	if (before->gaps == SPEEDUP_UNKNOWN || !after->fastest)
		return SPEEDUP_UNKNOWN;
	if (!is_longer(before->fastest, after->fastest))
		return SPEEDUP_NONE;

	step = DIV_ROUND_CLOSEST(100ULL * before->fastest, after->fastest);
	return is_steady(before) && is_steady(after) && step >= MIN_STEP ? step : SPEEDUP_UNKNOWN;
}
