// SPDX-License-Identifier: GPL-2.0-only
/* A cause or a note: Xen has no working cpufreq driver, and so cannot change the clock. */
#include "examiners.h"

#define LET_OS_CONTROL	"open the firmware's setup, and either let the OS control CPU power management or choose a performance profile."
#define REMOVE_NONE	"remove any cpufreq=none from Xen's command line, and reboot."
#define ONLY_HWP	"by default this Xen tries only its HWP driver, which has not started"

struct diagnosis {
	const char *reason;	/* why Xen has no driver, as the end of a sentence */
	struct action fix;	/* the remedy, worded to follow a comma */
};

static bool lacks_p_states(const struct facts *facts)
{
	/* A built-in xen-acpi-processor has already given Xen all that the firmware offers. */
	if (facts->host->cpufreq == CPUFREQ_NOT_HANDED_OVER)
		return facts->distro->has_acpi_processor_built_in;
	return facts->host->cpufreq == CPUFREQ_NO_P_STATES;
}

static bool lacks_acpi_processor(const struct facts *facts)
{
	return facts->host->cpufreq == CPUFREQ_NOT_HANDED_OVER && !lacks_p_states(facts);
}

static struct diagnosis diagnose(const struct facts *facts)
{
	const struct host *host = facts->host;
	const char *option = host->cpufreq_option;
	struct diagnosis diagnosis = { .fix = say(LET_OS_CONTROL) };

	if (lacks_p_states(facts)) {
		diagnosis.reason = "the firmware gives Xen no P-states";
	} else if (lacks_acpi_processor(facts)) {
		diagnosis.reason = "Xen has no P-states until xen-acpi-processor is loaded";
	} else if (option[0] && !starts_with(option, "cpufreq=xen")) {
		diagnosis.reason = formatted("Xen's command line has %s", option);
		diagnosis.fix = at_next_boot(set_xen_option(facts, "cpufreq", "xen"));
	} else if (!option[0] && facts->distro->tries_only_hwp && !host->cpu.is_amd) {
		diagnosis.reason = ONLY_HWP;
		diagnosis.fix = at_next_boot(set_xen_option(facts, "cpufreq", "xen"));
	} else {
		diagnosis.reason = "its cpufreq driver is not enabled";
		if (!host->has_command_line)
			diagnosis.fix = say(REMOVE_NONE);
	}
	return diagnosis;
}

static struct step driver_step(const struct facts *facts, struct action fix)
{
	if (lacks_acpi_processor(facts)) {
		return (struct step) {
			.now = run(NULL, "modprobe xen-acpi-processor"),
			.lasting = load_at_boot(facts, "xen-acpi-processor"),
			.otherwise = fix,
		};
	}
	fix.words = joined("To give Xen a cpufreq driver,", " ", fix.words);
	return (struct step) { .now = fix };
}

void examine_no_cpufreq(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	struct diagnosis diagnosis;
	struct finding *finding;

	if (!is_too_low(facts, pcpu) || !lacks_cpufreq(facts->host) ||
	    may_have_the_gaps(facts, pcpu))
		return;
	/* On a host that was found throttled, an unreachable sibling is the likelier cause. */
	if (facts->any_was_throttled && has_unreachable_sibling(facts, pcpu))
		return;

	diagnosis = diagnose(facts);
	finding = add_slow_pcpu(found, facts, pcpu,
				formatted(", and Xen cannot raise the clock: %s.",
					  diagnosis.reason));
	finding->step = driver_step(facts, diagnosis.fix);

	/* Throttling that came back would look the same, and a repair needs no reboot. */
	if (!lacks_acpi_processor(facts) && repair_may_help(facts, pcpu)) {
		finding->step = repair_step(facts, "To rule clock modulation out first,");
		finding->step.otherwise = diagnosis.fix;
	}
}

void advise_missing_driver(const struct facts *facts, struct finding *finding)
{
	struct diagnosis diagnosis = diagnose(facts);

	finding->detail = formatted("Xen cannot raise the clock: %s.", diagnosis.reason);
	finding->step = driver_step(facts, diagnosis.fix);
}

void examine_missing_driver(const struct facts *facts, struct findings *found)
{
	struct diagnosis diagnosis;
	struct finding *finding;

	if (!lacks_cpufreq(facts->host))
		return;
	diagnosis = diagnose(facts);
	finding = add_finding(found, NOTE, "Xen has no working cpufreq driver: %s.",
			      diagnosis.reason);
	/* Firmware may keep the P-states for itself, which is a choice and no fault. */
	if (!lacks_p_states(facts))
		finding->step = driver_step(facts, diagnosis.fix);
}
