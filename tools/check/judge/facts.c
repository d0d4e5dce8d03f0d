// SPDX-License-Identifier: GPL-2.0-only
/* Conclusions from the readings of a host that more than one examiner needs. */
#include "internal.h"

/* On a hybrid CPU, a big core is at least this many times as fast as a small core. */
#define BIG_CORE_RATIO		1.25
/* The speeds of two cores of one kind differ by no more than this. */
#define ALIKE_PERCENT		5
/* Even the slowest kind of small core is faster than this share of the nominal speed. */
#define BELOW_ANY_CORE_PERCENT	20
/* A higher speed is counted as this speed. */
#define MAX_MHZ			10000
/*
 * A pCPU gets what Xen asks for if it reaches this share of the request. Xen's averages come in
 * steps of 1%, and a measurement is a little below the clock.
 */
#define DELIVERED_RATIO		0.9
/* A sample that ran for less of its time than this cannot have made a governor raise the clock. */
#define RAN_PERCENT		90

/* A summary of the speeds of all pCPUs. */
struct speeds {
	long fastest;		/* in MHz; 0 if no speed is known */
	bool any_unmeasured;	/* some online pCPU's speed is not known */
	bool several_packages;
	int up_to[MAX_MHZ + 1];	/* for each speed in MHz, how many pCPUs are no faster */
};

bool is_small_core(const struct facts *facts, const struct pcpu *pcpu)
{
	return facts->small_cores[pcpu - facts->host->pcpus];
}

bool is_too_low(const struct facts *facts, const struct pcpu *pcpu)
{
	return is_low(facts->host, pcpu) && !is_small_core(facts, pcpu);
}

bool is_slow(const struct facts *facts, const struct pcpu *pcpu)
{
	return is_below(facts->host, pcpu->mhz, SLOW_PERCENT) && !is_small_core(facts, pcpu);
}

bool was_treated(const struct pcpu *pcpu)
{
	return is_treated_state(pcpu->state);
}

bool modulation_is_off(const struct host *host, const struct pcpu *pcpu)
{
	if (pcpu->state != MSRSHIM_CLEARED)
		return is_verified(pcpu);
	/*
	 * Stock Xen does not let the module read the register back. A repair counts only if it
	 * came after the pCPU was seen to be slow, since firmware may have undone an earlier one.
	 */
	return (host->repaired && !host->repair_error) || pcpu->tried != NOT_TRIED;
}

bool may_have_the_gaps(const struct facts *facts, const struct pcpu *pcpu)
{
	return facts->sample_has_gaps && facts->modulates && !modulation_is_off(facts->host, pcpu);
}

long nominal_of_sample(const struct host *host)
{
	if (host->rated_mhz)
		return host->rated_mhz;
	return host->sample.tsc_mhz;
}

static bool sample_stayed_slow(const struct host *host)
{
	const struct sample *sample = &host->sample;
	int percent = host->cpu.is_hybrid ? BELOW_ANY_CORE_PERCENT : SLOW_PERCENT;

	if (!sample->nr_vcpus)
		return false;
	if (sample->vcpus[0].loaded_ms < GOVERNOR_MS || sample->vcpus[0].ran_percent < RAN_PERCENT)
		return false;
	return sample_mhz(sample) * 100 < nominal_of_sample(host) * percent;
}

static bool is_installed(const struct setup *setup)
{
	return setup->in_running_kernel || setup->in_newest_kernel || setup->by_dkms ||
	       setup->without_dkms || setup->from_module_rpm || setup->refused == BAD_SETTING ||
	       setup->refused == LOGGED_ERROR;
}

const char *why_no_sample(const struct sample *sample)
{
	if (sample->tsc_is_emulated)
		return "Xen emulates RDTSC here, so no sample could be taken";
	if (!sample->nr_vcpus)
		return "no sample was taken";
	if (sample_duty(sample) != NOT_KNOWN)
		return "the sample has short gaps, which interrupts can make too";
	return "the sample was disturbed";
}

