// SPDX-License-Identifier: GPL-2.0-only
/* What could not be seen. An OK says that in its own sentence, which a monitoring system shows. */
#include "internal.h"

#define add_item(list, what, why)	append_after("; ", list, TEXT_SIZE, "%s (%s)", what, why)

static const char *why_unmeasured(const struct host *host)
{
	if (!host->loaded)
		return "not busy, so that takes xen-msrshim";
	if (count_pcpus(host, pcpu->resting))
		return "too little load for Xen's governor to raise it";
	if (host->measured)
		return "see the notes";
	if (!host->by_root)
		return "that takes root";
	return host->cpufreq == CPUFREQ_WORKS ? "not busy, so that takes --measure" :
						"that takes --measure";
}

void add_blind_spots(const struct scene *scene)
{
	const struct host *host = scene->host;
	struct subject unmeasured = those(host, is_unmeasured(pcpu));
	struct finding *first = &scene->verdict->findings[0];
	char list[TEXT_SIZE] = "";

	if (unmeasured.count)
		add_item(list, textf("the speed of %s", unmeasured.name), why_unmeasured(host));
	if (!host->repaired && count_pcpus(host, pcpu->state == STATE_CLEARED))
		add_item(list, "whether clock modulation came back", "this Xen hides it");
	if (count_pcpus(host, is_online(pcpu) && pcpu->thermal_status == NOT_KNOWN))
		add_item(list, "thermal and power limits",
			 !host->loaded && scene->modulates ? "that takes xen-msrshim" :
			 host->by_root ? "this Xen or CPU does not show them" : "that takes root");
	if (host->cpufreq_unseen[0])
		add_item(list, "Xen's cpufreq", host->cpufreq_unseen);
	else if (host->cpufreq == CPUFREQ_NOT_SEEN)
		add_item(list, "Xen's cpufreq, caps and waiting vCPUs", "that takes root");
	if (host->domains_unseen)
		add_item(list, "caps and waiting vCPUs", "xl did not show them");

	if (first->level == OK && host->samples && !host->domains_unseen &&
	    !has_cause(scene, CPU_CAP) && !has_cause(scene, CPU_CONTENTION))
		append(first->text, TEXT_SIZE, " No vCPU is kept waiting.");
	if (list[0] && first->level == OK) {
		scene->verdict->seen_length = strlen(first->text);
		append(first->text, TEXT_SIZE, " Could not see: %s.", list);
	} else if (list[0] && (has_cause(scene, UNEXPLAINED) || has_cause(scene, HARDWARE))) {
		add_finding(scene->verdict, NOTE, "Could not see: %s.", list);
	}
}
