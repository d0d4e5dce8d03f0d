// SPDX-License-Identifier: GPL-2.0-only
/* What only a guest is told. Its owner may have no dom0, so the steps go to the provider. */
#include "examiners.h"

/* A busy guest that loses this share of the time that it wants gets a warning. */
#define STEAL_PERCENT	20
/* A guest that wants fewer ticks in a second is idle. Its short waits at wake-up do no harm. */
#define BUSY_TICKS	50

#define CURRENT_CLOCKSOURCE	CLOCKSOURCE "/current_clocksource"

void examine_steal(const struct facts *facts, struct findings *found)
{
	const struct own_domain *own = &facts->host->own;
	struct finding *finding;
	long percent;

	if (own->wanted_ticks < BUSY_TICKS)
		return;
	percent = 100 * own->stolen_ticks / own->wanted_ticks;
	if (percent < STEAL_PERCENT)
		return;
	finding = add_finding(found, WARNING,
			      "This guest got %ld%% less CPU time than it wanted (steal time).",
			      percent);
	finding->detail = "A guest cannot see whether a cap or other guests took that time.";
	finding->step = provider_step("how much steal time this guest has");
}

/* Without a sample, nothing is known of the CPU's speed. */
void examine_unsampled_guest(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (host->obstacle != IN_GUEST || facts->sample_is_healthy || facts->sample_has_gaps)
		return;
	finding = add_finding(found, UNKNOWN, "This Xen guest's CPU could not be judged: %s.",
			      why_no_sample(&host->sample));
	if (host->sample.tsc_is_emulated)
		finding->step.now = say("Ask the provider to run this check in the host's dom0.");
	else
		finding->step.now = run("When this guest is less busy,", PROGRAM);
	finding->yields = true;
}

void examine_guest_scope(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;

	if (host->obstacle == IN_GUEST && host->own.steal_percent != NOT_KNOWN)
		add_finding(found, NOTE, "This Xen guest's steal time is %ld%%.",
			    host->own.steal_percent);
}

void examine_clocksource(const struct facts *facts, struct findings *found)
{
	struct finding *finding;

	if (!facts->host->own.could_use_tsc)
		return;
	finding = add_finding(found, NOTE,
			      "This guest keeps time by the clocksource xen, which can make each gettimeofday() a system call.");
	finding->step = (struct step) {
		.now = run("If programs ask for the time very often,",
			   "echo tsc >" CURRENT_CLOCKSOURCE),
		.lasting = say("add clocksource=tsc to the kernel's command line."),
		.caution =
			"With tsc, the time can jump after a live migration or a suspend. Don't use tsc in a guest that is migrated or suspended.",
	};
}
