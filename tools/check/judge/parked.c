// SPDX-License-Identifier: GPL-2.0-only
/* Parked threads, which Xen keeps offline (smt=0). A throttled one slows its whole core. */
#include "examiners.h"

void examine_parked_sibling(const struct facts *facts, const struct pcpu *pcpu,
			    struct findings *found)
{
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || !was_treated(pcpu) || !facts->any_was_throttled)
		return;
	/* Only a --parked after the pCPU was seen to be slow counts, since a resume undoes it. */
	if (!has_parked_sibling(facts, pcpu) || pcpu->tried == TRIED_PARKED)
		return;
	if (lacks_cpufreq(facts->host) && !parked_are_suspect(facts))
		return;
	finding = add_slow_pcpu(found, facts, pcpu,
				formatted(", and a parked sibling may be throttled (%s).",
					  facts->parked_name));
	finding->step = parked_step(facts, "To repair them,");
}

void examine_suspect_parked(const struct facts *facts, const struct pcpu *pcpu,
			    struct findings *found)
{
	struct finding *finding;

	if (!is_parked(pcpu) || !parked_are_suspect(facts))
		return;
	finding = add_for_pcpu(found, pcpu, WARNING, PCPUS_ARE,
			       "parked, and probably still throttled, as every online pCPU was.");
	finding->detail = "A throttled thread can slow its whole core.";
	finding->step = parked_step(facts, "To repair them,");
}

void examine_unchecked_parked(const struct facts *facts, const struct pcpu *pcpu,
			      struct findings *found)
{
	struct finding *finding;

	if (!is_parked(pcpu) || !facts->has_unrepaired_parked || !facts->any_was_throttled)
		return;
	finding = add_for_pcpu(found, pcpu, NOTE, PCPUS_ARE, "parked, and cannot be checked.");
	finding->detail = "A throttled thread can slow its whole core.";
	finding->step = parked_step(facts, "If the host is slow,");
}

static struct idset still_awake(const struct host *host)
{
	struct idset awake = { 0 };
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->woken && is_online(pcpu))
			idset_add(&awake, pcpu->nr);
	return awake;
}

/* Say whether --parked has parked the threads again, even if an obstacle ended the check. */
void examine_parking(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct idset awake = still_awake(host);
	struct finding *finding;

	if (!awake.count && !host->park_command[0]) {
		if (host->obstacle && host->tried_waking)
			add_finding(found, NOTE, "The threads are parked, and SMT is as it was.");
		return;
	}
	finding = add_finding(found, CRITICAL,
			      "%s could not be parked again, so guests would share cores.",
			      awake.count ? pcpus_name(&awake) : "The woken pCPUs");
	if (host->park_command[0])
		finding->step.now = run("Before you start a guest,", host->park_command);
	else
		finding->step.now =
			say("Before you start a guest, find out what brought those pCPUs online.");
}

void examine_parked_unit(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	bool can_see_unit = host->setup.configuration_seen && facts->distro->has_systemd;
	struct finding *finding;

	if (host->setup.parked_unit_enabled ||
	    !count_pcpus(host, is_parked(pcpu) && was_throttled(pcpu)))
		return;
	/* Without systemd the check cannot see what a boot runs, so only --parked says this. */
	if (!can_see_unit && !host->tried_waking)
		return;
	finding = add_finding(found, NOTE,
			      "The parked threads were throttled too, and a reboot undoes their repair.");
	finding->step.lasting = repair_parked_at_boot(facts);
}

void examine_missed_while_awake(const struct facts *facts __always_unused, const struct pcpu *pcpu,
				struct findings *found)
{
	struct finding *finding;

	if (!pcpu->woken || was_treated_awake(pcpu))
		return;
	finding = add_for_pcpu(found, pcpu, WARNING, PCPUS_WERE, "woken, but not repaired.");
	finding->step.now = say("Reset or update the firmware.");
}

void examine_parked_again(const struct facts *facts __always_unused, const struct pcpu *pcpu,
			  struct findings *found)
{
	if (pcpu->woken && !is_online(pcpu))
		add_for_pcpu(found, pcpu, NOTE, PCPUS_WERE,
			     "woken for the repair, and parked again.");
}