/* Xen gives the two threads of a core neighbouring numbers, and parks the second. */
static bool are_siblings(const struct pcpu *pcpu, const struct pcpu *neighbour)
{
	if (neighbour->core == NOT_KNOWN)
		return neighbour->nr > pcpu->nr && is_parked(neighbour);
	return neighbour->core == pcpu->core && neighbour->package == pcpu->package;
}

/* The other thread of the pCPU's core, or NULL. */
static const struct pcpu *sibling_of(const struct host *host, const struct pcpu *pcpu)
{
	for (int nr = pcpu->nr - 1; nr <= pcpu->nr + 1; nr += 2) {
		const struct pcpu *neighbour = find_pcpu(host, nr);

		if (neighbour && are_siblings(pcpu, neighbour))
			return neighbour;
	}
	return NULL;
}

bool has_sibling_in(const struct host *host, const struct pcpu *pcpu, enum msrshim_state state)
{
	const struct pcpu *sibling = sibling_of(host, pcpu);

	return sibling && sibling->state == state;
}

bool has_parked_sibling(const struct facts *facts, const struct pcpu *pcpu)
{
	const struct pcpu *sibling = sibling_of(facts->host, pcpu);

	return facts->has_unwoken_parked && sibling && is_parked(sibling);
}

bool has_unreachable_sibling(const struct facts *facts, const struct pcpu *pcpu)
{
	/* Where the topology is not known, any pCPU may be the sibling. */
	if (pcpu->core == NOT_KNOWN)
		return facts->any_unreachable;
	return has_sibling_in(facts->host, pcpu, MSRSHIM_UNREACHABLE);
}

bool parked_are_suspect(const struct facts *facts)
{
	return facts->has_unrepaired_parked && facts->all_were_throttled;
}

bool gets_what_is_asked(const struct pcpu *pcpu)
{
	return pcpu->activity.asked_mhz != NOT_KNOWN &&
	       pcpu->mhz >= pcpu->activity.asked_mhz * DELIVERED_RATIO;
}

bool lacks_cpufreq(const struct host *host)
{
	return host->cpufreq != CPUFREQ_WORKS && host->cpufreq != CPUFREQ_NOT_SEEN;
}

bool dom0_is_capped(const struct host *host)
{
	return host->nr_domains && host->domains[0].cap_percent;
}

bool is_held_by_cap(const struct host *host, const struct domain *domain)
{
	return is_mostly(host, domain->capped) && domain->waited;
}

static int within_table(double mhz)
{
	return MAX(0, MIN(mhz, MAX_MHZ));
}

static void count_speeds(const struct host *host, struct speeds *speeds)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		if (is_unmeasured(pcpu))
			speeds->any_unmeasured = true;
		if (pcpu->package > 0)
			speeds->several_packages = true;
		if (pcpu->mhz == NOT_KNOWN)
			continue;
		speeds->up_to[within_table(pcpu->mhz)]++;
		if (pcpu->mhz > speeds->fastest)
			speeds->fastest = pcpu->mhz;
	}
	for (int mhz = 1; mhz <= MAX_MHZ; mhz++)
		speeds->up_to[mhz] += speeds->up_to[mhz - 1];
}

/* Whether more than one pCPU runs at about @mhz. */
static bool is_shared_speed(const struct speeds *speeds, long mhz)
{
	double margin = mhz * (ALIKE_PERCENT / 100.0);
	int up_to_highest = speeds->up_to[within_table(mhz + margin)];
	int below_lowest = speeds->up_to[within_table(mhz - margin - 1)];

	return up_to_highest - below_lowest > 1;
}

