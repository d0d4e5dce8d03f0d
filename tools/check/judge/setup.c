// SPDX-License-Identifier: GPL-2.0-only
/* Findings about the installation, and about whatever kept the check from its work. */
#include "internal.h"

#define LOAD	"modprobe xen-msrshim"

/* Without a release, both commands would build for the running kernel. */
static void set_build_step(struct finding *finding, const struct host *host, const char *release)
{
	bool by_make = host->setup.without_dkms;

	if (host->setup.from_module_rpm)
		set_step(finding, host,
			 "Build xen-msrshim-module for that kernel with make rpm KDIR=DIR, copy it here, and",
			 textf("rpm -i xen-msrshim-module-*.rpm%s", release ? "" : " && " LOAD));
	else if (by_make || host->setup.by_dkms)
		set_step(finding, host,
			 textf("%s headers,%s and", !release && host->setup.in_newest_kernel ?
			       "Boot the newest kernel, or install this one's" :
			       "Install that kernel's",
			       by_make ? " go to xen-msrshim's source," : ""),
			 textf("%s %s%s", by_make ? "make install DKMS=no" : "dkms autoinstall",
			       !release ? "&& " : by_make ? "KVER=" : "-k ", release ?: LOAD));
	else
		set_step(finding, host, "Install it as Documentation/install.rst says.", NULL);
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

static void note_lost(const struct host *host, struct verdict *verdict)
{
	char words[STORED_SIZE] = "";

	for (const struct setting *s = host->settings; s < host->settings + host->nr_settings; s++)
		if (s->will_be_lost)
			append_after(host->setup.built_in ? " xen_msrshim." : " ", words,
				     sizeof(words), "%s=%s%s", s->name,
				     s->stored[0] && !strcmp(s->name, "rules") ? "+" : "",
				     strcmp(s->name, "epb") ? s->value :
				     textf("%ld", host->energy_perf_bias));
	/* A line that is cut off would be copied as it stands. */
	if (strlen(words) > LINE_SIZE)
		add_finding(verdict, NOTE,
			    "The next load will lose settings that are not stored, among them rules=.");
	else if (words[0])
		add_finding(verdict, NOTE, "The next load will lose settings. To keep them, %s.",
			    put_setting(NEW_TEXT, host, words));
}

void judge_setup(const struct host *host, struct verdict *verdict)
{
	const char *release = host->setup.kernel_without;
	struct finding *finding;

	for (int i = 0; i < host->nr_doubts; i++)
		note_doubt(verdict, &host->doubts[i]);
	note_lost(host, verdict);
	if (!release[0] || (!host->loaded && !host->obstacle))
		return;
	finding = add_finding(verdict, WARNING,
			      "xen-msrshim is missing from the newest installed kernel, %s.",
			      release);
	set_build_step(finding, host, release);
}

static void judge_not_loaded(const struct host *host, struct verdict *verdict, enum level level)
{
	const struct setup *setup = &host->setup;
	struct finding *finding = add_finding(verdict, level, "xen-msrshim is not loaded");

	if (setup->refused == BAD_SIGNATURE) {
		append(finding->text, TEXT_SIZE,
		       ", and the kernel has refused a module that is not signed with a key that it trusts.");
		set_step(finding, host, "Enrol the key that DKMS signs with, and", LOAD);
	} else if (setup->refused) {
		append(finding->text, TEXT_SIZE, "%s: %s", setup->refused == BAD_SETTING ?
		       ", because its last load failed" : ", and its last message was an error",
		       setup->refusal);
		set_step(finding, host, setup->settings[0] && setup->refused == BAD_SETTING ?
			 textf("Correct %s, and", setup->settings) : "Once that is put right,",
			 LOAD);
	} else if (!setup->in_running_kernel) {
		append(finding->text, TEXT_SIZE, ", and is missing from the running kernel.");
		set_build_step(finding, host, NULL);
	} else if (setup->settings[0]) {
		append(finding->text, TEXT_SIZE, ". A mistake in its settings would stop it.");
		set_step(finding, host, textf("Look at %s, and", setup->settings), LOAD);
	} else {
		append(finding->text, TEXT_SIZE, ".");
		set_step(finding, host, "To load it, which repairs at once,", LOAD);
	}
}

/* Xen alone cannot rule clock modulation out, but a cause that it shows comes first. */
void judge_module(const struct scene *scene)
{
	if (!scene->host->loaded && (scene->modulates || scene->host->setup.refused == BAD_SETTING))
		judge_not_loaded(scene->host, scene->verdict,
				 has_verdict(scene->verdict) || !scene->modulates ? NOTE : UNKNOWN);
}

#define LEAVE_PARKED	"To leave the parked pCPUs alone,", PROGRAM " --repair"

/* What another program said about it follows the text. */
static const struct {
	const char *text, *advice, *command;
} obstacles[] = {
	[NOT_DOM0] = { "This is not the dom0 of a Xen host", "Run this in dom0.", NULL },
	[UNLOADED_MEANWHILE] = { "xen-msrshim was unloaded during the check",
		"To load it again, which repairs at once,", LOAD },
	[NOT_ROOT] = { "Only root can measure the CPUs",
		"Become root, or run " PROGRAM " --quick", NULL },
	[NO_NOMINAL_SPEED] = { "The CPUs' nominal speed is unknown",
		"To go by the states alone, run " PROGRAM " --quick", NULL },
	[TIMED_OUT] = { "The check timed out", "Give a longer --timeout.", NULL },
	[GUESTS_RUNNING] = {
		"Nothing was changed: waking parked pCPUs is not safe while a guest exists",
		"Shut down every guest, and", PROGRAM " --repair --parked" },
	[GUESTS_NOT_KNOWN] = { "Nothing was changed: xl list could not say whether guests run",
		LEAVE_PARKED },
	[KEEPER_KILLED] = { "No repair was made: the process that wakes the threads was killed",
		"To try again,", PROGRAM " --repair --parked" },
	[WAKE_FAILED] = { "No repair was made: xen-hptool could not wake the parked pCPUs",
		LEAVE_PARKED },
};

/* A guest cannot see why its time is stolen, nor how fast the CPUs run. */
static void judge_guest(const struct host *host, struct verdict *verdict)
{
	long steal = host->own.steal_percent;

	judge_storms(host, verdict);
	set_step(add_finding(verdict, has_verdict(verdict) ? NOTE : UNKNOWN,
			     "This is a Xen guest. Its steal time, spent waiting for a pCPU, is %s.%s",
			     steal == NOT_KNOWN ? "not known" : textf("%ld%%", steal),
			     host->refused_count == NOT_KNOWN ? " Only the module sees storms." :
			     host->refused_per_second > STORM_RATE ? "" : " No MSR storm goes on."),
		 host, "For caps, contention and the CPUs' speed, go to dom0, and", PROGRAM);
}

void judge_obstacle(const struct host *host, struct verdict *verdict)
{
	char detail[TEXT_SIZE] = "";

	if (host->obstacle == IN_GUEST) {
		judge_guest(host, verdict);
		return;
	}
	if (host->obstacle == NOT_LOADED) {
		judge_not_loaded(host, verdict, UNKNOWN);
		judge_setup(host, verdict);
		return;
	}
	if (host->obstacle == TIMED_OUT)
		append(detail, sizeof(detail), " after %d s", host->timeout);
	else if (host->detail[0] && host->obstacle != KEEPER_KILLED)
		append(detail, sizeof(detail), " (%s)", host->detail);
	set_step(add_finding(verdict, UNKNOWN, "%s%s.", obstacles[host->obstacle].text, detail),
		 host, obstacles[host->obstacle].advice, obstacles[host->obstacle].command);
}
