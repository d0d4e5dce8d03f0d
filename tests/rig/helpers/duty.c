// SPDX-License-Identifier: GPL-2.0-only
/* duty PERCENT: keep this CPU busy for that share of each 5 ms, whatever its speed. */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define PERIOD_US 5000

static long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
	long busy_us = argc == 2 ? atol(argv[1]) * PERIOD_US / 100 : 0;

	if (busy_us <= 0 || busy_us >= PERIOD_US || daemon(0, 0))
		return 1;
	for (;;) {
		for (long end = now_us() + busy_us; now_us() < end;)
			asm volatile(".rept 8000; nop; .endr; pause");
		usleep(PERIOD_US - busy_us);
	}
}
