// SPDX-License-Identifier: GPL-2.0-only
/* How the module is installed, and why it may not be loaded. */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "internal.h"

#define MODULES		"/lib/modules/"
#define RELEASE_LETTERS	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+~-"

struct refusal_search {
	struct setup *setup;
	char cause[LINE_SIZE];
};

const char *after_name(const char *text)
{
	size_t length = strlen("xen-msrshim");

	if (strncmp(text, "xen-msrshim", length) && strncmp(text, "xen_msrshim", length))
		return NULL;
	return text + length;
}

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
 * For a bad parameter the module logs the cause, and then the kernel that it gave up. Only that
 * second line tells a refused load from a refused write to sysfs. "cause" carries the first.
 */
static void consider_log_line(void *arg, const char *line)
{
	struct refusal_search *search = arg;
	struct setup *setup = search->setup;
	char *cause = search->cause;
	const char *text = after_name(line), *end;

	/* Under Secure Boot the kernel does not say which module it refused. */
	if (strstr(line, "unsigned module loading is restricted"))
		snprintf(setup->refusal, LINE_SIZE,
			 "the kernel has refused a module that is not signed");
	if (!text || strncmp(text, ": ", 2))
		return;
	text += 2;
	end = strstr(text, "; the module was not loaded");
	if (!end)
		end = strchrnul(text, '\n');

	/* The module spells its name with a dash, and the kernel with an underscore. */
	if (line[strlen("xen")] == '-') {
		setup->refusal[0] = '\0';
		snprintf(cause, LINE_SIZE, "%.*s", (int)(end - text), text);
		if (strstr(text, "nothing was repaired") || strstr(text, "cannot start: "))
			memcpy(setup->refusal, cause, LINE_SIZE);
	} else if (strstr(text, " for parameter `")) {
		if (!strstr(cause, " unchanged: "))
			snprintf(cause, LINE_SIZE, "%.*s", (int)(end - text), text);
		memcpy(setup->refusal, cause, LINE_SIZE);
		cause[0] = '\0';
	}
}

void read_load_failure(struct setup *setup)
{
	struct refusal_search search = { .setup = setup };
	struct utsname running;

	uname(&running);
	setup->in_running_kernel = kernel_has_module(running.release);
	visit_kernel_log(consider_log_line, &search);
	find_settings(setup);
}
