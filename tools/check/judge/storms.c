// SPDX-License-Identifier: GPL-2.0-only
/* A cause or a note: storms of MSR accesses that Xen refuses, in the domain that runs the check. */
#include "examiners.h"

/* By the module's word for why a storm goes on. */
static const struct remedy {
	const char *outcome;
	const char *why, *now, *otherwise;
} remedies[] = {
	{
		.outcome = "write",
		.why = "A write is never skipped.",
	}, {
		.outcome = "fixup",
		.why =
			"Kernel code reads the MSR directly, and in this domain a module sees that only after the fault.",
		.otherwise = "build the shim in: CONFIG_XEN_MSRSHIM=y, with CONFIG_XEN_PV.",
	}, {
		.outcome = "protected",
		.why = "Linux relies on that register, so the module leaves it alone.",
	}, {
		.outcome = "exempt",
		.why = "A pass rule exempts that register.",
		.now = "Take that rule out of rules=, in the stored settings too.",
	}, {
		.outcome = "direct",
		.why = "The caller uses RDMSR itself, past the hook.",
	},
};

static void advise(const struct facts *facts, const struct storm *storm, struct finding *finding)
{
	finding->step.now = say("Stop the caller.");
	if (!strcmp(storm->outcome, "spread")) {
		const char *rule = formatted("+%#x=fail", storm->msr);

		finding->detail = "Each vCPU reads it too seldom for the module to end that.";
		finding->step.now = run("To refuse the reads without asking Xen,",
					formatted("echo %s >" PARAMETERS "/rules", rule));
		finding->step.lasting = store_settings(facts, formatted("rules=%s", rule));
		return;
	}
	for (int i = 0; i < ARRAY_SIZE(remedies); i++) {
		if (strcmp(remedies[i].outcome, storm->outcome))
			continue;
		finding->detail = remedies[i].why;
		finding->step.otherwise = say(remedies[i].otherwise);
		if (remedies[i].now)
			finding->step.now = say(remedies[i].now);
	}
}

/* The fastest of the storms that have @ended, or of the others; or NULL. Also counts them. */
static const struct storm *fastest_storm(const struct host *host, bool ended, int *count)
{
	const struct storm *fastest = NULL;

	*count = 0;
	for (int i = 0; i < host->nr_storms; i++) {
		const struct storm *storm = &host->storms[i];

		if (has_ended(storm) != ended)
			continue;
		++*count;
		if (!fastest || storm->per_second > fastest->per_second)
			fastest = storm;
	}
	return fastest;
}

/* Like "reads of MSR 0x606 (MSR_RAPL_POWER_UNIT) by turbostat, and 2 more". */
static const char *describe(const struct storm *storm, int count)
{
	const char *text = formatted("%ss of MSR 0x%x", storm->access, storm->msr);

	if (msr_name(storm->msr))
		text = formatted("%s (%s)", text, msr_name(storm->msr));
	text = joined(text, " by ", storm->caller[0] ? storm->caller : "an unknown caller");
	if (count > 1)
		text = formatted("%s, and %d more", text, count - 1);
	return text;
}

void examine_storm(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	const struct storm *storm;
	struct finding *finding;
	const char *rate;
	int count;

	if (host->refused_per_second <= STORM_RATE)
		return;
	rate = formatted("Xen refuses %ld MSR accesses a second", host->refused_per_second);
	storm = fastest_storm(host, false, &count);
	if (storm) {
		finding = add_finding(found, WARNING, "%s: %s.", rate, describe(storm, count));
		advise(facts, storm, finding);
		return;
	}

	finding = add_finding(found, WARNING, "%s.", rate);
	if (host->by_root) {
		finding->detail = "The module lists no register that storms.";
		finding->step.now = run("With debugfs mounted, to see who asks,",
					"cat /sys/kernel/debug/xen-msrshim/faults");
	} else {
		finding->detail = "Only root can see the register and the caller.";
		finding->step.now = run(NULL, PROGRAM " --quick");
	}
}

void examine_ended_storm(const struct facts *facts, struct findings *found)
{
	int count;
	const struct storm *storm = fastest_storm(facts->host, true, &count);

	if (storm)
		add_finding(found, NOTE, "xen-msrshim has ended a storm of refused %s.",
			    describe(storm, count));
}
