// SPDX-License-Identifier: GPL-2.0-only
/* How the module is installed, and why it may not be loaded. */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <syslog.h>

#include "internal.h"
#include "stored.h"

#define MODULES		"/lib/modules/"
#define RELEASE_LETTERS	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+~-"

static bool lists_module(const char *path)
{
	FILE *file = fopen(path, "re");
	bool found = false;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return false;
	while (!found && getline(&line, &size, file) > 0)
		found = strstr(line, "xen-msrshim.ko") || strstr(line, "xen_msrshim.ko");
	free(line);
	fclose(file);
	return found;
}

static bool kernel_has_module(const char *release)
{
	return lists_module(host_path(MODULES "%s/modules.dep", release)) ||
	       lists_module(host_path(MODULES "%s/modules.builtin", release));
}

/* An older rpm adds the version to the folder's name. */
static bool has_module_rpm(void)
{
	glob_t found = { .gl_pathc = 0 };
	bool any;

	find_paths(&found, "/usr/share/licenses/xen-msrshim-module*");
	any = found.gl_pathc;
	globfree(&found);
	return any;
}

void read_kernels(struct setup *setup)
{
	glob_t found = { .gl_pathc = 0 };
	char newest[WORD_SIZE] = "";
	struct utsname running;

	uname(&running);
	find_paths(&found, MODULES "*/modules.dep");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = without_root(found.gl_pathv[i]) + strlen(MODULES);
		int length = strspn(name, RELEASE_LETTERS);
		char release[WORD_SIZE] = "";

		/* The name goes into a command for root to type, so it must be a plain one. */
		if (name[length] != '/' || length >= WORD_SIZE)
			continue;
		append(release, sizeof(release), "%.*s", length, name);
		if (exists(host_path(MODULES "%s/extra/xen-msrshim/xen-msrshim.ko", release)))
			setup->without_dkms = true;
		/* A removed kernel can leave its module index behind. */
		if (strcmp(release, running.release) &&
		    !exists(host_path(MODULES "%s/kernel", release)))
			continue;
		if (!newest[0] || strverscmp(release, newest) > 0)
			memcpy(newest, release, sizeof(newest));
	}
	globfree(&found);
	setup->from_module_rpm = has_module_rpm();

	setup->in_newest_kernel = newest[0] && kernel_has_module(newest);
	if (!setup->in_newest_kernel)
		memcpy(setup->kernel_without, newest, sizeof(newest));
}

/*
 * The module spells its name with a dash, and the kernel with an underscore. Only the kernel's
 * words are matched. The module's last line is quoted if it is an error, and any other shows
 * that a later load has worked.
 */
static void consider_log_line(void *arg, int level, const char *line)
{
	struct setup *setup = arg;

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

static void add_place(void *setup, const struct stored *line)
{
	char *places = ((struct setup *)setup)->settings;

	if (is_our_name(line->module) && !line->unread && !strstr(places, line->place))
		append(places, LINE_SIZE, "%s%s", places[0] ? " or " : "", line->place);
}

void read_load_failure(struct setup *setup)
{
	struct utsname running;

	uname(&running);
	setup->in_running_kernel = kernel_has_module(running.release);
	visit_kernel_log(consider_log_line, setup);
	visit_stored(add_place, setup);
}
