// SPDX-License-Identifier: GPL-2.0-only
/* TSC ticks per context switch, between two processes that yield to each other on one CPU. */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <x86intrin.h>

#define ROUNDS 20

int main(void)
{
	struct sched_param fifo = { .sched_priority = 1 };
	unsigned long best = -1;
	pid_t child;

	/* Under SCHED_FIFO a yield always switches. */
	if (sched_setscheduler(0, SCHED_FIFO, &fifo))
		return 1;
	child = fork();
	if (child < 0)
		return 1;
	while (!child)
		sched_yield();

	for (int try = 0; try < 100; try++) {
		unsigned long took, start = __rdtsc();

		for (int i = 0; i < ROUNDS; i++)
			sched_yield();
		took = __rdtsc() - start;
		best = took < best ? took : best;
	}
	kill(child, SIGKILL);
	printf("%lu\n", best / (2 * ROUNDS));
	return 0;
}
