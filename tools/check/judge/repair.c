// SPDX-License-Identifier: GPL-2.0-only
/* Repairs: how this run's repair went, and what repairs have gained. */
#include "examiners.h"

/* A gain is the speed after a repair divided by the speed before it. */

/* Ending the mildest modulation, a duty of 87.5%, gains 1.14. */
#define NOTABLE_GAIN	1.10
/* Two measurements of the same speed never differ by this much. */
#define CERTAIN_GAIN	1.5

#define KEEP_LOADED	"Keep the module loaded; firmware may throttle the pCPUs again at each boot."

/* What shows that a repair made a pCPU faster. */
enum cure {
	NO_CURE,
	CURED_NOW,		/* this run's repair ended throttling */
	FASTER_NOW,		/* the pCPU is a little faster, but no throttling was found */
	CURED_EARLIER,		/* the module ended throttling before this run */
	ENDED_BY_ITSELF,	/* throttling was found earlier, and ended without a repair */
};

/* The least and the most that some pCPUs have gained. Both are 0 if no gain is known. */
struct gains {
	double least;
	double most;
};

/*
 * The pCPUs that share one enum cure. There are two figures for a repair. The module times the
 * moment of its write, so its figure is for the end of the modulation alone. The check measures
 * before and after, so its figure also has what the governor then did to the clock.
 */
struct cured {
	struct idset pcpus;
	struct gains by_module;
	struct gains by_check;
};

void examine_repair_error(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (!host->repair_error)
		return;
	finding = add_finding(found, UNKNOWN, "The repair failed: %s.",
			      strerror(host->repair_error));
	if (dom0_is_capped(host) && lacks_time(host->repair_error)) {
		finding->detail = "Xen caps dom0's CPU time.";
		finding->step = uncap_dom0_step(facts);
	} else if (host->repair_error == EBUSY) {
		finding->detail = WHY_BUSY;
		finding->step = repair_step(facts, FIND_HOG);
	} else {
		finding->step = repair_step(facts, "To try again,");
	}
}

static double measured_gain(const struct pcpu *pcpu)
{
	if (pcpu->mhz <= 0 || pcpu->mhz_before <= 0)
		return 0;
	return (double)pcpu->mhz / pcpu->mhz_before;
}

/* Whether this run's repair met throttling that the module had not counted yet. */
static bool count_rose(const struct pcpu *pcpu)
{
	return pcpu->count_before != NOT_KNOWN && pcpu->throttled_count > pcpu->count_before;
}

static enum cure cure_of(const struct pcpu *pcpu)
{
	enum msrshim_state state = pcpu->woken ? pcpu->state_awake : pcpu->state;
	bool written = state == MSRSHIM_REPAIRED || state == MSRSHIM_CLEARED;

	if (!is_treated_state(state))
		return NO_CURE;
	/* A large gain counts even where nothing was written: a sibling's repair can bring it. */
	if (measured_gain(pcpu) >= CERTAIN_GAIN)
		return CURED_NOW;
	if (written && (pcpu->state_before == MSRSHIM_THROTTLED || count_rose(pcpu)))
		return CURED_NOW;
	if (was_throttled(pcpu) && (written || pcpu->speedup > 0))
		return CURED_EARLIER;
	if (was_throttled(pcpu))
		return ENDED_BY_ITSELF;
	if (written && measured_gain(pcpu) >= NOTABLE_GAIN)
		return FASTER_NOW;
	return NO_CURE;
}

static void add_gain(struct gains *gains, double gain)
{
	if (gain <= 0)
		return;
	if (gains->least == 0 || gain < gains->least)
		gains->least = gain;
	if (gain > gains->most)
		gains->most = gain;
}

static struct cured find_cured(const struct host *host, enum cure cure)
{
	struct cured cured = { 0 };
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		double by_module = pcpu->speedup > 0 ? pcpu->speedup / 100.0 : 0;

		if (cure_of(pcpu) != cure)
			continue;
		idset_add(&cured.pcpus, pcpu->nr);
		add_gain(&cured.by_module, by_module);
		/* A parked thread, or one that dom0 cannot run on, has only the module's figure. */
		if (measured_gain(pcpu) >= NOTABLE_GAIN)
			add_gain(&cured.by_check, measured_gain(pcpu));
		else
			add_gain(&cured.by_check, by_module);
	}
	return cured;
}

/* A gain that rounds to less than 2 gets a second decimal. */
static const char *gain_text(double gain)
{
	if (gain < 1.95)
		return formatted("%.2f", gain);
	return formatted("%.1f", gain);
}

/* A mean would hide a pCPU that was far slower than the rest, so give the range. */
static const char *times_as_fast(struct gains gains)
{
	const char *least = gain_text(gains.least);
	const char *most = gain_text(gains.most);

	if (!strcmp(least, most))
		return formatted("%s times as fast", most);
	return formatted("%s to %s times as fast", least, most);
}

/* The module's figure has the same words in each sentence, so that a reader recognises it. */
static const char *repair_alone(const struct cured *cured)
{
	return formatted("the repair alone made %s %s", cured->pcpus.count == 1 ? "it" : "them",
			 times_as_fast(cured->by_module));
}

