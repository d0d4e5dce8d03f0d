// SPDX-License-Identifier: GPL-2.0-only
/* Findings about the installation, and about whatever kept the check from its work. */
#include <string.h>

#include "internal.h"

#define LOAD	"modprobe xen-msrshim"

/* Without a release, both commands would build for the running kernel. */
static void set_build_step(struct finding *finding, const struct host *host, const char *release)
{
	char advice[LINE_SIZE] = "", command[LINE_SIZE] = "";

	if (host->setup.from_module_rpm) {
		set_step(finding, host,
			 "Build xen-msrshim-module for that kernel with make rpm KDIR=DIR, copy it here, and",
			 "rpm -i xen-msrshim-module-*.rpm");
		return;
	}

	if (!release && host->setup.in_newest_kernel)
		append(advice, sizeof(advice),
		       "Boot the newest kernel, or install this one's headers,");
	else
		append(advice, sizeof(advice), "Install that kernel's headers,");

	if (host->setup.without_dkms) {
		append(advice, sizeof(advice), " go to xen-msrshim's source, and");
		append(command, sizeof(command), "make install DKMS=no%s%s",
		       release ? " KVER=" : "", release ? release : "");
	} else {
		append(advice, sizeof(advice), " and");
		append(command, sizeof(command), "dkms autoinstall%s%s",
		       release ? " -k " : "", release ? release : "");
	}
	set_step(finding, host, advice, command);
}

static const char * const slips[] = {
	[BARE_SWITCH] = "has no value, and so means N",
	[VALUE_APART] = "has a value that stands apart, which the module does not see",
	[LAX_VALUE] = "is no plain yes or no",
	[TRAILING_COMMENT] =
		"is no comment to modprobe, and no setting after it can switch a write on",
	[SECOND_RULES] = "replaces the rules before it",
	[UNKNOWN_NAME] = "is none of those in xen-msrshim(4), and is ignored",
	[WRONG_MODULE] = "is not the module's name, so the line is ignored",
	[UNREAD_FILE] = "is ignored, since the file's name does not end in .conf",
};

static void note_doubt(struct verdict *verdict, const struct doubt *doubt)
{
	struct finding *finding = add_finding(verdict, NOTE, "The setting \"%s\" (%s) %s.",
					      doubt->words, doubt->place, slips[doubt->slip]);

	if (doubt->slip == UNREAD_FILE)
		append(finding->step, TEXT_SIZE, "Rename the file. ");
	if (doubt->slip == TRAILING_COMMENT)
		append(finding->step, TEXT_SIZE, "Give the comment a line of its own. ");
	/* A line that is cut off would be copied as it stands. */
	if (!doubt->corrected[0] || strlen(doubt->corrected) > TEXT_SIZE - WORD_SIZE)
		append(finding->step, TEXT_SIZE, "Correct that, or take it out.");
	else
		append(finding->step, TEXT_SIZE, "Write:%s%s",
		       doubt->in_file ? " options xen-msrshim" : "", doubt->corrected);
}

void judge_setup(const struct host *host, struct verdict *verdict)
{
	const char *release = host->setup.kernel_without;
	struct finding *finding;

	for (int i = 0; i < host->nr_doubts; i++)
		note_doubt(verdict, &host->doubts[i]);
	if (!release[0])
		return;
	finding = add_finding(verdict, WARNING,
			      "xen-msrshim is missing from the newest installed kernel, %s.",
			      release);
	set_build_step(finding, host, release);
}

