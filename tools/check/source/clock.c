// SPDX-License-Identifier: GPL-2.0-only
/* Reading the clock, sleeping, and the deadline that --timeout sets. */
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <time.h>

#include "internal.h"

/* SIGALRM is repeated at this interval, in case it came just before a call began to wait. */
#define REPEAT_USEC	100000

/* The signal handler sets this, and nothing clears it. */
static sig_atomic_t timed_out;

static void on_alarm(int signal __always_unused)
{
	__atomic_store_n(&timed_out, 1, __ATOMIC_RELAXED);
}

void set_deadline(int seconds)
{
	struct itimerval timer = {
		.it_value = { .tv_sec = seconds },
		.it_interval = { .tv_usec = REPEAT_USEC },
	};
	/* Without SA_RESTART, the signal makes a waiting call fail with EINTR. */
	struct sigaction action = { .sa_handler = on_alarm };

	if (is_replaying())
		return;
	if (seconds)
		sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &timer, NULL);
}

bool deadline_passed(void)
{
	return __atomic_load_n(&timed_out, __ATOMIC_RELAXED);
}

double monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

double now_ms(const char *name)
{
	static double start_ms;
	long microseconds;

	if (!start_ms)
		start_ms = monotonic_ms();
	microseconds = (monotonic_ms() - start_ms) * 1000;
	return record_number(name, microseconds) / 1000.0;
}

void sleep_for(double seconds)
{
	struct timespec duration;

	if (is_replaying() || seconds <= 0)
		return;
	duration.tv_sec = seconds;
	duration.tv_nsec = (seconds - duration.tv_sec) * 1e9;
	nanosleep(&duration, NULL);
}
