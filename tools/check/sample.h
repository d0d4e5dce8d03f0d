/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sample: the check's own timing of the vCPUs that it runs on. It needs no module and no
 * root. It cannot tell which pCPU was under a vCPU.
 *
 * Clock modulation stops a CPU for a part of each period. One search for such regular gaps takes
 * half a millisecond, and interrupts can mislead it, so only many searches together are evidence.
 */
#ifndef CHECK_SAMPLE_H
#define CHECK_SAMPLE_H

#include <stdbool.h>

#define MAX_SAMPLED_VCPUS	8
#define MAX_SEARCHES		15
/* A governor has raised the clock of a CPU that has been busy for this long. */
#define GOVERNOR_MS		200
/* The duty of a CPU that has no gaps, in percent. */
#define FULL_DUTY		100

struct sampled_vcpu {
	int nr;
	long mhz;			/* the work that it does, with any gaps counted in */
	int nr_searches;
	int speedups[MAX_SEARCHES];	/* what each search found, as the driver's speedup.h says */
	long interrupts_per_second;	/* counted only if the first searches left a doubt */
	long loaded_ms;			/* how long it was kept busy for the governor's sake */
	long ran_percent;		/* how much of that time the check really ran */
};

struct sample {
	bool tsc_is_emulated;		/* so no vCPU could be timed */
	long tsc_mhz;
	int nr_vcpus;			/* 0 if there is no sample */
	struct sampled_vcpu vcpus[MAX_SAMPLED_VCPUS];
};

/* Whether the searches so far rule regular gaps out. */
bool runs_without_gaps(const struct sampled_vcpu *vcpu);
int count_gapless(const struct sample *sample);

/* The share of the time in which the vCPU with the longest gaps runs, in percent; or NOT_KNOWN. */
long sample_duty(const struct sample *sample);
/* The speed of that vCPU or, if none has gaps, of the fastest; or NOT_KNOWN. */
long sample_mhz(const struct sample *sample);

#endif
