// SPDX-License-Identifier: GPL-2.0-only
/* The facts that need a look at every pCPU. Finding them once keeps judging linear. */
#include <string.h>

#include "internal.h"

/* Small cores of 2,500 MHz exist beside a nominal 3,686. */
#define SMALL_CORE_PERCENT	60
/* How far a big core is ahead of a small one, and how close two of a kind are. */
#define BIG_CORE_RATIO		1.25
#define ALIKE_PERCENT		5
#define MAX_MHZ			10000

struct speeds {
	long fastest;
	int up_to[MAX_MHZ + 1];	/* how many pCPUs are no faster */
};

struct assessment *assessment_of(const struct scene *scene, const struct pcpu *pcpu)
{
	return &scene->verdict->pcpus[pcpu - scene->host->pcpus];
}

bool was_treated(const struct pcpu *pcpu)
{
	return is_verified(pcpu) || pcpu->state == STATE_CLEARED;
}

/* A blind write counts only if it came after the slowness: firmware may have undone another. */
bool modulation_is_off(const struct host *host, const struct pcpu *pcpu)
{
	return is_verified(pcpu) || (pcpu->state == STATE_CLEARED &&
				     ((host->repaired && !host->repair_error) || pcpu->tried));
}

static long least_known(long a, long b)
{
	return a == NOT_KNOWN || (b != NOT_KNOWN && b < a) ? b : a;
}

long ceiling_of(const struct pcpu *pcpu)
{
	const struct policy *policy = &pcpu->policy;
	long ceiling = least_known(least_known(policy->allowed, policy->maximum), policy->chosen);

	return strcmp(policy->governor, "powersave") ? ceiling :
						       least_known(ceiling, policy->minimum);
}

static int within_table(double mhz)
{
	return mhz < 0 ? 0 : mhz > MAX_MHZ ? MAX_MHZ : mhz;
}

static void count_speeds(const struct host *host, struct speeds *speeds)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		if (pcpu->mhz == NOT_KNOWN)
			continue;
		speeds->up_to[within_table(pcpu->mhz)]++;
		if (pcpu->mhz > speeds->fastest)
			speeds->fastest = pcpu->mhz;
	}
	for (int mhz = 1; mhz <= MAX_MHZ; mhz++)
		speeds->up_to[mhz] += speeds->up_to[mhz - 1];
}

static bool has_its_like(const struct speeds *speeds, long mhz)
{
	double margin = mhz * (ALIKE_PERCENT / 100.0);

	return speeds->up_to[within_table(mhz + margin)] -
	       speeds->up_to[within_table(mhz - margin - 1)] > 1;
}

/* Xen hides which kind of core a pCPU is, so go by its speed beside the others'. */
static bool is_small_core(const struct host *host, const struct speeds *speeds,
			  const struct pcpu *pcpu)
{
	if (host->cores_alike || !is_low(host, pcpu) || !was_treated(pcpu) ||
	    is_below(host, pcpu->mhz, SMALL_CORE_PERCENT) || limits_now(pcpu) & HEAT_LIMITS)
		return false;
	if (speeds->fastest < host->nominal_mhz || speeds->fastest < pcpu->mhz * BIG_CORE_RATIO)
		return false;
	/* Small cores come in clusters. A lone slow pCPU is more likely throttled again. */
	return has_its_like(speeds, pcpu->mhz) || modulation_is_off(host, pcpu) ||
	       !is_below(host, pcpu->mhz, SLOW_PERCENT);
}

static bool has_unrepaired_parked(const struct scene *scene)
{
	const struct host *host = scene->host;
	const struct pcpu *pcpu;

	/* Firmware that has throttled the others since then has had the parked ones too. */
	if (host->parked_repaired_at != NOT_KNOWN)
		return throttlings_online(host) > host->parked_repaired_at &&
		       scene->has_unwoken_parked;

	/* They are woken together, so what shows for one holds for all. */
	for_each_pcpu(pcpu, host)
		if (is_parked(pcpu) && was_throttled(pcpu))
			return false;
	return scene->has_unwoken_parked;
}

struct scene set_scene(const struct host *host, struct verdict *verdict)
{
	struct scene scene = { .host = host, .verdict = verdict, .all_were_throttled = true };
	bool throttled_since_xen = throttlings_online(host);
	struct speeds speeds = { .fastest = 0 };
	const struct pcpu *pcpu;

	count_speeds(host, &speeds);
	for_each_pcpu(pcpu, host) {
		bool small = is_small_core(host, &speeds, pcpu);

		*assessment_of(&scene, pcpu) = (struct assessment) {
			.small_core = small,
			.slow = !small && is_below(host, pcpu->mhz, SLOW_PERCENT),
		};
		scene.online += is_online(pcpu);
		scene.all_were_throttled &= !is_online(pcpu) || was_throttled(pcpu);
		scene.has_unwoken_parked |= is_parked(pcpu) && !pcpu->woken &&
					    !(pcpu->cured_by_xen && !throttled_since_xen);
		scene.has_unrepaired_thread |= is_online(pcpu) ?
			!was_treated(pcpu) && pcpu->state != STATE_UNKNOWN :
			pcpu->parked == NOT_KNOWN;
	}
	scene.parked = those_that(host, is_parked);
	scene.has_unrepaired_parked = has_unrepaired_parked(&scene);
	return scene;
}
