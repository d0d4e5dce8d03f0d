// SPDX-License-Identifier: GPL-2.0-only
/* How the module is installed, and why it may not be loaded. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "files.h"
#include "survey.h"

#define MODULES		"/lib/modules/"
#define RELEASE_LETTERS	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+~-"
#define BLANKS		" \t\r\n"
/* The kernel gives a record of its log whole, or not at all. */
#define RECORD_SIZE	8192

/* The text after the module's name, if @text starts with that in either spelling; or NULL. */
static const char *after_name(const char *text)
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
 * second line tells a refused load from a refused write to sysfs. @cause carries the first.
 */
static void consider_log_line(struct setup *setup, const char *line, char *cause)
{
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

/* Usually only root may read the log. */
static void read_refusal(struct setup *setup)
{
	int fd = open(host_path("/dev/kmsg"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	FILE *log = fd < 0 ? NULL : fdopen(fd, "r");
	char buffer[RECORD_SIZE], record[RECORD_SIZE], cause[LINE_SIZE] = "";

	if (!log)
		return;
	setvbuf(log, buffer, _IOFBF, sizeof(buffer));
	/* A record is its level, its time and the like, then ";" and the message. */
	while (fgets(record, sizeof(record), log))
		if (strchr(record, ';'))
			consider_log_line(setup, strchr(record, ';') + 1, cause);
	fclose(log);
}

static const char *separator(const struct setup *setup)
{
	return setup->settings[0] ? " or " : "";
}

/* A line that counts is a word like "options" or "blacklist", and then the module's name. */
static void find_settings_in(struct setup *setup, const char *path)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return;
	for (int nr = 1; getline(&line, &size, file) > 0; nr++) {
		const char *command = line + strspn(line, BLANKS);
		const char *blanks = command + strcspn(command, BLANKS);
		const char *rest = after_name(blanks + strspn(blanks, BLANKS));

		if (*command != '#' && rest && strchr(BLANKS, *rest))
			append(setup->settings, LINE_SIZE, "%sline %d of %s", separator(setup), nr,
			       without_root(path));
	}
	free(line);
	fclose(file);
}

static void find_settings(struct setup *setup)
{
	glob_t found = { .gl_pathc = 0 };
	char command_line[RECORD_SIZE];

	find_paths(&found, "/etc/modprobe.d/*.conf");
	find_paths(&found, "/run/modprobe.d/*.conf");
	find_paths(&found, "/usr/local/lib/modprobe.d/*.conf");
	find_paths(&found, "/lib/modprobe.d/*.conf");
	for (size_t i = 0; i < found.gl_pathc; i++)
		find_settings_in(setup, found.gl_pathv[i]);
	globfree(&found);

	read_line(host_path("/proc/cmdline"), command_line, sizeof(command_line));
	if (strstr(command_line, "xen_msrshim") || strstr(command_line, "xen-msrshim"))
		append(setup->settings, LINE_SIZE, "%sthe kernel's command line", separator(setup));
}

void read_load_failure(struct setup *setup)
{
	struct utsname running;

	uname(&running);
	setup->in_running_kernel = kernel_has_module(running.release);
	read_refusal(setup);
	find_settings(setup);
}
