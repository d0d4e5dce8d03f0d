// SPDX-License-Identifier: GPL-2.0-only
/* The live view's figures for each CPU package (socket). */
#include "packages.h"

/* An idle pCPU's speed counts a little, so that a package that is all idle still has a mean. */
#define IDLE_WEIGHT	0.01

/* A weighted mean that is being added up. */
struct mean {
	double sum;
	double weight;
};

struct package_means {
	struct mean busy;
	struct mean asked;
	struct mean given;
};

static void add_to_mean(struct mean *mean, long value, double weight)
{
	if (value == NOT_KNOWN)
		return;
	mean->sum += value * weight;
	mean->weight += weight;
}

static long rounded_mean(const struct mean *mean)
{
	if (!mean->weight)
		return NOT_KNOWN;
	return mean->sum / mean->weight + 0.5;
}

static void add_activity(struct package_means *means, const struct activity *activity)
{
	double weight = IDLE_WEIGHT;

	if (activity->busy_percent > 0)
		weight = activity->busy_percent;
	add_to_mean(&means->busy, activity->busy_percent, 1);
	add_to_mean(&means->asked, activity->asked_mhz, weight);
	add_to_mean(&means->given, activity->given_mhz, weight);
}

static void add_thermal(struct package *package, const struct pcpu *pcpu)
{
	package->temperature = greatest_known(package->temperature, package_temperature(pcpu));
	package->limits |= limits_now(pcpu);
	if (!is_cool(pcpu))
		package->cool = false;
}

void sum_up_packages(const struct host *host, struct package packages[MAX_PACKAGES])
{
	struct package_means means[MAX_PACKAGES] = { 0 };
	const struct pcpu *pcpu;

	for (int i = 0; i < MAX_PACKAGES; i++)
		packages[i] = (struct package) { .cool = true, .temperature = NOT_KNOWN };

	for_each_pcpu(pcpu, host) {
		if (!is_online(pcpu) || pcpu->package < 0 || pcpu->package >= MAX_PACKAGES)
			continue;
		packages[pcpu->package].present = true;
		add_thermal(&packages[pcpu->package], pcpu);
		add_activity(&means[pcpu->package], &pcpu->activity);
	}

	for (int i = 0; i < MAX_PACKAGES; i++) {
		packages[i].busy_percent = rounded_mean(&means[i].busy);
		packages[i].asked_mhz = rounded_mean(&means[i].asked);
		packages[i].given_mhz = rounded_mean(&means[i].given);
	}
}
