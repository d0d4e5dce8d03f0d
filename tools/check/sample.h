/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sample is the check's own timing of the vCPUs that it runs on. Taking it needs neither the
 * module nor root. The sample cannot tell which pCPU a vCPU ran on.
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
/* The duty is the percentage of the time in which a CPU runs. A CPU without gaps has this one. */
#define FULL_DUTY		100

struct sampled_vcpu {
	int nr;
	long mhz;			/* the effective speed, which gaps lower */
	int nr_searches;
	int speedups[MAX_SEARCHES];	/* each search's result; see the driver's speedup.h */
	long interrupts_per_second;	/* 0 if the first searches ruled gaps out */
	long loaded_ms;			/* time kept busy, so that a governor would react */
	long ran_percent;		/* the share of loaded_ms in which the check ran */
};

struct sample {
	bool tsc_is_emulated;		/* if so, no vCPU could be timed */
	long tsc_mhz;
	int nr_vcpus;			/* 0 if there is no sample */
	struct sampled_vcpu vcpus[MAX_SAMPLED_VCPUS];
};

/* Whether the searches so far rule regular gaps out. */
bool runs_without_gaps(const struct sampled_vcpu *vcpu);
/* The number of vCPUs that run without gaps. */
int count_gapless(const struct sample *sample);

/* The lowest duty of any vCPU, in percent, or NOT_KNOWN. */
long sample_duty(const struct sample *sample);
/* The speed of the vCPU with the longest gaps, or else of the fastest vCPU, or NOT_KNOWN. */
long sample_mhz(const struct sample *sample);

#endif
