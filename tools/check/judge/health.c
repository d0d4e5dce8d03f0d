// SPDX-License-Identifier: GPL-2.0-only
/* Findings about pCPUs for which no cause was found, which say no more than was seen. */
#include "internal.h"

/* Nobody has read or written its register, and no cause was found for it. */
static bool is_untouched(const struct scene *scene, const struct pcpu *pcpu)
{
	return pcpu->state == STATE_UNKNOWN && !assessment_of(scene, pcpu)->explained &&
	       !is_low(scene->host, pcpu);
}

static bool is_unseen(const struct scene *scene, const struct pcpu *pcpu)
{
	return is_untouched(scene, pcpu) && (pcpu->mhz == NOT_KNOWN || scene->host->repaired);
}

static bool is_unproven(const struct scene *scene, const struct pcpu *pcpu)
{
	return is_untouched(scene, pcpu) && !is_unseen(scene, pcpu);
}

static bool is_small_core(const struct scene *scene, const struct pcpu *pcpu)
{
	return assessment_of(scene, pcpu)->small_core;
}

static void judge_unseen(const struct scene *scene)
{
	struct subject who = those_for_which(scene, is_unseen);
	const struct host *host = scene->host;
	struct finding *finding;

	if (!who.count)
		return;
	finding = add_finding(scene->verdict,
			      !host->measured && who.count == scene->online ? UNKNOWN : WARNING,
			      "%s %s neither read nor repaired, and may or may not be throttled.",
			      who.name, who.is);
	set_repair_step(finding, host,
			host->repaired ? "The repair did not get there. To try again," : NULL);
}

static void judge_unproven(const struct scene *scene)
{
	struct subject who = those_for_which(scene, is_unproven);
	struct finding *finding;

	if (!who.count)
		return;
	finding = add_finding(scene->verdict, OK,
			      "%s %s near or above the nominal speed, but turbo can hide throttling, and this Xen does not show it.",
			      who.name, who.is);
	set_repair_step(finding, scene->host, "To find out,");
}

static void judge_small_cores(const struct scene *scene)
{
	struct subject who = those_for_which(scene, is_small_core);
	const struct host *host = scene->host;
	bool gained_nothing = true;
	const struct pcpu *pcpu;

	if (!who.count)
		return;
	for_each_pcpu(pcpu, host)
		if (is_small_core(scene, pcpu))
			gained_nothing &= !has_gained(pcpu) && pcpu->state == STATE_CLEARED &&
					  (host->repaired || pcpu->throttled_count != NOT_KNOWN);
	add_finding(scene->verdict, OK,
		    "%s %s slower than the others, which is normal for a hybrid CPU's small cores%s.",
		    who.name, who.is, gained_nothing ? "; a repair gained nothing there" : "");
}

static void sum_up(const struct scene *scene)
{
	const struct host *host = scene->host;
	bool verified = those_that(host, is_verified).count == scene->online;
	bool measured = !those_that(host, is_unmeasured).count, one = scene->online == 1;
	struct verdict *verdict = scene->verdict;
	char all[WORD_SIZE] = "";

	if (one)
		append(all, sizeof(all), "The one online pCPU");
	else
		append(all, sizeof(all), "All %d online pCPUs", scene->online);

	if (!scene->online)
		set_step(add_finding(verdict, UNKNOWN, "The module lists no online pCPU."), host,
			 "To see its log,", "dmesg");
	else if (measured && verified && !has_cause(scene, "turbo-off"))
		add_finding(verdict, OK, "%s %s at full speed.", all, one ? "runs" : "run");
	else if (measured)
		add_finding(verdict, OK,
			    "%s %s near or above the nominal speed, with clock modulation switched off.",
			    all, one ? "runs" : "run");
	else if (verified)
		add_finding(verdict, OK, "%s %s free of clock modulation.", all,
			    one ? "is" : "are");
	else
		add_finding(verdict, OK, "%s had clock modulation switched off.", all);
}

void judge_health(const struct scene *scene)
{
	judge_unseen(scene);
	judge_cures(scene->host, scene->verdict);
	judge_unproven(scene);
	judge_small_cores(scene);
	if (!has_verdict(scene->verdict))
		sum_up(scene);
}
