// SPDX-License-Identifier: GPL-2.0-only
/* Notes about what does not slow the host now. */
#include "internal.h"

static void note_earlier(const struct scene *scene, struct subject who, const char *text)
{
	if (who.count && !has_cause(scene, OVERHEATING))
		add_finding(scene->verdict, NOTE, "%s %s %s", who.name, who.was, text);
}

static void note_earlier_limits(const struct scene *scene)
{
	const struct host *host = scene->host;

	note_earlier(scene, those(host, limits_earlier(pcpu) & (LIMIT_THERMAL | LIMIT_CRITICAL)),
		     "too hot at some time since the boot, but not now. Check the cooling under load.");
	note_earlier(scene, those(host, limits_earlier(pcpu) == LIMIT_PROCHOT),
		     "slowed by something outside the CPU (PROCHOT) at some time since the boot, but not now. A BMC can do that, and so can unplugging a charger.");
	/* The registers say more than the log, so the log speaks only where they are hidden. */
	note_earlier(scene, those(host, pcpu->logged_hot && pcpu->thermal_status == NOT_KNOWN),
		     "in Xen's log with \"Temperature above threshold\". Check the cooling under load.");
}

/* Firmware may keep the P-states for itself, which is a choice and no fault. */
static void note_missing_cpufreq(const struct scene *scene)
{
	enum cpufreq cpufreq = scene->host->cpufreq;
	struct finding *finding;

	if (cpufreq == CPUFREQ_WORKS || cpufreq == CPUFREQ_NOT_SEEN ||
	    has_cause(scene, NO_CPUFREQ))
		return;
	finding = add_finding(scene->verdict, NOTE, "Xen has no working cpufreq driver: ");
	explain_no_cpufreq(finding, scene->host);
	append(finding->text, TEXT_SIZE, ".");
	if (cpufreq == CPUFREQ_NO_P_STATES)
		finding->step[0] = '\0';
}

void add_notes(const struct scene *scene)
{
	note_earlier_limits(scene);
	note_missing_cpufreq(scene);
	if (scene->has_unrepaired_parked && scene->any_was_throttled &&
	    !has_cause(scene, PARKED_THREAD))
		set_parked_step(add_finding(scene->verdict, NOTE,
					    "%s %s parked, and cannot be checked. A throttled thread can slow its whole core.",
					    scene->parked.name, scene->parked.is),
				scene->host, "If the host is slow,");
}
