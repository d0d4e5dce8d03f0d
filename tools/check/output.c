// SPDX-License-Identifier: GPL-2.0-only
/* --output: replace a file atomically, so that no reader sees a partly written file. */
#include <err.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"

/* Prometheus's node exporter reads only names that end in .prom, so it skips the temporary file. */
#define TEMPORARY_SUFFIX	".XXXXXX"
#define READABLE_FOR_ALL	0644

const char *output_problem(const char *path)
{
	char *copy __free(text) = NULL;
	struct stat old;

	if (!path[0])
		return strerror(ENOENT);
	if (strlen(path) + sizeof(TEMPORARY_SUFFIX) > PATH_MAX)
		return strerror(ENAMETOOLONG);

	if (lstat(path, &old)) {
		if (errno != ENOENT)
			return strerror(errno);
	} else if (!S_ISREG(old.st_mode)) {
		/* Renaming would put a file in the place of a device or a link. */
		return "it is not a regular file";
	}

	/* dirname() may change its argument. */
	copy = copy_text(path);
	if (access(dirname(copy), W_OK | X_OK))
		return strerror(errno);
	return NULL;
}

struct output begin_output(const char *path)
{
	struct output output = {
		.path = path,
		.temporary_path = format_text("%s" TEMPORARY_SUFFIX, path),
	};
	sigset_t all;
	int fd;

	/* A signal must not leave the temporary file behind. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &output.signals_before);

	fd = mkstemp(output.temporary_path);
	if (fd < 0)
		err(UNKNOWN, "cannot write %s", path);
	output.file = or_exit(fdopen(fd, "w"));
	return output;
}

/* Returns 0 or an errno. */
static int close_and_rename(const struct output *output)
{
	if (fflush(output->file) || ferror(output->file))
		return errno;
	if (fchmod(fileno(output->file), READABLE_FOR_ALL))
		return errno;
	if (fclose(output->file))
		return errno;
	if (rename(output->temporary_path, output->path))
		return errno;
	return 0;
}

void finish_output(struct output *output)
{
	int error = close_and_rename(output);

	if (error)
		unlink(output->temporary_path);
	free(output->temporary_path);
	sigprocmask(SIG_SETMASK, &output->signals_before, NULL);
	if (error)
		errx(UNKNOWN, "cannot write %s: %s", output->path, strerror(error));
}
