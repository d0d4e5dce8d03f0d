// SPDX-License-Identifier: GPL-2.0-only
/* Running Xen's tools, without a shell. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "deadline.h"
#include "text.h"

#define PATIENCE_SECONDS	20
#define MAX_OUTPUT		(64 << 20)

static void become(const char *program, const char *first, const char *second, int output)
{
	const char *inherited = getenv("PATH");
	char *path;

	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	/* cron and plain su leave the sbin folders out. */
	if (asprintf(&path, "%s:/usr/sbin:/sbin", inherited ? inherited : "/usr/bin:/bin") >= 0)
		setenv("PATH", path, true);
	alarm(PATIENCE_SECONDS);
	execlp(program, program, first, second, (char *)NULL);
	dprintf(STDERR_FILENO, "%s: %s", program, strerror(errno));
	_exit(EXIT_FAILURE);
}

/* All of it is read, so that the program never waits for us. */
static void collect(int fd, pid_t pid, FILE *out)
{
	char chunk[BUFSIZ];
	ssize_t length;

	while ((length = read(fd, chunk, sizeof(chunk))) > 0)
		if (ftell(out) < MAX_OUTPUT)
			fwrite(chunk, 1, length, out);
	if (length < 0 && deadline_passed())
		kill(pid, SIGKILL);
}

static bool run_into(const char *program, const char *first, const char *second, FILE *out)
{
	int ends[2], status = EXIT_FAILURE;
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC)) {
		fputs(strerror(errno), out);
		return false;
	}
	pid = fork();
	if (pid == 0)
		become(program, first, second, ends[1]);
	if (pid < 0)
		fputs(strerror(errno), out);

	close(ends[1]);
	if (pid > 0) {
		collect(ends[0], pid, out);
		TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	}
	close(ends[0]);
	return status == 0;
}

bool run_command(const char *program, const char *first, const char *second, char **said)
{
	static size_t length;
	static char *text;
	bool succeeded;
	FILE *out;

	/* An ignored SIGCHLD is inherited, and would hide whether the program succeeds. */
	signal(SIGCHLD, SIG_DFL);
	free(text);
	out = open_memstream(&text, &length);
	succeeded = out && run_into(program, first, second, out);
	if (!out || fclose(out))
		err(UNKNOWN, "cannot run %s", program);
	*said = text;
	return succeeded;
}
