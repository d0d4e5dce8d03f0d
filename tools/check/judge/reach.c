// SPDX-License-Identifier: GPL-2.0-only
/* pCPUs that dom0 could not measure or repair, each with the reason. */
#include "examiners.h"

#define STARVED_BY_CAP	"dom0 got too little CPU time, and Xen caps dom0 at %ld%% of a CPU"

#define WITHOUT_MEASURING \
	{ .words = "To check without measuring speeds,", .command = PROGRAM " --quick" }

/* What an error from the module's "speed" file means. */
static const struct hindrance {
	int error;		/* the errno, or 0 for an error that the table lacks */
	bool is_permanent;	/* no pCPU can be measured, however often one tries */
	const char *text;	/* the reason, worded to follow a colon */
	const char *detail;	/* a further sentence, or NULL */
	struct action action;
} hindrances[] = {
	{
		.error = EPERM,
		.is_permanent = true,
		.text = "the module was loaded with pin=N",
		.action = WITHOUT_MEASURING,
	}, {
		.error = EOPNOTSUPP,
		.is_permanent = true,
		.text = "a PVH dom0 cannot choose its pCPU",
		.action = WITHOUT_MEASURING,
	}, {
		.error = EHOSTUNREACH,
		.text = "Xen will not run dom0 there",
		.detail =
			"dom0 cannot run on a pCPU in another cpupool, or on a core's second thread under sched-gran=core.",
		.action.words =
			"Move each of those pCPUs into the cpupool of dom0 and repair again, or let xen-msrshim-livepatch add the hypercall. To see the pools,",
		.action.command = "xl cpupool-list -c",
	}, {
		.error = ETIMEDOUT,
		.text = "the measurement timed out, because dom0 got too little time there",
		.action = { .words = "When the guests are less busy,", .command = PROGRAM },
	}, {
		.error = EBUSY,
		.text = "dom0 could not be paused and pinned there in time",
		.detail = WHY_BUSY,
		.action = { .words = FIND_HOG, .command = PROGRAM },
	}, {
		.error = ENODEV,
		.text = "a CPU hotplug or a reload of the module interrupted the measurement",
		.action = { .words = "To try again,", .command = PROGRAM },
	},
};

static bool is_starved_by_cap(const struct host *host, const struct pcpu *pcpu)
{
	return dom0_is_capped(host) && lacks_time(pcpu->speed_error);
}

static struct hindrance hindrance_of(const struct host *host, const struct pcpu *pcpu)
{
	struct hindrance hindrance = { .action = WITHOUT_MEASURING };

	if (is_starved_by_cap(host, pcpu)) {
		hindrance.error = pcpu->speed_error;
		hindrance.text = formatted(STARVED_BY_CAP, host->domains[0].cap_percent);
		return hindrance;
	}

	hindrance.text = strerror(pcpu->speed_error);
	for (int i = 0; i < ARRAY_SIZE(hindrances); i++)
		if (hindrances[i].error == pcpu->speed_error)
			hindrance = hindrances[i];
	if (hindrance.is_permanent && host->pinning == PINS_LEFT_OUT)
		hindrance.text = "the module was built without CONFIG_XEN_MSRSHIM_PIN";
	if (hindrance.is_permanent && host->pinning == PINS_UNSAFE)
		hindrance.text = "Xen's scheduler is not known to be safe for pinning dom0";
	return hindrance;
}

static struct finding *add_unmeasured(const struct facts *facts, const struct pcpu *pcpu,
				      const char *why, struct findings *found)
{
	if (!facts->any_measured)
		return add_for_pcpu(found, pcpu, UNKNOWN, NO_SUBJECT,
				    "No pCPU could be measured: %s.", why);
	if (pcpu->state == MSRSHIM_UNREACHABLE)
		return add_for_pcpu(found, pcpu, WARNING, PCPUS_ARE,
				    "out of reach, and may or may not be throttled: %s.", why);
	return add_for_pcpu(found, pcpu, WARNING, PCPUS, "could not be measured: %s.", why);
}

