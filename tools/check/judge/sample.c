// SPDX-License-Identifier: GPL-2.0-only
/* Causes, and the sentence of an OK, from the check's own timing of the vCPUs that it runs on. */
#include "examiners.h"

#define COOLING_FIRST		"Check the cooling first: Xen has logged a hot pCPU, and a hot CPU makes such gaps too."
#define CHECK_COOLING_AND_BMC	"Look at the cooling, and at the BMC's event log and power cap."

static const char *gaps_sentence(const struct sample *sample)
{
	return formatted("This CPU stands still for %ld%% of the time, in regular gaps",
			 FULL_DUTY - sample_duty(sample));
}

/* Short gaps can cost much, since Xen's governor takes them for idle time and lowers the clock. */
static enum level level_of_gaps(const struct facts *facts)
{
	if (sample_duty(&facts->host->sample) < SLOW_PERCENT || facts->sample_stayed_slow ||
	    count_pcpus(facts->host, is_slow(facts, pcpu)))
		return CRITICAL;
	return WARNING;
}

/* Whether a pCPU that the module can look at or repair may be the one with the gaps. */
static bool any_may_be_modulated(const struct facts *facts)
{
	const struct host *host = facts->host;

	return !host->nr_pcpus ||
	       count_pcpus(host, is_online(pcpu) && !modulation_is_off(host, pcpu));
}

static bool only_parked_may_be_modulated(const struct facts *facts)
{
	return facts->has_unrepaired_parked && !any_may_be_modulated(facts);
}

/* Whether the gaps can be from clock modulation that somebody could switch off. */
static bool gaps_are_modulation(const struct facts *facts)
{
	/* A guest cannot be sure what kind of CPU the host has. */
	if (facts->host->obstacle == IN_GUEST)
		return true;
	return facts->modulates &&
	       (any_may_be_modulated(facts) || only_parked_may_be_modulated(facts));
}

static struct step modulation_step(const struct facts *facts)
{
	const struct host *host = facts->host;

	if (host->obstacle == IN_GUEST)
		return provider_step("that the host's CPU is throttled");
	if (only_parked_may_be_modulated(facts))
		return parked_step(facts,
				   "Throttled parked threads can cause such gaps on their cores. To repair them,");
	if (facts->any_unreachable && (host->repaired || host->schedules_cores))
		return out_of_reach_step(facts);

	/* A repair makes a host hotter, so on a hot host the cooling comes first. */
	if (count_pcpus(host, pcpu->logged_hot && !pcpu->logged_cool)) {
		struct step repair = repair_step(facts, "switch clock modulation off. To do so,");

		return (struct step) { .now = say(COOLING_FIRST), .otherwise = repair.now };
	}
	if (host->repaired)
		return repair_step(facts, REPAIR_MISSED);
	return repair_step(facts, "To switch clock modulation off,");
}

void examine_sampled_modulation(const struct facts *facts, struct findings *found)
{
	const struct sample *sample = &facts->host->sample;
	struct finding *finding;

	if (!facts->sample_has_gaps || !gaps_are_modulation(facts))
		return;
	finding = add_finding(found, level_of_gaps(facts), "%s: clock modulation throttles it.",
			      gaps_sentence(sample));
	finding->step = modulation_step(facts);
}

void examine_sampled_gaps(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	/* Where a pCPU's own speed is known to be low, its finding says more. */
	if (!facts->sample_has_gaps || gaps_are_modulation(facts) ||
	    count_pcpus(host, is_too_low(facts, pcpu)))
		return;
	finding = add_finding(found, level_of_gaps(facts), "%s.",
			      gaps_sentence(&host->sample));
	finding->detail = "The gaps are not from clock modulation that a repair could switch off.";
	finding->step.now = say(CHECK_COOLING_AND_BMC);
}

/* A speed that is known for a pCPU is better evidence than the sample's. */
static bool only_sample_is_slow(const struct facts *facts)
{
	return facts->sample_stayed_slow && !facts->sample_has_gaps && !facts->host->measured &&
	       !count_pcpus(facts->host, is_too_low(facts, pcpu));
}

static struct finding *add_slow_sample(const struct facts *facts, struct findings *found)
{
	return add_finding(found, CRITICAL,
			   "This CPU is slow: under load it ran at %ld MHz, of a nominal %ld.",
			   sample_mhz(&facts->host->sample), nominal_of_sample(facts->host));
}

void examine_sampled_no_cpufreq(const struct facts *facts, struct findings *found)
{
	struct finding *finding;

	if (!only_sample_is_slow(facts) || !lacks_cpufreq(facts->host))
		return;
	finding = add_slow_sample(facts, found);
	advise_missing_driver(facts, finding);
}

void examine_sampled_clock(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (!only_sample_is_slow(facts) || lacks_cpufreq(host))
		return;
	finding = add_slow_sample(facts, found);
	if (host->obstacle == IN_GUEST)
		finding->step = provider_step("that the host's CPU is slow");
	else if (host->loaded)
		finding->step.now = run("To look for the cause,", PROGRAM " --measure");
	else if (!host->by_root)
		finding->step.now = run("To look for the cause,", PROGRAM);
	else if (facts->modulates)
		finding->step = repair_step(facts, "To rule clock modulation out,");
	else
		finding->step.now = say(CHECK_COOLING_AND_BMC);
}

/* Where nothing but the sample has looked for clock modulation, an OK says just what it showed. */
void examine_sampled_health(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	int count = count_gapless(&host->sample);

	if (!facts->sample_is_healthy)
		return;
	/* Here the summaries in health.c, which cover every pCPU, say more. */
	if (host->nr_pcpus && (host->loaded || !facts->modulates))
		return;
	if (count == 1)
		add_finding(found, OK, "The one vCPU that was sampled is not throttled.");
	else
		add_finding(found, OK, "None of the %d vCPUs that were sampled is throttled.",
			    count);
}
