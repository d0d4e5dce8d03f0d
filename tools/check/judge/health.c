// SPDX-License-Identifier: GPL-2.0-only
/* Findings about pCPUs for which no cause was found, which say no more than was seen. */
#include "internal.h"

/* Nobody has read or written its register, and no cause was found for it. */
static bool is_untouched(const struct scene *scene, const struct pcpu *pcpu)
{
	return scene->host->loaded && pcpu->state == STATE_UNKNOWN &&
	       !assessment_of(scene, pcpu)->explained && !is_low(scene->host, pcpu);
}

static bool is_unseen(const struct scene *scene, const struct pcpu *pcpu)
{
	return is_untouched(scene, pcpu) && (pcpu->mhz == NOT_KNOWN || scene->host->repaired);
}

static void sum_up(const struct scene *scene)
{
	const struct host *host = scene->host;
	bool verified = count_pcpus(host, is_verified(pcpu)) == scene->online;
	bool measured = !count_pcpus(host, is_unmeasured(pcpu)), one = scene->online == 1;
	/* A CPU that has turbo, and was not seen to use it, may have lost it. */
	bool full = !has_cause(scene, TURBO_OFF) &&
		    !count_pcpus(host, is_online(pcpu) && pcpu->policy.has_turbo &&
				 pcpu->mhz <= pcpu->policy.base * TURBO_RATIO);
	struct verdict *verdict = scene->verdict;
	const char *all = one ? "The one online pCPU" : textf("All %d online pCPUs", scene->online);

	if (!scene->online)
		set_step(add_finding(verdict, UNKNOWN, "The module lists no online pCPU."), host,
			 "To see its log,", "dmesg");
	else if (verdict->causes & host->accepted)
		add_finding(verdict, OK, "No cause was found but what is accepted.");
	else if (measured && verified && full)
		add_finding(verdict, OK, "%s %s at full speed.", all, one ? "runs" : "run");
	else if (measured)
		add_finding(verdict, OK, "%s %s near or above the nominal speed.%s", all,
			    one ? "runs" : "run",
			    scene->modulates ? " Clock modulation is switched off." : "");
	else if (!scene->modulates)
		add_finding(verdict, OK, "%s %s no sign of being slow.", all,
			    one ? "shows" : "show");
	else if (verified)
		add_finding(verdict, OK, "%s %s free of clock modulation.", all,
			    one ? "is" : "are");
	else
		add_finding(verdict, OK, "%s had clock modulation switched off.", all);
}

void judge_health(const struct scene *scene)
{
	const struct host *host = scene->host;
	struct verdict *verdict = scene->verdict;
	struct subject who = those(host, is_unseen(scene, pcpu));
	int tried;

	set_repair_step(about(who, verdict,
			      !host->measured && who.count == scene->online ? UNKNOWN : WARNING,
			      "%s %s neither read nor repaired, and may or may not be throttled.",
			      who.name, who.is),
			host,
			host->repaired ? "The repair did not get there. To try again," : NULL);
	judge_cures(host, verdict);

	who = those(host, is_untouched(scene, pcpu) && !is_unseen(scene, pcpu));
	set_repair_step(about(who, verdict, OK,
			      "%s %s near or above the nominal speed, but turbo can hide throttling, and this Xen does not show it.",
			      who.name, who.is), host, "To find out,");

	who = those(host, assessment_of(scene, pcpu)->small_core);
	tried = count_pcpus(host, assessment_of(scene, pcpu)->small_core && !has_gained(pcpu) &&
			    pcpu->state == STATE_CLEARED &&
			    (host->repaired || pcpu->throttled_count != NOT_KNOWN));
	about(who, verdict, OK,
	      "%s %s below the nominal speed, which is normal for a hybrid CPU's small cores%s.",
	      who.name, who.is, tried == who.count ? "; a repair gained nothing there" : "");
	if (!has_verdict(scene->verdict))
		sum_up(scene);
}