void examine_speed_error(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	const struct host *host = facts->host;
	struct hindrance hindrance;
	struct finding *finding;

	if (!is_online(pcpu) || !pcpu->speed_error)
		return;
	hindrance = hindrance_of(host, pcpu);

	/* Where measuring is never possible, a repair that was read back has still done its job. */
	if (is_verified(pcpu) &&
	    (facts->any_measured || (hindrance.is_permanent && host->repaired))) {
		finding = add_for_pcpu(found, pcpu, NOTE, PCPUS_ARE,
				       "not throttled, but could not be measured: %s.",
				       hindrance.text);
		finding->detail = hindrance.detail;
		return;
	}

	finding = add_unmeasured(facts, pcpu, hindrance.text, found);
	finding->detail = hindrance.detail;
	if (pcpu->state == MSRSHIM_UNREACHABLE &&
	    (hindrance.is_permanent || !hindrance.error || host->schedules_cores)) {
		finding->step = out_of_reach_step(facts);
	} else if (is_starved_by_cap(host, pcpu)) {
		finding->step = uncap_dom0_step(facts);
		/* A cap that dom0 is seen to reach has a finding of its own, which says more. */
		finding->yields = is_held_by_cap(host, &host->domains[0]);
	} else {
		finding->step.now = hindrance.action;
	}
}

/* The call of xenpm whose failure hides the speed of a pCPU that may be busy, or NULL. */
static const char *hiding_call(const struct host *host, const struct pcpu *pcpu)
{
	const struct activity *activity = &pcpu->activity;

	if (activity->busy_percent == NOT_KNOWN)
		return host->failed_xenpm;
	/* Xen's average would not show an idle pCPU's speed anyway. */
	if (activity->busy_percent >= MOSTLY_IDLE_PERCENT && pcpu->policy.known &&
	    activity->given_mhz == NOT_KNOWN)
		return "xenpm get-cpufreq-average";
	return NULL;
}

void examine_xenpm_failure(const struct facts *facts, const struct pcpu *pcpu,
			   struct findings *found)
{
	const char *call = hiding_call(facts->host, pcpu);
	struct finding *finding;

	if (!call || !is_unmeasured(pcpu) || facts->host->measured)
		return;
	finding = add_for_pcpu(found, pcpu, UNKNOWN, PCPUS, "may be slow: %s gave no answer.",
			       call);
	finding->step.now = run("To see why,", call);
	if (facts->host->loaded)
		finding->step.otherwise = run("measure without Xen's figures:",
					      PROGRAM " --measure");
	finding->yields = true;
}

/* This covers each unreachable pCPU that has no error for examine_speed_error() to explain. */
void examine_unreachable(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (pcpu->state != MSRSHIM_UNREACHABLE || pcpu->speed_error || is_slow(facts, pcpu))
		return;
	finding = add_for_pcpu(found, pcpu, WARNING, PCPUS_WERE,
			       "out of reach of the last repair, and may or may not be throttled.");
	if (host->repaired || host->schedules_cores)
		finding->step = out_of_reach_step(facts);
	else
		finding->step = repair_step(facts, "To try again, and to learn why if it fails,");
}

/* The module has neither read nor written the pCPU's register, and the pCPU has no cause. */
void examine_untouched(const struct facts *facts, const struct pcpu *pcpu, struct findings *found)
{
	const struct host *host = facts->host;
	enum level level = WARNING;
	struct finding *finding;

	if (!host->loaded || pcpu->state != MSRSHIM_UNKNOWN || is_low(host, pcpu) ||
	    limits_now(pcpu) & HEAT_LIMITS)
		return;

	if (pcpu->mhz != NOT_KNOWN && !host->repaired) {
		finding = add_for_pcpu(found, pcpu, OK, PCPUS_ARE,
				       "near or above the nominal speed, but turbo can hide throttling, which dom0 cannot read on this Xen.");
		finding->step = repair_step(facts, "To find out,");
		return;
	}
	if (!host->measured && !facts->any_measured && facts->all_untouched)
		level = UNKNOWN;
	finding = add_for_pcpu(found, pcpu, level, PCPUS_ARE,
			       "neither checked nor repaired, and may or may not be throttled.");
	finding->step = repair_step(facts, host->repaired ? REPAIR_MISSED : NULL);
}