static bool is_set_to(const struct host *host, const char *name, const char *value)
{
	const struct setting *setting = find_setting(host, name);

	return setting && !strcmp(setting->value, value);
}

static bool came_back(const struct host *host, const struct pcpu *pcpu)
{
	/*
	 * A module load finds throttling once, and each resume may find it once more. The resumes
	 * are counted in Xen's log, so without that log the count proves nothing.
	 */
	if (host->xen_log && pcpu->throttled_count > 1 + host->resumes)
		return true;
	/* Or this run found it on a pCPU that was healthy when the module last looked. */
	return count_rose(pcpu) && is_treated_state(pcpu->state_before);
}

/* Why the module's defaults do not keep this host repaired, or NULL if they do. */
static const char *why_enforce(const struct host *host)
{
	if (!is_set_to(host, "enforce", "N") || !is_set_to(host, "repair", "Y"))
		return NULL;
	if (count_pcpus(host, is_online(pcpu) && came_back(host, pcpu)))
		return "Throttling has come back since the module was loaded.";
	/* The module leaves a level that may be deliberate, so this one may not have come back. */
	if (count_pcpus(host, is_online(pcpu) && pcpu->state_before == MSRSHIM_THROTTLED))
		return "The module had not cleared this throttling by itself.";
	return NULL;
}

static struct step step_after_cure(const struct facts *facts)
{
	const struct host *host = facts->host;
	const char *why = why_enforce(host);
	const char *when = "";
	struct step step = { 0 };

	if (!why) {
		step.now = say(KEEP_LOADED);
		return step;
	}
	if (is_set_to(host, "watch", "0"))
		when = " once watch is above 0";
	step.now = run(formatted("%s To have the module keep throttling off%s,", why, when),
		       "echo Y >" PARAMETERS "/enforce");
	step.lasting = store_settings(facts, "enforce=Y");
	step.caution = "Don't use enforce=Y where a BMC caps power or heat by modulation.";
	if (host->hypercall <= 0)
		step.caution = joined(step.caution, " ",
				      "On this Xen, enforce=Y also pauses dom0 now and then.");
	return step;
}

void examine_cured_now(const struct facts *facts, struct findings *found)
{
	struct cured cured = find_cured(facts->host, CURED_NOW);
	const char *result = "no longer throttled";
	struct finding *finding;

	if (!cured.pcpus.count)
		return;
	if (cured.by_check.most > 0)
		result = formatted("%s as before", times_as_fast(cured.by_check));
	finding = add_finding(found, OK, "Repaired: %s %s.", pcpus_are(&cured.pcpus), result);
	if (cured.by_module.most > 0 &&
	    strcmp(times_as_fast(cured.by_check), times_as_fast(cured.by_module)))
		finding->detail =
			formatted("That figure includes any change of the clock frequency; %s.",
				  repair_alone(&cured));
	finding->step = step_after_cure(facts);
}

static bool may_be_slow(const struct host *host, const struct pcpu *pcpu)
{
	return is_unmeasured(pcpu) || is_low(host, pcpu) || pcpu->state == MSRSHIM_THROTTLED ||
	       pcpu->state == MSRSHIM_HELD;
}

void examine_cured_earlier(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct cured cured = find_cured(host, CURED_EARLIER);
	const char *result = "the module switched the throttling off";
	const char *history;
	struct finding *finding;

	if (!cured.pcpus.count)
		return;
	if (cured.by_module.most > 0)
		result = repair_alone(&cured);
	history = formatted("%s throttled; %s.", pcpus_were(&cured.pcpus), result);

	if (count_pcpus(host, may_be_slow(host, pcpu))) {
		finding = add_finding(found, OK, "%s", history);
	} else {
		finding = add_finding(found, OK, "No pCPU is slow.");
		finding->detail = history;
	}
	finding->step = step_after_cure(facts);
}

void examine_faster_now(const struct facts *facts, struct findings *found)
{
	struct cured cured = find_cured(facts->host, FASTER_NOW);
	struct finding *finding;

	if (!cured.pcpus.count)
		return;
	finding = add_finding(found, OK, "%s %s as before the repair.", pcpus_are(&cured.pcpus),
			      times_as_fast(cured.by_check));
	finding->detail = "The module found no throttling, so the gain may be chance.";
}

void examine_ended_by_itself(const struct facts *facts __always_unused, const struct pcpu *pcpu,
			     struct findings *found)
{
	if (cure_of(pcpu) == ENDED_BY_ITSELF)
		add_for_pcpu(found, pcpu, NOTE, PCPUS_WERE,
			     "throttled earlier, but the throttling has ended.");
}

/* A small core looks like a throttled big one, so say if a repair has told them apart. */
void examine_small_core(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	bool was_timed = facts->host->repaired || pcpu->throttled_count != NOT_KNOWN;
	const char *proof = "";

	if (!is_small_core(facts, pcpu))
		return;
	if (pcpu->state == MSRSHIM_CLEARED && was_timed && cure_of(pcpu) == NO_CURE)
		proof = "; a repair gained nothing";
	add_for_pcpu(found, pcpu, OK, PCPUS_ARE,
		     "below the nominal speed, which is normal for a hybrid CPU's small cores%s.",
		     proof);
}
