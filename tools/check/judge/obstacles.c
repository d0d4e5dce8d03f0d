// SPDX-License-Identifier: GPL-2.0-only
/* Whatever kept the check from its work. module.c covers NOT_LOADED, and guest.c IN_GUEST. */
#include "examiners.h"

#define LEAVE_PARKED	"To leave the parked pCPUs alone,"

static const struct {
	const char *text;	/* the finding's sentence, without its full stop */
	struct action action;
} obstacles[] = {
	[NOT_DOM0] = {
		.text = "This is not the dom0 of a Xen host",
		.action.words = "Run this check in dom0.",
	},
	[UNLOADED_MEANWHILE] = {
		.text = "xen-msrshim was unloaded during the check",
		.action.words = "To load the module again, which repairs throttled pCPUs at once,",
		.action.command = LOAD_MODULE,
	},
	[NOT_ROOT] = {
		.text = "Only root can measure the CPUs",
		.action.words = "Become root, or run " PROGRAM " --quick",
	},
	[NO_NOMINAL_SPEED] = {
		.text = "The CPUs' nominal speed is unknown",
		.action.words = "To check without measuring speeds, run " PROGRAM " --quick",
	},
	[TIMED_OUT] = {
		.text = "The check timed out",
		.action.words = "Give a longer --timeout.",
	},
	[GUESTS_RUNNING] = {
		.text = "Nothing was changed: waking parked pCPUs is not safe while a guest exists",
	},
	[GUESTS_NOT_KNOWN] = {
		.text = "Nothing was changed: xl list could not say whether guests run",
		.action.words = LEAVE_PARKED,
		.action.command = REPAIR,
	},
	[WAKE_FAILED] = {
		.text = "No repair was made: xen-hptool could not wake the parked pCPUs",
		.action.words = LEAVE_PARKED,
		.action.command = REPAIR,
	},
	[WAKER_KILLED] = {
		.text = "No repair was made: the process that wakes the parked pCPUs was killed",
		.action.words = "To try again,",
		.action.command = REPAIR_PARKED,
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