static void judge_not_loaded(const struct host *host, struct verdict *verdict)
{
	const struct setup *setup = &host->setup;
	char advice[TEXT_SIZE] = "";
	struct finding *finding;

	finding = add_finding(verdict, UNKNOWN, "xen-msrshim is not loaded");
	if (setup->refused == BAD_SIGNATURE) {
		append(finding->text, TEXT_SIZE,
		       ", and the kernel has refused a module that is not signed with a key that it trusts.");
		set_step(finding, host, "Enrol the key that DKMS signs with, and", LOAD);
	} else if (setup->refused) {
		append(finding->text, TEXT_SIZE, "%s: %s", setup->refused == BAD_SETTING ?
		       ", because its last load failed" : ", and its last message was an error",
		       setup->refusal);
		if (setup->settings[0] && setup->refused == BAD_SETTING)
			append(advice, sizeof(advice), "Correct %s, and", setup->settings);
		else
			append(advice, sizeof(advice), "Once that is put right,");
		set_step(finding, host, advice, LOAD);
	} else if (!setup->in_running_kernel) {
		append(finding->text, TEXT_SIZE, ", and is missing from the running kernel.");
		set_build_step(finding, host, NULL);
		append(finding->step, TEXT_SIZE, " && " LOAD);
	} else if (setup->settings[0]) {
		append(finding->text, TEXT_SIZE, ". A mistake in its settings would stop it.");
		append(advice, sizeof(advice), "Look at %s, and", setup->settings);
		set_step(finding, host, advice, LOAD);
	} else {
		append(finding->text, TEXT_SIZE, ".");
		set_step(finding, host, "To load it, which repairs at once,", LOAD);
	}
	judge_setup(host, verdict);
}

void judge_obstacle(const struct host *host, struct verdict *verdict)
{
	struct finding *finding;

	switch (host->obstacle) {
	case NO_OBSTACLE:
		break;
	case NOT_DOM0:
		finding = add_finding(verdict, UNKNOWN, "This is not the dom0 of a Xen host.");
		set_step(finding, host, "Run this in dom0.", NULL);
		break;
	case NOT_LOADED:
		judge_not_loaded(host, verdict);
		break;
	case UNLOADED_MEANWHILE:
		finding = add_finding(verdict, UNKNOWN,
				      "xen-msrshim was unloaded during the check.");
		set_step(finding, host, "To load it again, which repairs at once,", LOAD);
		break;
	case NOT_ROOT:
		finding = add_finding(verdict, UNKNOWN, "Only root can measure the CPUs.");
		set_step(finding, host, "Become root, or run " PROGRAM " --quick", NULL);
		break;
	case NO_NOMINAL_SPEED:
		finding = add_finding(verdict, UNKNOWN, "The CPUs' nominal speed is unknown.");
		set_step(finding, host, "To go by the states alone, run " PROGRAM " --quick", NULL);
		break;
	case TIMED_OUT:
		finding = add_finding(verdict, UNKNOWN, "The check timed out after %d s.",
				      host->timeout);
		set_step(finding, host, "Give a longer --timeout.", NULL);
		break;
	case GUESTS_RUNNING:
		finding = add_finding(verdict, UNKNOWN,
				      "Nothing was changed: waking parked pCPUs is not safe while a guest exists (%s).",
				      host->detail);
		set_step(finding, host, "Shut down every guest, and", PROGRAM " --repair --parked");
		break;
	case GUESTS_NOT_KNOWN:
		finding = add_finding(verdict, UNKNOWN,
				      "Nothing was changed: xl list could not say whether guests run (%s).",
				      host->detail);
		set_step(finding, host, "To leave the parked pCPUs alone,", PROGRAM " --repair");
		break;
	case PARKED_NOT_KNOWN:
		finding = add_finding(verdict, UNKNOWN,
				      "Nothing was changed: the loaded module is too old to say which pCPUs are parked.");
		set_step(finding, host, "To load the installed one,",
			 "modprobe -r xen-msrshim && " LOAD);
		break;
	case KEEPER_KILLED:
		finding = add_finding(verdict, UNKNOWN,
				      "No repair was made: the process that wakes the parked pCPUs was killed.%s",
				      host->park_command[0] ? "" : " They are parked again.");
		set_step(finding, host, "To try again,", PROGRAM " --repair --parked");
		break;
	case WAKE_FAILED:
		finding = add_finding(verdict, UNKNOWN,
				      "No repair was made: xen-hptool could not wake the parked pCPUs (%s).",
				      host->detail);
		set_step(finding, host, "To leave the parked pCPUs alone,", PROGRAM " --repair");
		break;
	}
}
