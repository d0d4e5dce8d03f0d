// SPDX-License-Identifier: GPL-2.0-only
/* The timing's verdict, on a simulated CPU with modulation, interrupts and a changing clock. */
#include "pin/cycles.h"
#include "tap.h"

#define US 1000
#define ROUNDS 3000

struct cpu {
	u32 period, lag;
	u32 level;		/* of 16; 16 is healthy */
	u32 piece;		/* at the full clock rate */
	u32 jump_every;		/* the mean time between changes of the rate; 0 for none */
	u32 interrupt_every, interrupt_length;
	bool gapless;		/* modulation lowers the rate */
	bool steady;		/* interrupts come like clockwork */
	u64 now, modulated_until, next_interrupt;
	u32 rate;
};

static u32 between(u32 low, u32 high)
{
	return low + random() % (high - low + 1);
}

static void work(struct cpu *cpu, u64 length)
{
	u32 window = cpu->period * cpu->level / 16;

	while (length) {
		u32 phase = cpu->now % cpu->period;
		u64 step = length;

		if (cpu->level < 16 && cpu->now < cpu->modulated_until) {
			if (phase >= window) {
				cpu->now += cpu->period - phase;
				continue;
			}
			step = min(step, window - phase);
		}
		cpu->now += step;
		length -= step;
	}
}

static u32 time_piece(struct cpu *cpu)
{
	u64 start = cpu->now;

	if (cpu->jump_every && random() % cpu->jump_every < cpu->piece)
		cpu->rate = between(25, 100);
	if (cpu->gapless && cpu->now < cpu->modulated_until)
		cpu->now += cpu->piece * 100 * 16 / cpu->rate / cpu->level;
	else
		work(cpu, cpu->piece * 100 / cpu->rate);
	if (cpu->interrupt_every && cpu->now >= cpu->next_interrupt) {
		work(cpu, cpu->steady ? cpu->interrupt_length :
					between(1, 2 * cpu->interrupt_length));
		cpu->next_interrupt = cpu->now + (cpu->steady ? cpu->interrupt_every :
						  between(1, 2 * cpu->interrupt_every));
	}
	return cpu->now - start;
}

static u64 longest;

static struct msrshim_sample take_sample(struct cpu *cpu)
{
	struct msrshim_cycles cycles = {};

	while (!msrshim_cycles_enough(&cycles))
		msrshim_cycles_add(&cycles, time_piece(cpu));
	return msrshim_cycles_judge(&cycles);
}

/* What the driver does within one pin. Later samples confirm a gain without gaps. */
static unsigned int time_write(struct cpu cpu)
{
	struct msrshim_sample before, after;
	unsigned int speedup;
	u64 start, written;

	start = between(0, 1000 * US);
	cpu.now = start;
	cpu.next_interrupt = cpu.now + between(0, cpu.interrupt_every);
	cpu.modulated_until = -1;
	cpu.rate = 100;

	before = take_sample(&cpu);
	written = cpu.now;
	cpu.modulated_until = written + cpu.lag;
	while (cpu.now < written + MSRSHIM_LAG_NS)
		time_piece(&cpu);
	after = take_sample(&cpu);
	longest = max(longest, cpu.now - start);

	speedup = msrshim_speedup_between(&before, &after);
	for (int i = 0; i < 8 && speedup > SPEEDUP_NONE && before.gaps == SPEEDUP_NONE; i++) {
		struct msrshim_sample later;

		for (written = cpu.now; cpu.now < written + 8000 * US;)
			time_piece(&cpu);
		later = take_sample(&cpu);
		if (!msrshim_keeps_pace(&after, &later))
			speedup = SPEEDUP_UNKNOWN;
	}
	return speedup;
}

static struct cpu any_cpu(u32 level)
{
	return (struct cpu){
		.period = between(10 * US, 100 * US),
		.lag = between(10 * US, 100 * US),
		.level = level,
		.piece = between(40, 200),
	};
}

static bool is_right(unsigned int speedup, u32 level)
{
	return abs((int)(speedup * level) - 1600) <= 160 && speedup > SPEEDUP_NONE;
}

int main(void)
{
	unsigned int right = 0, wrong = 0, told = 0, healthy = 0, alarms = 0, clockwork = 0;

	srandom(seed());
	for (int i = 0; i < ROUNDS; i++) {
		struct cpu cpu = any_cpu(2 * between(1, 7));

		right += is_right(time_write(cpu), cpu.level);
		healthy += time_write(any_cpu(16)) == SPEEDUP_NONE;
	}
	ok(right == ROUNDS, "undisturbed, each level's speedup is found to within 10%");
	ok(healthy == ROUNDS, "undisturbed, a healthy CPU is found to be healthy");
	ok(longest <= 1000 * US, "an undisturbed timing takes at most 1 ms");

	right = 0;
	for (int i = 0; i < ROUNDS / 100; i++) {
		struct cpu cpu = any_cpu(2 * between(1, 5));

		cpu.gapless = true;
		right += is_right(time_write(cpu), cpu.level);
		cpu.level = 2 * between(6, 7);
		right += time_write(cpu) == SPEEDUP_UNKNOWN;
	}
	ok(right == 2 * ROUNDS / 100,
	   "without gaps a large speedup is found, and a small one does not pass for none");

	for (int i = 0; i < ROUNDS; i++) {
		struct cpu cpu = any_cpu(2 * between(1, 7));
		unsigned int speedup;

		cpu.jump_every = between(10 * US, 1000 * US);
		cpu.interrupt_every = between(20 * US, 1000 * US);
		cpu.interrupt_length = between(1 * US, 20 * US);
		speedup = time_write(cpu);
		told += speedup != SPEEDUP_UNKNOWN;
		wrong += speedup != SPEEDUP_UNKNOWN && !is_right(speedup, cpu.level);

		cpu.level = 16;
		alarms += time_write(cpu) > SPEEDUP_NONE;
		cpu.steady = true;
		cpu.interrupt_every = between(10 * US, 140 * US);
		clockwork += time_write(cpu) > SPEEDUP_NONE;
	}
	printf("# disturbed: %u verdicts of %u, %u wrong; %u and %u false alarms\n", told, ROUNDS,
	       wrong, alarms, clockwork);
	ok(!wrong, "a disturbed timing of a throttled CPU gives no wrong verdict");
	ok(told > ROUNDS / 2, "most disturbed timings of a throttled CPU still give a verdict");
	ok(!alarms, "interrupts and a changing clock raise no false alarm");
	ok(!clockwork, "interrupts that come like clockwork raise no false alarm");
	return done_testing();
}
