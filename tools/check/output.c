// SPDX-License-Identifier: GPL-2.0-only
/* Replacing a file so that a reader sees all of the old one or all of the new. */
#include <err.h>
#include <libgen.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"

/* The node exporter reads only names that end in .prom, and so never this one. */
#define TEMPORARY_SUFFIX	".XXXXXX"

const char *output_problem(const char *path)
{
	char copy[PATH_MAX];
	struct stat old;

	if (!path[0])
		return strerror(ENOENT);
	if (strlen(path) + sizeof(TEMPORARY_SUFFIX) > sizeof(copy))
		return strerror(ENAMETOOLONG);

	if (lstat(path, &old)) {
		if (errno != ENOENT)
			return strerror(errno);
	} else if (!S_ISREG(old.st_mode)) {
		/* Renaming would put a file in the place of a device or a link. */
		return "it is not a regular file";
	}
	snprintf(copy, sizeof(copy), "%s", path);
	return access(dirname(copy), W_OK | X_OK) ? strerror(errno) : NULL;
}

static char temporary[PATH_MAX];
static sigset_t signals_before;

FILE *begin_output(const char *path)
{
	sigset_t all;
	int fd;

	/* A signal must not leave the temporary file behind. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &signals_before);
	snprintf(temporary, sizeof(temporary), "%s" TEMPORARY_SUFFIX, path);
	fd = mkstemp(temporary);
	if (fd < 0)
		err(UNKNOWN, "cannot write %s", path);
	return or_exit(fdopen(fd, "w"));
}

void finish_output(FILE *out, const char *path)
{
	int error = 0;

	if (fflush(out) || ferror(out) || fchmod(fileno(out), 0644) || fclose(out) ||
	    rename(temporary, path)) {
		error = errno;
		unlink(temporary);
	}
	sigprocmask(SIG_SETMASK, &signals_before, NULL);
	if (error)
		errx(UNKNOWN, "cannot write %s: %s", path, strerror(error));
}
