// SPDX-License-Identifier: GPL-2.0-only
/*
 * Detect clock modulation from the times that short, equal pieces of work take.
 *
 * Most modulated CPUs run at full speed for part of each period, and stand still
 * for the rest. A piece of work that spans such a gap takes far longer than its
 * neighbours. Modulation therefore shows as gaps of equal length at equal
 * intervals, which stop when 0 is written to 0x19a. A change of the clock rate
 * makes no gaps. Interrupts make gaps that are uneven, or that go on after the write.
 *
 * A CPU that modulates by lowering its clock rate has no gaps. Its throttling
 * shows only as a step in speed between the samples before and after the write.
 *
 * These functions touch nothing but their arguments.
 */
#include "cycles.h"

/* These two suit a modulation period of up to 100 us. */
#define HEALTHY_RUN_NS	150000	/* a CPU that runs this long without a gap is not modulated */
#define SAMPLE_NS	520000	/* the longest that a sample may take */

#define GAP_FACTOR	3	/* a gap makes a piece this many times longer than its neighbours */
#define MIN_GAP_NS	400	/* a shorter delay could be a cache miss */
#define MIN_AGREEING	3	/* this many cycles must be alike to count as regular */
#define MIN_SPEEDUP	104	/* ending the mildest level, 15/16, gives 107 */
#define MIN_STEP	150	/* a smaller speedup without gaps could come from turbo */
#define BLOCK_PIECES	32

/* The shortest piece of a block has no gap or cache miss in it, and so shows the clock rate. */
static void add_to_block(struct msrshim_cycles *cycles, u32 piece)
{
	if (!cycles->in_block || piece < cycles->best_in_block)
		cycles->best_in_block = piece;
	cycles->in_block++;
	if (cycles->in_block < BLOCK_PIECES)
		return;

	cycles->in_block = 0;
	if (!cycles->slowest || cycles->best_in_block < cycles->fastest)
		cycles->fastest = cycles->best_in_block;
	cycles->slowest = max(cycles->slowest, cycles->best_in_block);
}

/* A gap shows only against both neighbours, so this classifies the piece before @piece. */
void msrshim_cycles_add(struct msrshim_cycles *cycles, u32 piece)
{
	u32 previous = cycles->pieces[0];
	u32 middle = cycles->pieces[1];
	u32 usual = max(previous, piece);

	/* Don't let the first piece count as the best: it lacks this function's own time. */
	add_to_block(cycles, cycles->elapsed ? piece : U32_MAX);
	cycles->elapsed += piece;
	cycles->pieces[0] = middle;
	cycles->pieces[1] = piece;

	if (middle / GAP_FACTOR <= usual || middle - usual < MIN_GAP_NS) {
		/* No gap. Two gaps in a row hide each other, so cap what the run gains. */
		cycles->run += min(middle, GAP_FACTOR * min(previous, piece));
		return;
	}

	/* The sample began in the middle of a run, so the first gap ends no whole cycle. */
	if (cycles->seen_gap && cycles->count < MSRSHIM_MAX_CYCLES) {
		cycles->cycle[cycles->count].run = cycles->run + usual;
		cycles->cycle[cycles->count].gap = middle - usual;
		cycles->count++;
	}
	cycles->seen_gap = true;
	cycles->run = 0;
}

bool msrshim_cycles_enough(const struct msrshim_cycles *cycles)
{
	return cycles->run >= HEALTHY_RUN_NS || cycles->count == MSRSHIM_MAX_CYCLES ||
	       cycles->elapsed >= SAMPLE_NS;
}

/* Whether two times differ by at most a sixteenth, plus about the length of a piece. */
static bool is_near(u32 a, u32 b)
{
	return max(a, b) - min(a, b) <= min(a, b) / 16 + MIN_GAP_NS / 2;
}

/* Add up the cycles that are like @model, and return how many there are. */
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

/* The gaps are regular if more than half of the cycles are alike. */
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
	return (struct msrshim_sample){
		.gaps = judge_gaps(cycles),
		.fastest = cycles->fastest,
		.slowest = cycles->slowest,
	};
}

/* Whether @piece is longer by more than a sixteenth, plus 1 ns for rounding. */
static bool is_longer(u32 piece, u32 other)
{
	return piece > other + other / 16 + 1;
}

/* Whether the clock rate was constant during the sample. */
static bool is_steady(const struct msrshim_sample *sample)
{
	return sample->fastest && !is_longer(sample->slowest, sample->fastest);
}

/* Whether the clock rate in @later never fell below the lowest rate in @earlier. */
bool msrshim_keeps_pace(const struct msrshim_sample *earlier, const struct msrshim_sample *later)
{
	return !is_longer(later->slowest, earlier->slowest);
}

/*
 * Return the speedup from a write between the two samples. If @before has no gaps, a
 * speedup may also come from Xen's cpufreq governor, which the caller must rule out.
 */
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
	if (!is_steady(before) || !is_steady(after) || step < MIN_STEP)
		return SPEEDUP_UNKNOWN;
	return step;
}
