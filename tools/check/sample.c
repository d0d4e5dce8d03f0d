// SPDX-License-Identifier: GPL-2.0-only
/* What the searches of a sample add up to, which timing, judging and printing share. */
#include "host.h"
#include "speedup.h"

/* A modulated CPU never gives a search without gaps. A vCPU that Xen moves may give a few. */
#define FEW_GAPLESS		2
/* Fewer searches are no evidence of gaps. */
#define MIN_SEARCHES		9
/* Two searches agree if their results are within an eighth. */
#define AGREEMENT		8
/* A search sees only gaps that come more often than this. So many interrupts could make them. */
#define MAX_INTERRUPTS		5000

static int count_between(const struct sampled_vcpu *vcpu, int least, int most)
{
	int count = 0;

	for (int i = 0; i < vcpu->nr_searches; i++)
		if (vcpu->speedups[i] >= least && vcpu->speedups[i] <= most)
			count++;
	return count;
}

bool runs_without_gaps(const struct sampled_vcpu *vcpu)
{
	int gapless = count_between(vcpu, SPEEDUP_NONE, SPEEDUP_NONE);
	int with_gaps = count_between(vcpu, SPEEDUP_NONE + 1, INT_MAX);

	return gapless >= FEW_GAPLESS && gapless > with_gaps;
}

int count_gapless(const struct sample *sample)
{
	int count = 0;

	for (int i = 0; i < sample->nr_vcpus; i++)
		if (runs_without_gaps(&sample->vcpus[i]))
			count++;
	return count;
}

static long duty_of(const struct sampled_vcpu *vcpu)
{
	if (runs_without_gaps(vcpu))
		return FULL_DUTY;
	if (vcpu->nr_searches < MIN_SEARCHES || vcpu->interrupts_per_second > MAX_INTERRUPTS ||
	    count_between(vcpu, SPEEDUP_NONE, SPEEDUP_NONE) > FEW_GAPLESS)
		return NOT_KNOWN;

	for (int i = 0; i < vcpu->nr_searches; i++) {
		int speedup = vcpu->speedups[i], margin = speedup / AGREEMENT;
		int least = MAX(speedup - margin, SPEEDUP_NONE + 1);

		if (speedup > SPEEDUP_NONE &&
		    2 * count_between(vcpu, least, speedup + margin) > vcpu->nr_searches)
			return (FULL_DUTY * SPEEDUP_NONE + speedup / 2) / speedup;
	}
	return NOT_KNOWN;
}

/* The vCPU with the lowest duty that is known, or NULL. */
static const struct sampled_vcpu *lowest_duty(const struct sample *sample)
{
	const struct sampled_vcpu *lowest = NULL;

	for (int i = 0; i < sample->nr_vcpus; i++) {
		const struct sampled_vcpu *vcpu = &sample->vcpus[i];

		if (duty_of(vcpu) != NOT_KNOWN && (!lowest || duty_of(vcpu) < duty_of(lowest)))
			lowest = vcpu;
	}
	return lowest;
}

long sample_duty(const struct sample *sample)
{
	const struct sampled_vcpu *vcpu = lowest_duty(sample);

	return vcpu ? duty_of(vcpu) : NOT_KNOWN;
}

long sample_mhz(const struct sample *sample)
{
	const struct sampled_vcpu *vcpu = lowest_duty(sample);
	long fastest = NOT_KNOWN;

	if (vcpu && duty_of(vcpu) < FULL_DUTY)
		return vcpu->mhz;

	/* An idle CPU is slow on purpose, and only the first vCPU was kept busy. */
	for (int i = 0; i < sample->nr_vcpus; i++)
		fastest = MAX(fastest, sample->vcpus[i].mhz);
	return fastest;
}
