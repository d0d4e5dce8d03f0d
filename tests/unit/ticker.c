// SPDX-License-Identifier: GPL-2.0-only
/* ticker MICROSECONDS: wake at that interval, which leaves regular gaps in other tasks' work. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct timespec interval = { .tv_nsec = argc == 2 ? 1000 * atol(argv[1]) : 0 };
	struct itimerspec timer = { .it_interval = interval, .it_value = interval };
	int fd = timerfd_create(CLOCK_MONOTONIC, 0);
	uint64_t ticks;

	if (!interval.tv_nsec || timerfd_settime(fd, 0, &timer, NULL))
		return 2;
	while (read(fd, &ticks, sizeof(ticks)) > 0)
		;
	return 1;
}
