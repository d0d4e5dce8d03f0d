// SPDX-License-Identifier: GPL-2.0-only
/* What the check could not see, and why. */
#include "examiners.h"

#define TAKES_ROOT	"that takes root"

/* Why Xen's average does not give the speed of a pCPU, or NULL if Xen has no cpufreq. */
static const char *why_no_average(const struct host *host)
{
	if (host->cpufreq != CPUFREQ_WORKS)
		return NULL;
	if (count_pcpus(host, is_unmeasured(pcpu) && pcpu->activity.busy_percent == NOT_KNOWN))
		return "Xen does not show how busy";
	if (count_pcpus(host, is_unmeasured(pcpu) && pcpu->activity.busy_percent >= BUSY_PERCENT))
		return "Xen's average was not steady";
	return "not busy";
}

static const char *why_no_speed(const struct host *host)
{
	if (!host->loaded)
		return joined(why_no_average(host), ", so ", "that takes xen-msrshim");
	if (count_pcpus(host, pcpu->resting))
		return "too little load for Xen's governor to raise it";
	if (host->measured)
		return "see the notes";
	if (!host->by_root && host->cpufreq == CPUFREQ_NOT_SEEN)
		return TAKES_ROOT;
	return joined(why_no_average(host), ", so ", "that takes --measure");
}

static const char *why_no_limits(const struct facts *facts)
{
	if (!facts->host->loaded && facts->modulates)
		return "that takes xen-msrshim";
	if (!facts->host->by_root)
		return TAKES_ROOT;
	return "this Xen or CPU does not show them";
}

static void add_item(const char **list, const char *what, const char *why)
{
	*list = joined(*list, "; ", formatted("%s (%s)", what, why));
}

void examine_blind_spots(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct idset unmeasured = { 0 };
	const struct pcpu *pcpu;
	const char *list = NULL;

	for_each_pcpu(pcpu, host)
		if (is_unmeasured(pcpu))
			idset_add(&unmeasured, pcpu->nr);

	if (unmeasured.count)
		add_item(&list, formatted("the speed of %s", pcpus_name(&unmeasured)),
			 why_no_speed(host));
	if (!host->repaired && count_pcpus(host, pcpu->state == STATE_CLEARED))
		add_item(&list, "whether clock modulation came back", "this Xen hides it");
	if (count_pcpus(host, is_online(pcpu) && pcpu->thermal_status == NOT_KNOWN))
		add_item(&list, "thermal and power limits", why_no_limits(facts));
	if (host->cpufreq_unseen[0])
		add_item(&list, "Xen's cpufreq", host->cpufreq_unseen);
	else if (host->cpufreq == CPUFREQ_NOT_SEEN)
		add_item(&list, "Xen's cpufreq, caps and waiting vCPUs", TAKES_ROOT);
	if (host->domains_unseen)
		add_item(&list, "caps and waiting vCPUs", "xl did not show them");

	if (list)
		add_finding(found, NOTE, "Could not see: %s.", list);
}
