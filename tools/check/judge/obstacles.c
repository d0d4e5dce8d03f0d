// SPDX-License-Identifier: GPL-2.0-only
/* Whatever kept the check from its work. module.c has the module that is not loaded. */
#include "examiners.h"

#define LEAVE_PARKED	{ "To leave the parked pCPUs alone,", REPAIR }

static const struct {
	const char *text;
	struct action action;
} obstacles[] = {
	[NOT_DOM0] = {
		"This is not the dom0 of a Xen host",
		{ .words = "Run this check in dom0." },
	},
	[UNLOADED_MEANWHILE] = {
		"xen-msrshim was unloaded during the check",
		{ "To load the module again, which repairs throttled pCPUs at once,", LOAD_MODULE },
	},
	[NOT_ROOT] = {
		"Only root can measure the CPUs",
		{ .words = "Become root, or run " PROGRAM " --quick" },
	},
	[NO_NOMINAL_SPEED] = {
		"The CPUs' nominal speed is unknown",
		{ .words = "To check without measuring speeds, run " PROGRAM " --quick" },
	},
	[TIMED_OUT] = {
		"The check timed out",
		{ .words = "Give a longer --timeout." },
	},
	[GUESTS_RUNNING] = {
		"Nothing was changed: waking parked pCPUs is not safe while a guest exists",
	},
	[GUESTS_NOT_KNOWN] = {
		"Nothing was changed: xl list could not say whether guests run",
		LEAVE_PARKED,
	},
	[WAKER_KILLED] = {
		"No repair was made: the process that wakes the parked pCPUs was killed",
		{ "To try again,", REPAIR_PARKED },
	},
	[WAKE_FAILED] = {
		"No repair was made: xen-hptool could not wake the parked pCPUs",
		LEAVE_PARKED,
	},
};

void examine_obstacle(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	const char *text = obstacles[host->obstacle].text;
	struct finding *finding;

	if (!text)
		return;
	if (host->obstacle == TIMED_OUT)
		text = formatted("%s after %d s", text, host->timeout);
	else if (host->detail[0] && host->obstacle != WAKER_KILLED)
		text = formatted("%s (%s)", text, host->detail);

	finding = add_finding(found, UNKNOWN, "%s.", text);
	if (host->obstacle == GUESTS_RUNNING)
		finding->step = parked_step(facts, "To repair them,");
	else
		finding->step.now = obstacles[host->obstacle].action;
}
