/* SPDX-License-Identifier: GPL-2.0-only */
/* The interface between sampler.c and the child process that times the vCPUs. */
#ifndef CHECK_TIMING_H
#define CHECK_TIMING_H

#include "host.h"

/* The results so far, in shared memory. The parent reads them while the child adds more. */
struct timing {
	struct sample sample;	/* nr_vcpus counts only the vCPUs that are finished */
	bool needs_more_time;	/* the current vCPU looks slow, so its timing takes longer */
};

/* Move the calling process to each vCPU in turn, and time it. A stuck vCPU can block this. */
void time_vcpus(struct timing *timing);

#endif
