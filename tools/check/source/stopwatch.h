/* SPDX-License-Identifier: GPL-2.0-only */
/* Timing the vCPUs that this process may run on, for cpu.c. */
#ifndef CHECK_STOPWATCH_H
#define CHECK_STOPWATCH_H

#include "host.h"

/* What the stopwatch has found so far. Another process reads this while it is being filled. */
struct stopwatch {
	struct sample sample;	/* nr_vcpus counts those that are finished */
	bool needs_more_time;	/* the present vCPU does not look healthy, and takes longer */
};

/* This moves the calling process from one vCPU to the next, and may never get to run on one. */
void time_vcpus(struct stopwatch *stopwatch);

#endif
