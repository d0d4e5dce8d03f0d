// SPDX-License-Identifier: GPL-2.0-only
/* Findings about storms of refused MSR accesses. */
#include "internal.h"

/* By the module's word for why a storm goes on. The last stands for any other. */
static const struct remedy {
	const char *outcome, *advice;
} remedies[] = {
	{ "write", "A write is never skipped, so stop the caller." },
	{ "fixup",
	  "This kernel's hook comes after the fault. Stop the caller, or build the shim in: CONFIG_XEN_MSRSHIM=y, with CONFIG_XEN_PV."
	},
	{ "protected",
	  "Linux relies on that register, so the module leaves it alone. Stop the caller." },
	{ "exempt",
	  "A pass rule exempts that register. Take it out of rules=, in the stored settings too." },
	{ "direct", "The caller uses RDMSR itself, past the hook. Stop the caller." },
	{ "spread", "Each vCPU reads it seldom. Store a rule in modprobe.d: rules=+MSR=fail." },
	{ NULL, "Stop the caller." },
};

/* Of the storms that have @ended, or of the others: name the fastest, and count the rest. */
static const struct storm *describe(const struct host *host, bool ended, char *text)
{
	const struct storm *worst = NULL;
	int count = 0;

	for (const struct storm *s = host->storms; s < host->storms + host->nr_storms; s++) {
		if (has_ended(s) != ended)
			continue;
		count++;
		if (!worst || s->per_second > worst->per_second)
			worst = s;
	}
	if (!worst)
		return NULL;
	append(text, TEXT_SIZE, "%ss of MSR 0x%x%s by %s", worst->access, worst->msr,
	       msr_name(worst->msr) ? textf(" (%s)", msr_name(worst->msr)) : "",
	       worst->caller[0] ? worst->caller : "an unknown caller");
	if (count > 1)
		append(text, TEXT_SIZE, ", and %d more", count - 1);
	return worst;
}

void judge_storms(const struct host *host, struct verdict *verdict)
{
	char ended[TEXT_SIZE] = "", going[TEXT_SIZE] = "";
	const struct storm *worst = describe(host, false, going);
	const struct remedy *remedy = remedies;
	struct finding *finding;

	if (describe(host, true, ended))
		add_finding(verdict, NOTE, "xen-msrshim has ended a storm of refused %s.", ended);
	if (host->refused_per_second <= STORM_RATE)
		return;

	finding = add_cause(host, verdict, MSR_STORM, WARNING,
			    textf("Xen refuses %ld MSR accesses a second",
				  host->refused_per_second));
	if (worst) {
		while (remedy->outcome && strcmp(remedy->outcome, worst->outcome))
			remedy++;
		append(finding->text, TEXT_SIZE, ": %s.", going);
		set_step(finding, host, remedy->advice, NULL);
	} else if (host->by_root) {
		append(finding->text, TEXT_SIZE, ". The module lists no register that storms.");
		set_step(finding, host, "With debugfs mounted, to see who asks,",
			 "cat /sys/kernel/debug/xen-msrshim/faults");
	} else {
		append(finding->text, TEXT_SIZE,
		       ". Only root can see the register and the caller.");
		set_step(finding, host, NULL, PROGRAM " --quick");
	}
}
