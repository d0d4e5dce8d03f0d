// SPDX-License-Identifier: GPL-2.0-only
/* The sentence that lists what the check could not see, and why. */
#include "examiners.h"

#define NEEDS_ROOT	"root is needed"
#define NEEDS_MODULE	"the xen-msrshim module is needed"

/* Why Xen's average does not give the speed of a pCPU, or NULL if Xen has no cpufreq. */
static const char *why_no_average(const struct host *host)
{
	if (host->cpufreq != CPUFREQ_WORKS)
		return NULL;
	if (count_pcpus(host, is_unmeasured(pcpu) && pcpu->activity.busy_percent == NOT_KNOWN))
		return "Xen does not show the load";
	if (count_pcpus(host, is_unmeasured(pcpu) && pcpu->activity.busy_percent >= BUSY_PERCENT))
		return "Xen's average frequency was not steady";
	return "not busy";
}

static const char *why_no_speed(const struct host *host)
{
	if (!host->loaded)
		return joined(why_no_average(host), ", so ", NEEDS_MODULE);
	if (count_pcpus(host, pcpu->resting))
		return "the measurement was too little load for Xen's governor to raise the clock";
	if (host->measured)
		return "see the notes";
	if (!host->by_root && host->cpufreq == CPUFREQ_NOT_SEEN)
		return NEEDS_ROOT;
	return joined(why_no_average(host), ", so ", "--measure is needed");
}

static const char *why_no_limits(const struct facts *facts)
{
	if (!facts->host->loaded && facts->modulates)
		return NEEDS_MODULE;
	if (!facts->host->by_root)
		return NEEDS_ROOT;
	return "this Xen or CPU does not show them";
}

static void add_item(const char **list, const char *what, const char *why)
{
	*list = joined(*list, "; ", formatted("%s (%s)", what, why));
}

/* The sample was slow, and nothing shows whether the CPU itself is the reason. */
static bool sample_is_slow_unexplained(const struct facts *facts)
{
	const struct sample *sample = &facts->host->sample;

	if (!sample->nr_vcpus || facts->any_measured)
		return false;
	if (facts->sample_stayed_slow || facts->sample_has_gaps)
		return false;
	return sample_mhz(sample) * 100 < nominal_of_sample(facts->host) * SLOW_PERCENT;
}

static void add_sample_items(const struct facts *facts, const char **list)
{
	const struct host *host = facts->host;
	const struct sample *sample = &host->sample;
	int disturbed = sample->nr_vcpus - count_gapless(sample);

	if (disturbed && !facts->sample_has_gaps)
		add_item(list, formatted("regular gaps on %d of the sampled vCPUs", disturbed),
			 "interrupts or other load disturbed the sample");
	if (sample_is_slow_unexplained(facts))
		add_item(list, "why the sample was slow",
			 "a small core, a cap or other load can be the reason");
	if (!host->loaded && facts->modulates && facts->sample_is_healthy &&
	    host->obstacle != IN_GUEST)
		add_item(list, "clock modulation on pCPUs that were not sampled", NEEDS_MODULE);
}

static void add_dom0_items(const struct facts *facts, const char **list)
{
	const char *came_back = "whether clock modulation came back";
	const struct host *host = facts->host;
	struct idset unmeasured = { 0 };
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (is_unmeasured(pcpu))
			idset_add(&unmeasured, pcpu->nr);
	if (facts->sample_is_healthy)
		came_back = joined(came_back, " ", "on pCPUs that were not sampled");

	if (unmeasured.count)
		add_item(list, formatted("the speed of %s", pcpus_name(&unmeasured)),
			 why_no_speed(host));
	if (!host->repaired && count_pcpus(host, pcpu->state == MSRSHIM_CLEARED))
		add_item(list, came_back, "this Xen does not let dom0 read the register");
	if (count_pcpus(host, is_online(pcpu) && pcpu->thermal_status == NOT_KNOWN))
		add_item(list, "thermal and power limits", why_no_limits(facts));
	if (host->cpufreq_unseen[0])
		add_item(list, "Xen's cpufreq", host->cpufreq_unseen);
	else if (host->cpufreq == CPUFREQ_NOT_SEEN)
		add_item(list, "Xen's cpufreq, caps and waiting vCPUs", NEEDS_ROOT);
	if (host->domains_unseen)
		add_item(list, "caps and waiting vCPUs", "xl did not show them");
}

static void add_guest_items(const struct host *host, const char **list)
{
	add_item(list, "the host's other CPUs and its thermal and power limits",
		 "only dom0 can see them");
	if (host->own.steal_percent == NOT_KNOWN)
		add_item(list, "steal time", "/proc/stat did not show it");
	if (host->refused_count == NOT_KNOWN)
		add_item(list, "how many MSR accesses Xen refuses", NEEDS_MODULE);
}

void examine_unseen(const struct facts *facts, struct findings *found)
{
	const char *list = NULL;

	add_sample_items(facts, &list);
	if (facts->host->obstacle == IN_GUEST)
		add_guest_items(facts->host, &list);
	else
		add_dom0_items(facts, &list);

	if (list)
		add_finding(found, NOTE, "Could not see: %s.", list);
}
