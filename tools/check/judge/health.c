// SPDX-License-Identifier: GPL-2.0-only
/* The sentences of an OK, which say no more than was seen. */
#include "examiners.h"

void examine_no_pcpu(const struct facts *facts, struct findings *found)
{
	struct finding *finding;

	if (facts->online)
		return;
	finding = add_finding(found, UNKNOWN, "The module lists no online pCPU.");
	finding->step.now = run("To see the module's log,", "dmesg");
}

/* "All 4 online pCPUs", followed by the @singular or the @plural form of a verb. */
static const char *all_pcpus(const struct facts *facts, const char *singular, const char *plural)
{
	if (facts->online == 1)
		return formatted("The one online pCPU %s", singular);
	return formatted("All %d online pCPUs %s", facts->online, plural);
}

static bool all_are_verified(const struct facts *facts)
{
	return count_pcpus(facts->host, is_verified(pcpu)) == facts->online;
}

static bool all_are_measured(const struct facts *facts)
{
	return !count_pcpus(facts->host, is_unmeasured(pcpu));
}

/* A CPU that has turbo, and was not seen to use it, may have lost it. */
static bool may_have_lost_turbo(const struct pcpu *pcpu)
{
	return is_online(pcpu) && pcpu->policy.has_turbo &&
	       pcpu->mhz <= pcpu->policy.base * TURBO_RATIO;
}

void examine_full_speed(const struct facts *facts, struct findings *found)
{
	if (all_are_measured(facts) && all_are_verified(facts) &&
	    !count_pcpus(facts->host, may_have_lost_turbo(pcpu)))
		add_finding(found, OK, "%s at full speed.", all_pcpus(facts, "runs", "run"));
}

void examine_health(const struct facts *facts, struct findings *found)
{
	struct finding *finding;

	if (all_are_measured(facts)) {
		finding = add_finding(found, OK, "%s near or above the nominal speed.",
				      all_pcpus(facts, "runs", "run"));
		if (facts->modulates)
			finding->detail = "Clock modulation is switched off.";
	} else if (!facts->modulates) {
		add_finding(found, OK, "%s no sign of being slow.",
			    all_pcpus(facts, "shows", "show"));
	} else if (all_are_verified(facts)) {
		add_finding(found, OK, "%s free of clock modulation.",
			    all_pcpus(facts, "is", "are"));
	} else {
		add_finding(found, OK, "%s clock modulation switched off.",
			    all_pcpus(facts, "had", "had"));
	}
}

void examine_scope(const struct facts *facts __always_unused, struct findings *found)
{
	add_finding(found, NOTE, "Disks and networks were not looked at.");
}

void examine_no_waiting(const struct facts *facts, struct findings *found)
{
	if (facts->host->samples && !facts->host->domains_unseen)
		add_finding(found, NOTE, "No vCPU is kept waiting.");
}
