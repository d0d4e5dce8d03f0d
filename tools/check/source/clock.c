// SPDX-License-Identifier: GPL-2.0-only
/* The clock, and the time-out. */
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <time.h>

#include "internal.h"

/* The signal repeats, in case it came just before a call began to wait. */
#define REPEAT_USEC	100000

static sig_atomic_t passed;

static void on_alarm(int signal)
{
	__atomic_store_n(&passed, signal, __ATOMIC_RELAXED);
}

void set_deadline(int seconds)
{
	struct itimerval timer = {
		.it_value = { .tv_sec = seconds },
		.it_interval = { .tv_usec = REPEAT_USEC },
	};
	struct sigaction action = { .sa_handler = on_alarm };

	if (replaying)
		return;
	if (seconds)
		sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &timer, NULL);
}

bool deadline_passed(void)
{
	return __atomic_load_n(&passed, __ATOMIC_RELAXED);
}

double clock_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

double now_ms(const char *name)
{
	static double start;

	start = start ?: clock_ms();
	return own_number(name, (clock_ms() - start) * 1000) / 1000.0;
}

void rest(double seconds)
{
	struct timespec time = { seconds, (seconds - (time_t)seconds) * 1e9 };

	if (!replaying && seconds > 0)
		nanosleep(&time, NULL);
}
