// SPDX-License-Identifier: GPL-2.0-only
/* Causes: a pCPU is slow, and nothing that dom0 can see says why. */
#include "examiners.h"

#define LOOK_AT_BMC	"Look at the BMC's event log and power cap."
#define WHY_HYPERCALL	"With the hypercall XENPF_msr_op, the check could show the CPU's thermal and power limits."
#define UNPLUG		"shut the host down and unplug it for a minute, to reset a power controller that may be stuck."

static void advise_outside_cause(const struct facts *facts, const struct pcpu *pcpu,
				 struct finding *finding)
{
	/* A parked sibling that --parked has not tried may still be throttled. */
	if (!has_parked_sibling(facts, pcpu) || pcpu->tried == TRIED_PARKED)
		finding->detail = "Clock modulation is not the cause.";

	if (pcpu->thermal_status == NOT_KNOWN && facts->host->hypercall <= 0)
		finding->step = hypercall_step(facts, LOOK_AT_BMC " " WHY_HYPERCALL);
	else
		finding->step.now = say(LOOK_AT_BMC);
	finding->step.otherwise = say(UNPLUG);
}

/* Each step rules something out, so that the next check does not give the same step again. */
static void advise_search(const struct facts *facts, const struct pcpu *pcpu,
			  struct finding *finding)
{
	const struct host *host = facts->host;
	bool is_off = modulation_is_off(host, pcpu);
	bool was_tried = pcpu->tried != NOT_TRIED;

	if (!facts->modulates) {
		finding->step.now = say("Check the cooling and the power limits. " LOOK_AT_BMC);
		finding->step.otherwise = say(UNPLUG);
	} else if (pcpu->state == MSRSHIM_UNREACHABLE && (host->repaired || was_tried)) {
		finding->detail = "dom0 could not repair the slow pCPUs.";
		finding->step = out_of_reach_step(facts);
	} else if (has_unreachable_sibling(facts, pcpu) && (host->schedules_cores || is_off)) {
		finding->detail = "A sibling thread that is out of reach may be throttled.";
		finding->step = out_of_reach_step(facts);
	} else if (is_off) {
		advise_outside_cause(facts, pcpu, finding);
	} else if (host->repaired) {
		finding->step = repair_step(facts, REPAIR_MISSED);
	} else {
		finding->step = repair_step(facts, "To rule clock modulation out,");
	}
}

void examine_hardware(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	long asked = pcpu->activity.asked_mhz;
	struct finding *finding;
	const char *rest;

	if (!is_too_low(facts, pcpu) || asked == NOT_KNOWN || gets_what_is_asked(pcpu) ||
	    may_have_the_gaps(facts, pcpu))
		return;
	rest = formatted(": Xen asks for %ld MHz and gets %ld, and does not show why.", asked,
			 pcpu->mhz);
	finding = add_slow_pcpu(found, facts, pcpu, rest);
	advise_search(facts, pcpu, finding);
}

void examine_unknown(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || may_have_the_gaps(facts, pcpu))
		return;
	finding = add_slow_pcpu(found, facts, pcpu, ", and the check found no cause.");
	advise_search(facts, pcpu, finding);
}
