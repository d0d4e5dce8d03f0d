// SPDX-License-Identifier: GPL-2.0-only
/* Notes about what does not slow the host now. */
#include "internal.h"

static bool was_hot(const struct pcpu *pcpu)
{
	return limits_earlier(pcpu) & (LIMIT_THERMAL | LIMIT_CRITICAL);
}

static bool was_slowed_from_outside(const struct pcpu *pcpu)
{
	return limits_earlier(pcpu) == LIMIT_PROCHOT;
}

/* The registers say more than the log, so the log speaks only where they are hidden. */
static bool was_logged_hot(const struct pcpu *pcpu)
{
	return pcpu->logged_hot && pcpu->thermal_status == NOT_KNOWN;
}

static const struct {
	bool (*test)(const struct pcpu *pcpu);
	const char *text;	/* after "pCPU 1 was" or "pCPUs 1-2 were" */
	const char *advice;
} earlier[] = {
	{ was_hot, "too hot at some time since the boot, but not now",
	  "Check the cooling under load." },
	{ was_slowed_from_outside,
	  "slowed by something outside the CPU (PROCHOT) at some time since the boot, but not now",
	  "A BMC can do that, and so can unplugging a charger." },
	{ was_logged_hot, "in Xen's log with \"Temperature above threshold\"",
	  "Check the cooling under load." },
};

static void note_earlier_limits(const struct scene *scene)
{
	for (int i = 0; i < ARRAY_SIZE(earlier); i++) {
		struct subject who = those_that(scene->host, earlier[i].test);

		if (who.count && !has_cause(scene, "overheating"))
			set_step(add_finding(scene->verdict, NOTE, "%s %s %s.", who.name, who.was,
					     earlier[i].text),
				 scene->host, earlier[i].advice, NULL);
	}
}

/* Firmware may keep the P-states for itself, which is a choice and no fault. */
static void note_missing_cpufreq(const struct scene *scene)
{
	enum cpufreq cpufreq = scene->host->cpufreq;
	struct finding *finding;

	if (cpufreq == CPUFREQ_WORKS || cpufreq == CPUFREQ_NOT_SEEN ||
	    has_cause(scene, "no-cpufreq"))
		return;
	finding = add_finding(scene->verdict, NOTE,
			      "Xen has no working cpufreq driver, so the firmware alone sets the clock.");
	if (cpufreq == CPUFREQ_NOT_HANDED_OVER)
		set_step(finding, scene->host, "To give Xen the P-states,",
			 "modprobe xen-acpi-processor");
}

static void note_parked(const struct scene *scene)
{
	struct verdict *verdict = scene->verdict;
	struct finding *finding;

	if (!scene->has_unrepaired_parked || has_cause(scene, "parked"))
		return;
	finding = add_finding(verdict, NOTE,
			      "%s %s parked, and cannot be checked. A throttled thread can slow its whole core.",
			      scene->parked.name, scene->parked.is);
	/* A verdict that has no step of its own takes this one. */
	if (!verdict->findings[0].step[0])
		finding = &verdict->findings[0];
	set_parked_step(finding, scene->host, "If the host is slow, shut down every guest, and");
}

void add_notes(const struct scene *scene)
{
	note_earlier_limits(scene);
	note_missing_cpufreq(scene);
	note_parked(scene);
}
