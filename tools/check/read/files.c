// SPDX-License-Identifier: GPL-2.0-only
/* The host's files. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "deadline.h"
#include "files.h"

/* The kernel gives a record of its log whole, or not at all. */
#define RECORD_SIZE 8192

static const char *root(void)
{
	const char *value = getenv("XEN_MSRSHIM_ROOT");

	return value ? value : "";
}

const char *host_path(const char *format, ...)
{
	/* One byte more than the kernel takes, so that a path that was cut names no file. */
	static char path[PATH_MAX + 1];
	size_t used;
	va_list args;

	snprintf(path, sizeof(path), "%s", root());
	used = strlen(path);
	va_start(args, format);
	vsnprintf(path + used, sizeof(path) - used, format, args);
	va_end(args);
	return path;
}

const char *without_root(const char *path)
{
	return path + strlen(root());
}

void find_paths(glob_t *found, const char *pattern)
{
	char escaped[2 * PATH_MAX] = "";

	for (const char *c = root(); *c; c++)
		append(escaped, sizeof(escaped), strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
	append(escaped, sizeof(escaped), "%s", pattern);
	glob(escaped, found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

static int read_once(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), length;

	if (fd < 0)
		return -errno;
	length = read(fd, text, size);
	if (length < 0)
		length = -errno;
	close(fd);
	return length;
}

int read_line(const char *path, char *text, size_t size)
{
	int length = -EINTR;

	/* Stopping and continuing the process interrupts a read too. */
	while (length == -EINTR && !deadline_passed())
		length = read_once(path, text, size - 1);

	text[length < 0 ? 0 : length] = '\0';
	if (length < 0)
		return length;
	length = strcspn(text, "\n");
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	text[length] = '\0';
	return 0;
}

int read_number(const char *path, long *number)
{
	char text[WORD_SIZE], *end;
	int err = read_line(path, text, sizeof(text));
	long value;

	*number = NOT_KNOWN;
	if (err)
		return err;
	errno = 0;
	value = strtol(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (errno || end == text || *end)
		return -EBADMSG;
	*number = value;
	return 0;
}

static int write_once(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), err = 0;

	if (fd < 0)
		return -errno;
	if (write(fd, text, strlen(text)) < 0)
		err = -errno;
	close(fd);
	return err;
}

int write_text(const char *path, const char *text)
{
	int err = -EINTR;

	while (err == -EINTR && !deadline_passed())
		err = write_once(path, text);
	return err;
}

bool visit_kernel_log(void (*visit)(void *arg, int level, const char *line), void *arg)
{
	int fd = open(host_path("/dev/kmsg"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	FILE *log = fd < 0 ? NULL : fdopen(fd, "r");
	char buffer[RECORD_SIZE], record[RECORD_SIZE];

	if (!log)
		return false;
	setvbuf(log, buffer, _IOFBF, sizeof(buffer));
	/* A record is its level, its time and the like, then ";" and the message. */
	while (fgets(record, sizeof(record), log)) {
		record[strcspn(record, "\n")] = '\0';
		if (strchr(record, ';'))
			visit(arg, LOG_PRI(strtol(record, NULL, 10)), strchr(record, ';') + 1);
	}
	fclose(log);
	return true;
}
