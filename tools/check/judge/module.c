// SPDX-License-Identifier: GPL-2.0-only
/* How the module is installed: why it is not loaded, and whether the next boot will load it. */
#include "examiners.h"

#define BUILD_RPM	"Build xen-msrshim-module with make rpm KDIR=DIR, where DIR is the folder of that kernel's headers. Copy the RPM to this host, and"
#define LOAD_TO_REPAIR	"To load the module, which repairs throttled pCPUs at once,"
#define NOT_RULED_OUT	"%s Without the module the check cannot rule throttling out, since %s."
#define UNSIGNED	"The kernel has refused a module that is not signed with a key that it trusts."

#define INSTALL_RPM	"rpm -i xen-msrshim-module-*.rpm"
#define INSTALL_HEADERS	"Install that kernel's headers,"
#define IN_SOURCE	" go to xen-msrshim's source, and"
#define SEE_INSTALL_RST	"Install the module as Documentation/install.rst says."

/* Build the module for the running kernel, in the way that it was installed, and load it. */
static struct action build_for_running_kernel(const struct setup *setup)
{
	const char *headers = INSTALL_HEADERS;

	if (setup->in_newest_kernel)
		headers = "Boot the newest kernel, or install the running kernel's headers,";

	if (setup->from_module_rpm)
		return run(BUILD_RPM, INSTALL_RPM " && " LOAD_MODULE);
	if (setup->without_dkms)
		return run(formatted("%s" IN_SOURCE, headers),
			   "make install DKMS=no && " LOAD_MODULE);
	if (setup->by_dkms)
		return run(formatted("%s and", headers), "dkms autoinstall && " LOAD_MODULE);
	return say(SEE_INSTALL_RST);
}

/* Build the module for the kernel @release, in the way that it was installed. */
static struct action build_for_kernel(const struct setup *setup, const char *release)
{
	if (setup->from_module_rpm)
		return run(BUILD_RPM, INSTALL_RPM);
	if (setup->without_dkms)
		return run(INSTALL_HEADERS IN_SOURCE,
			   formatted("make install DKMS=no KVER=%s", release));
	if (setup->by_dkms)
		return run(INSTALL_HEADERS " and", formatted("dkms autoinstall -k %s", release));
	return say(SEE_INSTALL_RST);
}

/* A sentence that says where the module's settings are stored, or NULL if none are. */
static const char *where_settings_are(const struct host *host)
{
	const char *places = NULL;

	for (int i = 0; i < host->nr_stored; i++) {
		const struct stored *line = &host->stored[i];

		if (line->kind != STORED_OPTIONS)
			continue;
		if (!places || !strstr(places, line->place))
			places = joined(places, " and ", line->place);
	}
	if (!places)
		return NULL;
	return formatted("The module's settings are in %s.", places);
}

static struct finding *add_not_loaded(const struct host *host, struct findings *found)
{
	const char *settings = where_settings_are(host);
	const struct setup *setup = &host->setup;
	struct finding *finding = add_finding(found, UNKNOWN, "xen-msrshim is not loaded.");

	if (setup->refused == BAD_SIGNATURE) {
		finding->detail = UNSIGNED;
		finding->step.now = run("Enrol the key that DKMS signs with, and", LOAD_MODULE);
	} else if (setup->refused == BAD_SETTING) {
		const char *failure = formatted("The last attempt to load the module failed: %s",
						setup->refusal);

		finding->detail = joined(settings, " ", failure);
		finding->step.now = run("Correct that setting, and", LOAD_MODULE);
	} else if (setup->refused == LOGGED_ERROR) {
		finding->detail = formatted("The module's last message was an error: %s",
					    setup->refusal);
		finding->step.now = run("Correct that error, and", LOAD_MODULE);
	} else if (!setup->in_running_kernel) {
		finding->detail = "The module is missing from the running kernel.";
		finding->step.now = build_for_running_kernel(setup);
	} else if (settings) {
		finding->detail = joined(settings, " ",
					 "A mistake there would keep the module from loading.");
		finding->step.now = run("Look at those settings, and", LOAD_MODULE);
	} else {
		finding->step.now = run(LOAD_TO_REPAIR, LOAD_MODULE);
	}
	return finding;
}

/* Whether a host on which the module is not loaded can be OK all the same. */
static bool can_do_without(const struct facts *facts)
{
	if (!facts->modulates)
		return facts->host->nr_pcpus || facts->sample_is_healthy;
	/* Whoever installed the module counts on it. */
	return facts->sample_is_healthy && !facts->is_installed;
}

void examine_not_loaded(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (host->loaded)
		return;
	if (can_do_without(facts)) {
		/* A load that failed is still worth a note. */
		if (host->setup.refused == BAD_SETTING) {
			finding = add_not_loaded(host, found);
			finding->level = NOTE;
		}
		return;
	}

	finding = add_not_loaded(host, found);
	/* An alarm that Xen or the sample shows comes first. */
	finding->yields = !host->obstacle || facts->sample_has_gaps;
	if (!facts->is_installed && host->sample.nr_vcpus && !facts->sample_has_gaps)
		finding->detail = formatted(NOT_RULED_OUT, finding->detail,
					    why_no_sample(&host->sample));
}

/* The first stored line of this @kind, or NULL. */
static const struct stored *find_stored(const struct host *host, enum stored_kind kind)
{
	for (int i = 0; i < host->nr_stored; i++)
		if (host->stored[i].kind == kind)
			return &host->stored[i];
	return NULL;
}

void examine_blacklist(const struct facts *facts, struct findings *found)
{
	const struct stored *line = find_stored(facts->host, STORED_BLOCK);
	struct finding *finding;

	if (!line || facts->host->setup.built_in)
		return;
	finding = add_finding(found, NOTE,
			      "An entry in %s keeps xen-msrshim from loading at boot, so throttling would not be repaired after a reboot.",
			      line->place);
	finding->step.now = say("Remove the entry, unless it is deliberate.");
}

void examine_load_at_boot(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	struct finding *finding;

	if (!host->setup.configuration_seen || !facts->modulates)
		return;
	if (host->setup.built_in || find_stored(host, STORED_LOAD))
		return;
	finding = add_finding(found, NOTE,
			      "xen-msrshim is not set to load at boot, so throttling would not be repaired after a reboot.");
	finding->step.lasting = load_at_boot(facts, "xen-msrshim");
}

void examine_newest_kernel(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	const char *release = host->setup.kernel_without;
	struct finding *finding;

	if (!release[0])
		return;
	/* If the module is not loaded, the next kernel matters only to a run that needed it. */
	if (!host->loaded && (!host->obstacle || can_do_without(facts)))
		return;
	if (facts->distro->keeps_default_kernel && !host->setup.runs_newest_kernel) {
		add_finding(found, NOTE,
			    "xen-msrshim is missing from kernel %s, which boots only if you choose it.",
			    release);
		return;
	}
	finding = add_finding(found, WARNING,
			      "xen-msrshim is missing from the newest installed kernel, %s.",
			      release);
	finding->step.now = build_for_kernel(&host->setup, release);
}
