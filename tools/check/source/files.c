// SPDX-License-Identifier: GPL-2.0-only
/* The host's files. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

/* The kernel gives a record of its log whole, or not at all. */
#define RECORD_SIZE	8192
#define MAX_FILE	(64 << 20)

/* A path, and what else a fetch needs to know. */
struct request {
	const char *path, *text;
	int mode;
};

#define format_path(buffer, format) do {			\
	va_list args;						\
								\
	va_start(args, format);					\
	vsnprintf(buffer, sizeof(buffer), format, args);	\
	va_end(args);						\
} while (0)

const char *made_up_root(void)
{
	return getenv("XEN_MSRSHIM_ROOT") ?: "";
}

static const char *rooted(const char *path)
{
	char *real __free(text) = resolve_aliases(path);
	/* One byte more than the kernel takes, so that a path that was cut names no file. */
	static char whole[PATH_MAX + 1];

	snprintf(whole, sizeof(whole), "%s%s", made_up_root(), real);
	return whole;
}

/* Stopping and continuing the process interrupts a call too. */
static bool goes_on(void)
{
	return errno == EINTR && !deadline_passed();
}

static int open_file(const char *path, int flags)
{
	int fd;

	do
		fd = open(rooted(path), flags | O_CLOEXEC, 0644);
	while (fd < 0 && goes_on());
	return fd;
}

static int copy_file(FILE *out, const char *path, bool whole)
{
	/* At its end the kernel's log would wait for more. */
	int fd = open_file(path, strcmp(path, "/dev/kmsg") ? O_RDONLY : O_NONBLOCK), error;
	char chunk[RECORD_SIZE], *text __free(text) = NULL;
	ssize_t length;
	size_t size;
	FILE *copy;

	if (fd < 0)
		return -errno;
	copy = or_exit(open_memstream(&text, &size));
	do {
		length = read(fd, chunk, sizeof(chunk));
		if (length > 0)
			fwrite(chunk, 1, length, copy);
	} while (length < 0 ? goes_on() || (whole && errno == EPIPE) :
			      length && whole && ftell(copy) < MAX_FILE);
	error = length < 0 && !(whole && errno == EAGAIN) ? -errno : 0;
	close(fd);
	fclose(copy);
	/* What came before an error would not be sifted. */
	if (!error)
		fwrite(or_exit(text), 1, size, out);
	return error;
}

static int fetch_file(FILE *out, const void *path)
{
	return copy_file(out, path, true);
}

int fetch_line(FILE *out, const void *path)
{
	return copy_file(out, path, false);
}

int read_file(char **text, sift_fn *sift, const char *format, ...)
{
	char path[PATH_MAX];

	format_path(path, format);
	return ask(text, sift, path, fetch_file, path);
}

int read_start(char **text, sift_fn *sift, const char *path)
{
	return ask(text, sift, path, fetch_line, path);
}

int read_line(char *line, size_t size, const char *format, ...)
{
	char path[PATH_MAX], *text __free(text) = NULL;
	int error;

	format_path(path, format);
	error = ask(&text, NULL, path, fetch_line, path);
	snprintf(line, size, "%.*s", error ? 0 : (int)strcspn(text, "\n"), text);
	return error;
}

int read_number(long *number, const char *format, ...)
{
	char path[PATH_MAX], *text __free(text) = NULL;
	int error;

	format_path(path, format);
	error = ask(&text, NULL, path, fetch_line, path);
	*number = error ? NOT_KNOWN : parse_number(text);
	return !error && *number == NOT_KNOWN ? -EBADMSG : error;
}

static int ask_about(char **text, const char *verb, fetch_fn *fetch, struct request request)
{
	char question[PATH_MAX] = "", *unwanted __free(text) = NULL;

	append(question, sizeof(question), "%s %s", verb, request.path);
	return ask(text ?: &unwanted, NULL, question, fetch, &request);
}

static int fetch_names(FILE *out, const void *arg)
{
	const struct request *request = arg;
	struct dirent **entries;
	int count = scandir(rooted(request->path), &entries, NULL, alphasort);

	if (count < 0)
		return -errno;
	for (int i = 0; i < count; i++) {
		if (fits_any(request->text, entries[i]->d_name, FNM_PERIOD))
			fprintf(out, "%s\n", entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

/* An alias is a name's rank among all such names, so all must be known before the first. */
static void note_private_names(void)
{
	for (const char * const *folder = private_folders; *folder; folder++) {
		char *question __free(text) = format_text("ls %s", *folder);
		char *names __free(text) = NULL;
		struct request request = { .path = *folder, .text = "*" };

		if (!ask_off_record(&names, NULL, question, fetch_names, &request))
			note_file_names(names);
	}
}

char *list_folder(const char *path, const char *patterns)
{
	static bool noted;
	char *text;

	if (is_recording() && !noted) {
		note_private_names();
		noted = true;
	}
	if (ask_about(&text, "ls", fetch_names, (struct request) { path, patterns, 0 }))
		text[0] = '\0';
	return text;
}

const char *plain_name(const char *name)
{
	if (name[known_length("[a-z0-9_][-a-z0-9_.+]{0,63}", name)])
		return "*";
	return name;
}

static int fetch_access(FILE *out, const void *arg)
{
	const struct request *request = arg;

	if (access(rooted(request->path), request->mode))
		return -errno;
	fputs("yes", out);
	return 0;
}

int try_access(int mode, const char *format, ...)
{
	const char *verb = mode == F_OK ? "test -e" : mode == R_OK ? "test -r" : "test -w";
	char path[PATH_MAX];

	format_path(path, format);
	return ask_about(NULL, verb, fetch_access, (struct request) { path, NULL, mode });
}

long inode_of(const char *path)
{
	struct stat file;
	bool found = !replaying && !stat(rooted(path), &file);

	return own_number(textf("inode of %s", path), found ? file.st_ino & INT_MAX : 0);
}

static int fetch_write(FILE *out, const void *arg)
{
	const struct request *request = arg;
	/* Whatever root's umask is, a user's check reads what root's has left. */
	mode_t mask = umask(022);
	int fd = open_file(request->path, O_WRONLY | O_CREAT | O_TRUNC), error;

	umask(mask);
	if (fd < 0)
		return -errno;
	do
		error = write(fd, request->text, strlen(request->text)) < 0 ? -errno : 0;
	while (error && goes_on());
	close(fd);
	fputs(error ? "" : "done", out);
	return error;
}

int write_file(const char *path, const char *text)
{
	return ask_about(NULL, "write to", fetch_write, (struct request) { path, text, 0 });
}
