// SPDX-License-Identifier: GPL-2.0-only
/* Find out how the module is installed, and why its last load failed. */
#include <syslog.h>

#include "internal.h"

#define MODULES		"/lib/modules/"
/* The star is here because a report of format 1 has stars in place of the host's name. */
#define RELEASE_LETTERS	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+~*-"
/* What extract_module_entry() reduces a list of modules to, if the module is on the list. */
#define LISTED		"has it"

/* The driver's own lines have a dash in the name. The kernel's lines about it have "_". */
#define DRIVER_PREFIX	"xen-msrshim: "
#define KERNEL_PREFIX	"xen_msrshim: "

static void extract_module_entry(FILE *out, char *text)
{
	if (strstr(text, "xen-msrshim.ko") || strstr(text, "xen_msrshim.ko"))
		fputs(LISTED, out);
}

/* Whether the file @list of the kernel @release has the module. */
static bool lists_module(const char *release, const char *list)
{
	char *text __free(text) = NULL;

	extract_from_file(&text, extract_module_entry, MODULES "%s/%s", release, list);
	return !strcmp(text, LISTED);
}

static bool kernel_has_module(const char *release)
{
	return lists_module(release, "modules.dep") || lists_module(release, "modules.builtin");
}

/* A release's name goes into a command for root to type, so only a plain name is accepted. */
static bool is_plain_release(const char *release)
{
	size_t length = strlen(release);

	return length > 0 && length < WORD_SIZE && strspn(release, RELEASE_LETTERS) == length;
}

void read_kernels(struct setup *setup)
{
	char *running __free(text) = kernel_release();
	char *releases __free(text) = list_folder(MODULES, "*");
	/* An older rpm adds the version to the folder's name. */
	char *rpms __free(text) = list_folder("/usr/share/licenses", "xen-msrshim-module*");
	const char *newest = "";
	char *rest = releases;

	while (rest) {
		const char *release = strsep(&rest, "\n");

		if (!is_plain_release(release) || !file_exists(MODULES "%s/modules.dep", release))
			continue;
		if (file_exists(MODULES "%s/extra/xen-msrshim/xen-msrshim.ko", release))
			setup->without_dkms = true;
		/* A kernel that was removed can leave its modules.dep behind. */
		if (strcmp(release, running) && !file_exists(MODULES "%s/kernel", release))
			continue;
		if (!newest[0] || compare_versions(release, newest) > 0)
			newest = release;
	}
	setup->by_dkms = file_exists("/var/lib/dkms/xen-msrshim");
	setup->from_module_rpm = rpms[0] != '\0';
	setup->built_in = lists_module(running, "modules.builtin");

	setup->runs_newest_kernel = !strcmp(newest, running);
	setup->in_newest_kernel = newest[0] && kernel_has_module(newest);
	if (!setup->in_newest_kernel)
		store_text(setup->kernel_without, sizeof(setup->kernel_without), newest);
}

/* The kernel does not say which module it refused for its signature. */
static bool reports_bad_signature(const char *message)
{
	if (strstr(message, "unsigned module loading is restricted"))
		return true;
	return starts_with(message, "Loading of ") && strstr(message, " is rejected");
}

/*
 * Update the reason for the failed load from one message of the kernel's log. The driver's messages
 * are judged only by their level, and not by their words. If the driver's last message is an error,
 * it is quoted. Any other message of the driver shows that a later load has worked.
 */
static void parse_log_message(struct setup *setup, int level, const char *message)
{
	if (reports_bad_signature(message)) {
		setup->refused = BAD_SIGNATURE;
	} else if (starts_with(message, DRIVER_PREFIX)) {
		setup->refused = level <= LOG_ERR ? LOGGED_ERROR : NOT_REFUSED;
		store_text(setup->refusal, sizeof(setup->refusal), message + strlen(DRIVER_PREFIX));
	} else if (starts_with(message, KERNEL_PREFIX) && strstr(message, " for parameter `")) {
		/* An error that the driver has just logged says more than the kernel's message. */
		if (setup->refused != LOGGED_ERROR)
			store_text(setup->refusal, sizeof(setup->refusal),
				   message + strlen(KERNEL_PREFIX));
		setup->refused = BAD_SETTING;
	}
}

static void extract_kernel_log(FILE *out, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");

		if (has_any(line, WORDS("msrshim", "xen_acpi_processor", "unchecked MSR", "_TPC",
					"_PPC", "_PSS", "microcode", "unsigned module",
					";Loading of ")))
			print_log_line(out, line);
	}
}

char *read_kernel_log(void)
{
	char *text;

	extract_from_file(&text, extract_kernel_log, "/dev/kmsg");
	return text;
}

void read_load_failure(struct setup *setup)
{
	char *running __free(text) = kernel_release();
	char *log __free(text) = read_kernel_log();
	char *rest = log;

	setup->in_running_kernel = kernel_has_module(running);
	while (rest) {
		/* A record of /dev/kmsg is "PRIORITY,SEQUENCE,TIME,FLAGS;MESSAGE". */
		const char *record = strsep(&rest, "\n");
		const char *semicolon = strchr(record, ';');

		if (semicolon)
			parse_log_message(setup, LOG_PRI(atoi(record)), semicolon + 1);
	}
}