/* Xen hides which kind of core a pCPU is, so compare its speed with the other pCPUs'. */
static bool looks_like_small_core(const struct host *host, const struct speeds *speeds,
				  const struct pcpu *pcpu)
{
	if (!host->cpu.is_hybrid || speeds->several_packages || sibling_of(host, pcpu))
		return false;
	if (!is_low(host, pcpu) || is_below(host, pcpu->mhz, SMALL_CORE_PERCENT))
		return false;
	if ((host->loaded && !was_treated(pcpu)) || limits_now(pcpu) & HEAT_LIMITS)
		return false;
	/* The big cores and the other small ones may be idle, and so not measured. */
	if (speeds->any_unmeasured)
		return true;
	if (is_below(host, speeds->fastest, LOW_PERCENT) ||
	    speeds->fastest < pcpu->mhz * BIG_CORE_RATIO)
		return false;
	/* Small cores come in clusters. A lone slow pCPU is more likely throttled again. */
	return is_shared_speed(speeds, pcpu->mhz) || modulation_is_off(host, pcpu) ||
	       !is_below(host, pcpu->mhz, SLOW_PERCENT);
}

static void gather_parked(struct facts *facts)
{
	const struct host *host = facts->host;
	long throttlings = throttlings_online(host);
	bool any_was_repaired = false;
	struct idset parked = { 0 };
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		/* Xen's own cure holds, unless the module has found throttling since. */
		bool still_cured = pcpu->cured_by_xen && !throttlings;

		if (!is_parked(pcpu))
			continue;
		idset_add(&parked, pcpu->nr);
		if (was_throttled(pcpu))
			any_was_repaired = true;
		if (!pcpu->woken && !still_cured && !host->cpu.runs_at_higher_duty)
			facts->has_unwoken_parked = true;
	}
	facts->parked_name = pcpus_name(&parked);
	if (!facts->has_unwoken_parked)
		return;

	/*
	 * Firmware that has throttled the online threads since the last --parked has throttled
	 * the parked threads too. Without a record of that run, one repaired parked thread shows
	 * that a repair reached them all, since --parked wakes them together.
	 */
	if (host->parked_repaired_at != NOT_KNOWN)
		facts->has_unrepaired_parked = throttlings > host->parked_repaired_at;
	else
		facts->has_unrepaired_parked = !any_was_repaired;
}

/* Add one pCPU to the facts that are about any pCPU or about all pCPUs. */
static void gather_pcpu(struct facts *facts, const struct pcpu *pcpu)
{
	/* The module has this count only where the CPU has the register. */
	if (pcpu->throttled_count != NOT_KNOWN)
		facts->modulates = true;
	if (pcpu->mhz != NOT_KNOWN)
		facts->any_measured = true;
	if (limits_now(pcpu) & HEAT_LIMITS)
		facts->any_at_heat_limit = true;
	if (pcpu->state == MSRSHIM_UNREACHABLE)
		facts->any_unreachable = true;
	if (was_throttled(pcpu))
		facts->any_was_throttled = true;

	if (!is_online(pcpu))
		return;
	facts->online++;
	if (!was_throttled(pcpu))
		facts->all_were_throttled = false;
	if (pcpu->state != MSRSHIM_UNKNOWN)
		facts->all_untouched = false;
}

struct facts gather_facts(const struct host *host)
{
	struct facts facts = {
		.host = host,
		.distro = find_distro(host->distro_id),
		.small_cores = pool_alloc(host->nr_pcpus * sizeof(*facts.small_cores)),
		.is_installed = is_installed(&host->setup),
		.modulates = !host->cpu.is_amd,
		.all_were_throttled = true,
		.all_untouched = true,
	};
	struct speeds speeds = { .fastest = 0 };
	long duty = sample_duty(&host->sample);
	const struct pcpu *pcpu;

	/* Frequent interrupts that only Xen sees can take a few percent, in regular gaps. */
	facts.sample_has_gaps = duty != NOT_KNOWN && duty < LOW_PERCENT;
	facts.sample_is_healthy = duty == FULL_DUTY;
	facts.sample_stayed_slow = sample_stayed_slow(host);

	count_speeds(host, &speeds);
	for_each_pcpu(pcpu, host) {
		facts.small_cores[pcpu - host->pcpus] = looks_like_small_core(host, &speeds, pcpu);
		gather_pcpu(&facts, pcpu);
	}
	facts.none_has_turbo = !speeds.any_unmeasured &&
			       speeds.fastest <= host->nominal_mhz * TURBO_RATIO;
	gather_parked(&facts);
	return facts;
}
