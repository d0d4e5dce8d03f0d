// SPDX-License-Identifier: GPL-2.0-only
/* Queries that read, list, test and write the host's files. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

#define KERNEL_LOG	"/dev/kmsg"
/* A read of the kernel's log fails unless the buffer has room for a whole record. */
#define CHUNK_SIZE	8192
/* Reading stops here, so that a file without an end cannot use up dom0's memory. */
#define MAX_FILE_SIZE	(64 << 20)

/* The argument of a fetch function that needs more than a path. */
struct file_request {
	const char *path;
	const char *patterns;	/* for fetch_names() */
	const char *word;	/* for fetch_search() */
	const char *content;	/* for fetch_write() */
	int mode;		/* for fetch_access() */
};

const char *fake_root(void)
{
	const char *root = getenv("XEN_MSRSHIM_ROOT");

	return root ? root : "";
}

/* Return the path to give to the kernel for @path. The caller frees it. */
static char *real_path(const char *path)
{
	char *resolved __free(text) = resolve_aliases(path);

	return format_text("%s%s", fake_root(), resolved);
}

/* Stopping and continuing the process interrupts a call too. Only the deadline may end one. */
static bool should_retry(int error)
{
	return error == -EINTR && !deadline_passed();
}

/* Return a file descriptor, or a negative errno. */
static int open_file(const char *path, int flags)
{
	char *real __free(text) = real_path(path);

	for (;;) {
		int fd = open(real, flags | O_CLOEXEC, 0644);

		if (fd >= 0)
			return fd;
		if (!should_retry(-errno))
			return -errno;
	}
}

static int open_for_reading(const char *path)
{
	/* At the end of the kernel's log, a blocking read would wait for more. */
	if (!strcmp(path, KERNEL_LOG))
		return open_file(path, O_RDONLY | O_NONBLOCK);
	return open_file(path, O_RDONLY);
}

/* Copy what one read(2) returns to @out. Return the number of bytes, or a negative errno. */
static int copy_chunk(FILE *out, int fd)
{
	char chunk[CHUNK_SIZE];

	for (;;) {
		ssize_t length = read(fd, chunk, sizeof(chunk));

		if (length >= 0) {
			fwrite(chunk, 1, length, out);
			return length;
		}
		if (!should_retry(-errno))
			return -errno;
	}
}

static int copy_all_chunks(FILE *out, int fd)
{
	while (ftell(out) < MAX_FILE_SIZE) {
		int result = copy_chunk(out, fd);

		/* The kernel's log gives EAGAIN at its end, and EPIPE after overwritten records. */
		if (result == 0 || result == -EAGAIN)
			break;
		if (result < 0 && result != -EPIPE)
			return result;
	}
	return 0;
}

/* Read a whole file, which may be binary. The caller frees *@bytes, even after an error. */
static int load_file(const char *path, char **bytes, size_t *length)
{
	struct text_buffer buffer;
	int error, fd;

	*bytes = NULL;
	fd = open_for_reading(path);
	if (fd < 0)
		return fd;
	open_text(&buffer);
	error = copy_all_chunks(buffer.stream, fd);
	close(fd);
	*bytes = close_text(&buffer);
	*length = buffer.length;
	return error;
}

int print_file_start(FILE *out, const char *path)
{
	int fd = open_for_reading(path);
	int result;

	if (fd < 0)
		return fd;
	result = copy_chunk(out, fd);
	close(fd);
	return result < 0 ? result : 0;
}

static int fetch_file_start(FILE *out, const void *path)
{
	return print_file_start(out, path);
}

static int fetch_file(FILE *out, const void *path)
{
	char *bytes __free(text) = NULL;
	size_t length = 0;
	int error;

	/* No extractor runs after an error, so a partial text would keep its private parts. */
	error = load_file(path, &bytes, &length);
	if (error)
		return error;
	fwrite(bytes, 1, length, out);
	return 0;
}

/* With no @extract, the answer is the whole file. */
__printf(3, 0)
static int query_file(char **text, extract_fn extract, const char *path_format, va_list args)
{
	char *path __free(text) = vformat_text(path_format, args);
	const struct query query = {
		.name = path,
		.fetch = fetch_file,
		.arg = path,
		.extract = extract,
	};

	return run_query(&query, text);
}

int read_file(char **text, const char *path_format, ...)
{
	va_list args;
	int error;

	va_start(args, path_format);
	error = query_file(text, NULL, path_format, args);
	va_end(args);
	return error;
}

int extract_from_file(char **text, extract_fn extract, const char *path_format, ...)
{
	va_list args;
	int error;

	va_start(args, path_format);
	error = query_file(text, extract, path_format, args);
	va_end(args);
	return error;
}

int extract_from_file_start(char **text, extract_fn extract, const char *path)
{
	const struct query query = {
		.name = path,
		.fetch = fetch_file_start,
		.arg = path,
		.extract = extract,
	};

	return run_query(&query, text);
}

static int fetch_search(FILE *out, const void *arg)
{
	char *bytes __free(text) = NULL;
	const struct file_request *request = arg;
	size_t length = 0;
	int error;

	error = load_file(request->path, &bytes, &length);
	if (error)
		return error;
	if (memmem(bytes, length, request->word, strlen(request->word)))
		fprintf(out, "has %s", request->word);
	else
		fputs("none", out);
	return 0;
}

int search_binary_file(char **text, const char *word, const char *path)
{
	const struct file_request request = { .path = path, .word = word };
	const struct query query = { .name = path, .fetch = fetch_search, .arg = &request };

	return run_query(&query, text);
}

