// SPDX-License-Identifier: GPL-2.0-only
/*
 * MSR accesses that Xen refuses, in the domain that runs the check.
 *
 * A storm is over 200 refused accesses a second to one MSR. The driver finds storms, and ends
 * most storms of reads. A flood is over FLOOD_RATE refused accesses a second in all. The check
 * warns of a flood, and gives the remedy for the fastest storm that the driver could not end.
 * The driver's log refers to the check for these remedies.
 */
#include "examiners.h"

#define STOP_CALLER	"Stop the program or driver that makes these accesses."
#define BUILD_IN	"use a kernel that has the driver built in: CONFIG_XEN_MSRSHIM=y, with CONFIG_XEN_PV=y."
#define UNDO_PASS_RULE	"Remove that rule from the rules parameter, or add %s after it. Change the stored settings too."

/* Why a storm goes on, for each outcome that the driver reports. */
#define WHY_WRITE	"The module never skips a write, so it cannot end this storm."
#define WHY_FIXUP	"Kernel code reads the MSR directly, and in this domain the module sees such a read only after the fault."
#define WHY_PROTECTED	"Linux relies on that register, so the module passes every read of it on to Xen."
#define WHY_EXEMPT	"A pass rule makes the module send every read of that register to Xen."
#define WHY_DIRECT	"The caller executes RDMSR itself, so the module sees the read only after the fault."
#define WHY_SPREAD	"The reads are spread over many vCPUs, and each vCPU reads too seldom for the module to end the storm."

/* The storms that the driver has ended, or those that go on. */
struct storms {
	int count;
	const struct storm *fastest;	/* NULL if @count is 0 */
};

static bool has_outcome(const struct storm *storm, const char *outcome)
{
	return !strcmp(storm->outcome, outcome);
}

/* Say why the driver has not ended @storm, and what the admin can do. */
static void advise(const struct facts *facts, const struct storm *storm, struct finding *finding)
{
	const char *rule = formatted("+%#x=fail", storm->msr);
	struct step *step = &finding->step;

	step->now = say(STOP_CALLER);
	if (has_outcome(storm, "write")) {
		finding->detail = WHY_WRITE;
	} else if (has_outcome(storm, "fixup")) {
		finding->detail = WHY_FIXUP;
		step->otherwise = say(BUILD_IN);
	} else if (has_outcome(storm, "protected")) {
		finding->detail = WHY_PROTECTED;
	} else if (has_outcome(storm, "exempt")) {
		finding->detail = WHY_EXEMPT;
		step->now = say(formatted(UNDO_PASS_RULE, rule));
	} else if (has_outcome(storm, "direct")) {
		finding->detail = WHY_DIRECT;
	} else if (has_outcome(storm, "spread")) {
		finding->detail = WHY_SPREAD;
		step->now = run("To refuse the reads without asking Xen,",
				formatted("echo %s >" PARAMETERS "/rules", rule));
		step->lasting = store_settings(facts, formatted("rules=%s", rule));
	}
}

static void add_storm(struct storms *storms, const struct storm *storm)
{
	storms->count++;
	if (!storms->fastest || storm->per_second > storms->fastest->per_second)
		storms->fastest = storm;
}

/* Like "reads of MSR 0x606 (MSR_RAPL_POWER_UNIT) by turbostat, and 2 more". */
static const char *describe(const struct storms *storms)
{
	const struct storm *storm = storms->fastest;
	const char *text = formatted("%ss of MSR 0x%x", storm->access, storm->msr);

	if (msr_name(storm->msr))
		text = formatted("%s (%s)", text, msr_name(storm->msr));
	text = joined(text, " by ", storm->caller[0] ? storm->caller : "an unknown caller");
	if (storms->count > 1)
		text = formatted("%s, and %d more", text, storms->count - 1);
	return text;
}

void examine_flood(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct storms ongoing = { 0 };
	struct finding *finding;
	const char *rate;

	if (host->refused_per_second <= FLOOD_RATE)
		return;
	rate = formatted("Xen refuses a flood of %ld MSR accesses a second",
			 host->refused_per_second);

	for (int i = 0; i < host->nr_storms; i++)
		if (!has_ended(&host->storms[i]))
			add_storm(&ongoing, &host->storms[i]);
	if (ongoing.count) {
		finding = add_finding(found, WARNING, "%s: %s.", rate, describe(&ongoing));
		advise(facts, ongoing.fastest, finding);
		return;
	}

	finding = add_finding(found, WARNING, "%s.", rate);
	if (host->by_root) {
		finding->detail = "The module lists no storm on any single register.";
		finding->step.now = run("To see the registers and their callers, mount debugfs and",
					"cat /sys/kernel/debug/xen-msrshim/faults");
	} else {
		finding->detail = "Only root can see the register and the caller.";
		finding->step.now = run(NULL, PROGRAM " --quick");
	}
}

void examine_ended_storm(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct storms ended = { 0 };

	for (int i = 0; i < host->nr_storms; i++)
		if (has_ended(&host->storms[i]))
			add_storm(&ended, &host->storms[i]);
	if (ended.count)
		add_finding(found, NOTE, "xen-msrshim has ended a storm of refused %s.",
			    describe(&ended));
}
