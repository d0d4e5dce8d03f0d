// SPDX-License-Identifier: GPL-2.0-only
/*
 * lateness COMMAND: run the command, while this real-time process wakes every half millisecond.
 * Prints two figures in microseconds, each the worst of all the wake-ups:
 *
 * 1. How late the process woke, less the time for which Xen kept its vCPU waiting for a pCPU. At
 *    the highest priority, what remains comes from code that runs with preemption off, as a pause
 *    of dom0 does.
 * 2. How late the process woke in all.
 *
 * The process stays on the last vCPU. Unless dom0's vCPUs are pinned already, the driver pins the
 * first. So if Xen is slow to run the pinned vCPU during a pause, that wait is part of the first
 * figure.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "hypercall.h"

#define PERIOD_NS		500000L
#define SECOND_NS		1000000000L
#define GET_RUNSTATE_INFO	4

/* Xen's struct vcpu_runstate_info. The times are in nanoseconds. */
static struct {
	int state;
	long entered, running, runnable, blocked, offline;
} runstate;

static long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND_NS + now.tv_nsec;
}

/* The total time for which Xen has kept @vcpu waiting for a pCPU. */
static long waited_ns(int privcmd, int vcpu)
{
	if (vcpu_op(privcmd, GET_RUNSTATE_INFO, vcpu, &runstate)) {
		perror("lateness");
		exit(2);
	}
	return runstate.runnable;
}

static int move_to(int vcpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(vcpu, &only);
	return sched_setaffinity(0, sizeof(only), &only);
}

int main(int argc, char **argv)
{
	struct sched_param fifo = { .sched_priority = 99 };
	int privcmd = open(PRIVCMD, O_RDWR | O_CLOEXEC);
	int vcpu = sysconf(_SC_NPROCESSORS_ONLN) - 1;
	long worst_held = 0, worst_late = 0;
	int status = 1;

	if (argc != 2 || sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &fifo))
		return 2;
	if (!fork())
		return !!system(argv[1]);
	if (move_to(vcpu) || mlock(&runstate, sizeof(runstate)))
		return 2;

	while (!waitpid(-1, &status, WNOHANG)) {
		long waited_before = waited_ns(privcmd, vcpu);
		long wake_time = now_ns() + PERIOD_NS;
		struct timespec at = { wake_time / SECOND_NS, wake_time % SECOND_NS };
		long late, held;

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &at, NULL);
		late = now_ns() - wake_time;
		held = late - (waited_ns(privcmd, vcpu) - waited_before);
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