/* One read(2) returns all of a sysfs file. */
static int read_short_file(char **text, const char *path_format, va_list args)
{
	char *path __free(text) = vformat_text(path_format, args);

	return extract_from_file_start(text, NULL, path);
}

int read_line(char **line, const char *path_format, ...)
{
	char *text __free(text) = NULL;
	va_list args;
	int error;

	va_start(args, path_format);
	error = read_short_file(&text, path_format, args);
	va_end(args);

	*line = copy_first_line(error ? "" : text);
	return error;
}

int read_number(long *number, const char *path_format, ...)
{
	char *text __free(text) = NULL;
	va_list args;
	int error;

	va_start(args, path_format);
	error = read_short_file(&text, path_format, args);
	va_end(args);

	if (error) {
		*number = NOT_KNOWN;
		return error;
	}
	*number = parse_number(text);
	return *number == NOT_KNOWN ? -EBADMSG : 0;
}

static int fetch_names(FILE *out, const void *arg)
{
	char *path __free(text) = NULL;
	const struct file_request *request = arg;
	struct dirent **entries;
	int count;

	path = real_path(request->path);
	count = scandir(path, &entries, NULL, alphasort);
	if (count < 0)
		return -errno;
	for (int i = 0; i < count; i++) {
		if (matches_any(request->patterns, entries[i]->d_name, FNM_PERIOD))
			fprintf(out, "%s\n", entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

/* A file's alias is its rank among the files of all private folders, so list them all first. */
static void note_private_names_once(void)
{
	static bool done;

	if (done)
		return;
	done = true;

	for (int i = 0; private_folders[i]; i++) {
		char *name __free(text) = format_text("ls %s", private_folders[i]);
		char *listing __free(text) = NULL;
		const struct file_request request = { .path = private_folders[i], .patterns = "*" };
		const struct query query = { .name = name, .fetch = fetch_names, .arg = &request };
		int error;

		error = run_query_unrecorded(&query, &listing);
		if (!error)
			note_file_names(listing);
	}
}

char *list_folder(const char *path, const char *patterns)
{
	char *name __free(text) = format_text("ls %s", path);
	const struct file_request request = { .path = path, .patterns = patterns };
	const struct query query = { .name = name, .fetch = fetch_names, .arg = &request };
	char *listing;
	int error;

	if (is_recording())
		note_private_names_once();
	error = run_query(&query, &listing);
	if (error)
		listing[0] = '\0';
	return listing;
}

const char *plain_name(const char *name)
{
	int length = known_length("[a-z0-9_][-a-z0-9_.+]{0,63}", name);

	if (name[length] != '\0')
		return "*";
	return name;
}

static int fetch_access(FILE *out, const void *arg)
{
	char *path __free(text) = NULL;
	const struct file_request *request = arg;

	path = real_path(request->path);
	if (access(path, request->mode))
		return -errno;
	fputs("yes", out);
	return 0;
}

/* The query is named after the shell command that makes the same test. */
static const char *test_command(int mode)
{
	if (mode == F_OK)
		return "test -e";
	if (mode == R_OK)
		return "test -r";
	return "test -w";
}

static int query_access(int mode, const char *path_format, va_list args)
{
	char *path __free(text) = vformat_text(path_format, args);
	char *name __free(text) = format_text("%s %s", test_command(mode), path);
	char *answer __free(text) = NULL;
	const struct file_request request = { .path = path, .mode = mode };
	const struct query query = { .name = name, .fetch = fetch_access, .arg = &request };

	return run_query(&query, &answer);
}

int try_access(int mode, const char *path_format, ...)
{
	va_list args;
	int error;

	va_start(args, path_format);
	error = query_access(mode, path_format, args);
	va_end(args);
	return error;
}

bool file_exists(const char *path_format, ...)
{
	va_list args;
	int error;

	va_start(args, path_format);
	error = query_access(F_OK, path_format, args);
	va_end(args);
	return !error;
}

static long stat_inode(const char *path)
{
	char *real __free(text) = real_path(path);
	struct stat status;

	if (stat(real, &status))
		return 0;
	return status.st_ino & INT_MAX;
}

long inode_of(const char *path)
{
	char *name __free(text) = format_text("inode of %s", path);
	long inode = 0;

	if (!is_replaying())
		inode = stat_inode(path);
	return record_number(name, inode);
}

static int write_text(int fd, const char *text)
{
	for (;;) {
		ssize_t written = write(fd, text, strlen(text));

		if (written >= 0)
			return 0;
		if (!should_retry(-errno))
			return -errno;
	}
}

static int fetch_write(FILE *out, const void *arg)
{
	const struct file_request *request = arg;
	mode_t old_umask;
	int error, fd;

	/* A check run by an ordinary user must be able to read the file, whatever root's umask. */
	old_umask = umask(022);
	fd = open_file(request->path, O_WRONLY | O_CREAT | O_TRUNC);
	umask(old_umask);
	if (fd < 0)
		return fd;

	error = write_text(fd, request->content);
	close(fd);
	if (error)
		return error;
	fputs("done", out);
	return 0;
}

int write_file(const char *path, const char *text)
{
	char *name __free(text) = format_text("write to %s", path);
	char *answer __free(text) = NULL;
	const struct file_request request = { .path = path, .content = text };
	const struct query query = { .name = name, .fetch = fetch_write, .arg = &request };

	return run_query(&query, &answer);
}
