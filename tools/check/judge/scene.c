// SPDX-License-Identifier: GPL-2.0-only
/* The facts that need a look at every pCPU. Finding them once keeps judging linear. */
#include "internal.h"

/* How far a big core is ahead of a small one, and how close two of a kind are. */
#define BIG_CORE_RATIO		1.25
#define ALIKE_PERCENT		5
#define MAX_MHZ			10000

struct speeds {
	long fastest;
	bool any_unmeasured, several_packages;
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

/* Xen gives the two threads of a core neighbouring numbers, and parks the second. */
const struct pcpu *sibling_of(const struct host *host, const struct pcpu *pcpu)
{
	for (int nr = pcpu->nr - 1; nr <= pcpu->nr + 1; nr += 2) {
		const struct pcpu *other = find_pcpu(host, nr);

		if (other && (other->core == NOT_KNOWN ? nr > pcpu->nr && is_parked(other) :
			      other->core == pcpu->core && other->package == pcpu->package))
			return other;
	}
	return NULL;
}

static int within_table(double mhz)
{
	return mhz < 0 ? 0 : mhz > MAX_MHZ ? MAX_MHZ : mhz;
}

static void count_speeds(const struct host *host, struct speeds *speeds)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		speeds->any_unmeasured |= is_unmeasured(pcpu);
		speeds->several_packages |= pcpu->package > 0;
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
	if (!host->cpu.is_hybrid || speeds->several_packages || !is_low(host, pcpu) ||
	    (host->loaded && !was_treated(pcpu)) || is_below(host, pcpu->mhz, SMALL_CORE_PERCENT) ||
	    limits_now(pcpu) & HEAT_LIMITS || sibling_of(host, pcpu))
		return false;
	/* The big cores, and its like, may be idle, and so not measured. */
	if (speeds->any_unmeasured)
		return true;
	if (is_below(host, speeds->fastest, LOW_PERCENT) ||
	    speeds->fastest < pcpu->mhz * BIG_CORE_RATIO)
		return false;
	/* Small cores come in clusters. A lone slow pCPU is more likely throttled again. */
	return has_its_like(speeds, pcpu->mhz) || modulation_is_off(host, pcpu) ||
	       !is_below(host, pcpu->mhz, SLOW_PERCENT);
}

bool has_parked_sibling(const struct scene *scene, const struct pcpu *pcpu)
{
	const struct pcpu *sibling = sibling_of(scene->host, pcpu);

	return scene->has_unwoken_parked && sibling && is_parked(sibling);
}

static bool has_unrepaired_parked(const struct scene *scene)
{
	const struct host *host = scene->host;

	/* Firmware that has throttled the others since then has had the parked ones too. */
	if (host->parked_repaired_at != NOT_KNOWN)
		return throttlings_online(host) > host->parked_repaired_at &&
		       scene->has_unwoken_parked;

	/* They are woken together, so what shows for one holds for all. */
	return scene->has_unwoken_parked &&
	       !count_pcpus(host, is_parked(pcpu) && was_throttled(pcpu));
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
		scene.any_was_throttled |= was_throttled(pcpu);
		/* The module has that count only where the CPU has the register. */
		scene.modulates |= !host->cpu.is_amd || pcpu->throttled_count != NOT_KNOWN;
		scene.all_were_throttled &= !is_online(pcpu) || was_throttled(pcpu);
		scene.has_unwoken_parked |= is_parked(pcpu) && !pcpu->woken &&
					    !host->cpu.runs_at_higher_duty &&
					    !(pcpu->cured_by_xen && !throttled_since_xen);
		scene.has_unreachable |= pcpu->state == STATE_UNREACHABLE;
	}
	scene.none_has_turbo = !speeds.any_unmeasured &&
			       speeds.fastest <= host->nominal_mhz * TURBO_RATIO;
	scene.parked = those(host, is_parked(pcpu));
	scene.has_unrepaired_parked = has_unrepaired_parked(&scene);
	return scene;
}
