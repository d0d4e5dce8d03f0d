// SPDX-License-Identifier: GPL-2.0-only
/* Work out a sample's duty and speed from its searches. sample.h explains these terms. */
#include "host.h"
#include "speedup.h"

/* A modulated CPU never gives a search without gaps. A vCPU that Xen moves may give a few. */
#define FEW_GAPLESS		2
/* It takes at least this many searches to show that there are gaps. */
#define MIN_SEARCHES		9
/* Two searches agree if their results are within an eighth. */
#define AGREEMENT		8
/* With more interrupts a second than this, a search could mistake them for modulation. */
#define MAX_INTERRUPTS		5000

/* The number of searches whose result is from @least to @most. */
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

/* Whether more than half of the searches found gaps, with a result close to @speedup. */
static bool most_searches_agree(const struct sampled_vcpu *vcpu, int speedup)
{
	int margin = speedup / AGREEMENT;
	int least = MAX(speedup - margin, SPEEDUP_NONE + 1);

	return 2 * count_between(vcpu, least, speedup + margin) > vcpu->nr_searches;
}

static long duty_of(const struct sampled_vcpu *vcpu)
{
	if (runs_without_gaps(vcpu))
		return FULL_DUTY;
	if (vcpu->nr_searches < MIN_SEARCHES)
		return NOT_KNOWN;
	if (vcpu->interrupts_per_second > MAX_INTERRUPTS)
		return NOT_KNOWN;
	if (count_between(vcpu, SPEEDUP_NONE, SPEEDUP_NONE) > FEW_GAPLESS)
		return NOT_KNOWN;

	for (int i = 0; i < vcpu->nr_searches; i++) {
		int speedup = vcpu->speedups[i];

		/* The duty is the inverse of the speedup, rounded to the nearest percent. */
		if (speedup > SPEEDUP_NONE && most_searches_agree(vcpu, speedup))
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

		if (duty_of(vcpu) == NOT_KNOWN)
			continue;
		if (!lowest || duty_of(vcpu) < duty_of(lowest))
			lowest = vcpu;
	}
	return lowest;
}

long sample_duty(const struct sample *sample)
{
	const struct sampled_vcpu *vcpu = lowest_duty(sample);

	if (!vcpu)
		return NOT_KNOWN;
	return duty_of(vcpu);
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
