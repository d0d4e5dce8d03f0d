// SPDX-License-Identifier: GPL-2.0-only
/* How the module is installed, and why it may not be loaded. */
#include <syslog.h>

#include "internal.h"

#define MODULES		"/lib/modules/"
/* A report of format 1 has stars for the host's name. */
#define RELEASE_LETTERS	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+~*-"

static void keep_module(FILE *out, char *text, size_t length __always_unused)
{
	if (strstr(text, "xen-msrshim.ko") || strstr(text, "xen_msrshim.ko"))
		fputs("has it", out);
}

static bool lists_module(const char *release, const char *list)
{
	char *text __free(text) = NULL;

	read_file(&text, keep_module, MODULES "%s/modules.%s", release, list);
	return !strcmp(text, "has it");
}

static bool kernel_has_module(const char *release)
{
	return lists_module(release, "dep") || lists_module(release, "builtin");
}

void read_kernels(struct setup *setup)
{
	char *running __free(text) = kernel_release();
	char *releases __free(text) = list_folder(MODULES, "*");
	/* An older rpm adds the version to the folder's name. */
	char *rpms __free(text) = list_folder("/usr/share/licenses", "xen-msrshim-module*");
	char newest[WORD_SIZE] = "";

	for_each_line(release, releases) {
		/* The name goes into a command for root to type, so it must be a plain one. */
		if (release[strspn(release, RELEASE_LETTERS)] || strlen(release) >= WORD_SIZE ||
		    !*release || try_access(F_OK, MODULES "%s/modules.dep", release))
			continue;
		if (!try_access(F_OK, MODULES "%s/extra/xen-msrshim/xen-msrshim.ko", release))
			setup->without_dkms = true;
		/* A removed kernel can leave its module index behind. */
		if (strcmp(release, running) && try_access(F_OK, MODULES "%s/kernel", release))
			continue;
		if (!newest[0] || compare_versions(release, newest) > 0)
			snprintf(newest, sizeof(newest), "%s", release);
	}
	setup->by_dkms = !try_access(F_OK, "/var/lib/dkms/xen-msrshim");
	setup->from_module_rpm = rpms[0];
	setup->built_in = lists_module(running, "builtin");

	setup->runs_newest_kernel = !strcmp(newest, running);
	setup->in_newest_kernel = newest[0] && kernel_has_module(newest);
	if (!setup->in_newest_kernel)
		memcpy(setup->kernel_without, newest, sizeof(newest));
}

/*
 * The module spells its name with a dash, and the kernel with an underscore. Only the kernel's
 * words are matched. The module's last line is quoted if it is an error, and any other shows
 * that a later load has worked.
 */
static void consider_log_line(struct setup *setup, int level, const char *line)
{
	/* The kernel does not say which module it refused for its signature. */
	if (strstr(line, "unsigned module loading is restricted") ||
	    (starts_with(line, "Loading of ") && strstr(line, " is rejected"))) {
		setup->refused = BAD_SIGNATURE;
	} else if (starts_with(line, "xen-msrshim: ")) {
		setup->refused = level <= LOG_ERR ? LOGGED_ERROR : NOT_REFUSED;
		snprintf(setup->refusal, LINE_SIZE, "%s", strchr(line, ' ') + 1);
	} else if (starts_with(line, "xen_msrshim: ") && strstr(line, " for parameter `")) {
		if (setup->refused != LOGGED_ERROR)
			snprintf(setup->refusal, LINE_SIZE, "%s", strchr(line, ' ') + 1);
		setup->refused = BAD_SETTING;
	}
}

static void keep_log(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text)
		if (has_any(line, WORDS("msrshim", "xen_acpi_processor", "unchecked MSR", "_TPC",
					"_PPC", "_PSS", "microcode", "unsigned module",
					";Loading of ")))
			keep_log_line(out, line);
}

/* A record is its level, its time and the like, then ";" and the message. */
char *read_kernel_log(void)
{
	char *text;

	read_file(&text, keep_log, "/dev/kmsg");
	return text;
}

void read_load_failure(struct setup *setup)
{
	char *running __free(text) = kernel_release(), *log __free(text) = read_kernel_log();

	setup->in_running_kernel = kernel_has_module(running);
	for_each_line(line, log)
		if (strchr(line, ';'))
			consider_log_line(setup, LOG_PRI(atoi(line)), strchr(line, ';') + 1);
}
