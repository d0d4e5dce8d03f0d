// SPDX-License-Identifier: GPL-2.0-only
/* The judge's entry point: run each examiner of the table, and have rank.c make the verdict. */
#include "internal.h"

static void run_check(const struct check *check, const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct findings own = { 0 };
	const struct pcpu *pcpu;

	if (host->obstacle && !(check->despite & BIT(host->obstacle)))
		return;

	if (check->examine) {
		check->examine(facts, &own);
	} else {
		for_each_pcpu(pcpu, host)
			check->examine_pcpu(facts, pcpu, &own);
	}

	for (int i = 0; i < own.count; i++) {
		own.items[i]->check = check;
		push_finding(found, own.items[i]);
	}
}

void judge(const struct host *host, struct verdict *verdict)
{
	struct facts facts = gather_facts(host);
	struct findings found = { 0 };

	*verdict = (struct verdict) {
		.pcpus = pool_alloc(host->nr_pcpus * sizeof(*verdict->pcpus)),
		.domain_causes = pool_alloc(host->nr_domains * sizeof(*verdict->domain_causes)),
	};
	for (int i = 0; i < host->nr_pcpus; i++) {
		verdict->pcpus[i].slow = is_slow(&facts, &host->pcpus[i]);
		verdict->pcpus[i].small_core = is_small_core(&facts, &host->pcpus[i]);
	}

	for (int i = 0; i < nr_checks; i++)
		run_check(&checks[i], &facts, &found);
	rank(host, &found, verdict);
}

struct idset pcpus_with_cause(const struct host *host, const struct verdict *verdict, int bit)
{
	struct idset pcpus = { 0 };

	for (int i = 0; i < host->nr_pcpus; i++)
		if (verdict->pcpus[i].causes & BIT(bit))
			idset_add(&pcpus, host->pcpus[i].nr);
	return pcpus;
}
