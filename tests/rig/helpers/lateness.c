// SPDX-License-Identifier: GPL-2.0-only
/*
 * lateness COMMAND: run the command, while this real-time process wakes every half millisecond.
 * Prints two figures in microseconds, each the worst of all the wake-ups:
 *
 * 1. How long the process was runnable and Linux did not let it have its CPU. At the highest
 *    priority, only code that runs with preemption off can cause that, as a pause of dom0 does.
 * 2. How late the process woke. That also counts the time for which Xen ran another domain on this
 *    vCPU's pCPU, since the timer's interrupt then has to wait.
 *
 * The process stays on the last vCPU. Unless dom0's vCPUs are pinned already, the driver pins the
 * first. So if Xen is slow to run the pinned vCPU during a pause, that wait is part of the first
 * figure.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PERIOD_NS	500000L
#define SECOND_NS	1000000000L

static long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND_NS + now.tv_nsec;
}

/* The second number in schedstat is the time that the process has spent on a run queue. */
static long queued_ns(int schedstat)
{
	char text[80] = "";
	long queued;

	if (pread(schedstat, text, sizeof(text) - 1, 0) < 0)
		exit(2);
	if (sscanf(text, "%*u %ld", &queued) != 1)
		exit(2);
	return queued;
}

static int move_to_last_cpu(void)
{
	cpu_set_t last;

	CPU_ZERO(&last);
	CPU_SET(sysconf(_SC_NPROCESSORS_ONLN) - 1, &last);
	return sched_setaffinity(0, sizeof(last), &last);
}

int main(int argc, char **argv)
{
	struct sched_param fifo = { .sched_priority = 99 };
	int schedstat = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
	long worst_held = 0, worst_late = 0, queued;
	int status = 1;

	if (argc != 2 || sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &fifo))
		return 2;
	if (!fork())
		return !!system(argv[1]);
	if (move_to_last_cpu())
		return 2;

	queued = queued_ns(schedstat);
	while (!waitpid(-1, &status, WNOHANG)) {
		long wake_time = now_ns() + PERIOD_NS;
		struct timespec at = { wake_time / SECOND_NS, wake_time % SECOND_NS };
		long late, held;

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &at, NULL);
		late = now_ns() - wake_time;
		held = queued_ns(schedstat) - queued;
		queued += held;
		if (late > worst_late)
			worst_late = late;
		if (held > worst_held)
			worst_held = held;
	}
	if (status)
		return 1;
	printf("%ld %ld\n", worst_held / 1000, worst_late / 1000);
	return 0;
}
