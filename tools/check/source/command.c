// SPDX-License-Identifier: GPL-2.0-only
/* Running Xen's tools, without a shell. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"

#define GRACE_MS	2000
#define MAX_OUTPUT	(64 << 20)

static void become(char *command, int output, int errors)
{
	char *words[8] = { NULL }, *path;
	sigset_t none;

	for (int i = 0; i < ARRAY_SIZE(words) - 1; i++)
		words[i] = strsep(&command, " ");
	dup2(output, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	/* cron and plain su leave the sbin folders out. */
	if (asprintf(&path, "%s:/usr/sbin:/sbin", getenv("PATH") ?: "/usr/bin:/bin") >= 0)
		setenv("PATH", path, true);
	/* The alarm ends a tool that hangs even if we are killed first. */
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	alarm(PATIENCE_SECONDS + 1);
	execvp(words[0], words);
	dprintf(STDERR_FILENO, "%s: %s", words[0], strerror(errno));
	_exit(EXIT_FAILURE);
}

/* Read the tool's two pipes to their ends. Returns false if the time has run out first. */
static bool collect(int out, int errors, int leash, FILE *to[2])
{
	struct pollfd fds[] = { { out, POLLIN, 0 }, { errors, POLLIN, 0 }, { leash, POLLIN, 0 } };
	double end = clock_ms() + PATIENCE_SECONDS * 1000;
	char chunk[BUFSIZ];

	while (fds[0].fd >= 0 || fds[1].fd >= 0) {
		double left = end - clock_ms();
		int ready = left > 0 ? poll(fds, 3, left) : 0;

		if (!ready || (ready < 0 && deadline_passed()))
			return false;
		if (ready > 0 && fds[2].revents) {
			fds[2].fd = -1;
			end = clock_ms() + GRACE_MS < end ? clock_ms() + GRACE_MS : end;
		}
		for (int i = 0; ready > 0 && i < 2; i++) {
			ssize_t length = fds[i].revents ? read(fds[i].fd, chunk, BUFSIZ) : -1;

			if (!length)
				fds[i].fd = -1;
			if (length > 0 && ftell(to[i]) < MAX_OUTPUT)
				fwrite(chunk, 1, length, to[i]);
		}
	}
	return true;
}

/* A tool can close its pipes, and then hang. */
static int wait_for(pid_t pid)
{
	int status = 0;

	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		if (deadline_passed())
			kill(pid, SIGKILL);
	return status;
}

/* The errors have a pipe of their own, or they would land in the middle of a line. */
int run_on_leash(FILE *out, const char *command, int leash, bool private)
{
	char *printed __free(text) = NULL, *complaints __free(text) = NULL;
	size_t printed_length, length;
	int output[2], errors[2], status;
	bool in_time;
	FILE *to[2];
	pid_t pid;

	/* An ignored SIGCHLD is inherited, and would hide whether the tool succeeds. */
	signal(SIGCHLD, SIG_DFL);
	pid = pipe2(output, O_CLOEXEC) || pipe2(errors, O_CLOEXEC) ? -1 : fork();
	if (pid < 0)
		return -errno;
	if (pid == 0)
		become(strdupa(command), output[1], errors[1]);
	close(output[1]);
	close(errors[1]);

	to[0] = or_exit(open_memstream(&printed, &printed_length));
	to[1] = or_exit(open_memstream(&complaints, &length));
	in_time = collect(output[0], errors[0], leash, to);
	if (!in_time)
		kill(pid, SIGKILL);
	status = wait_for(pid);
	close(output[0]);
	close(errors[0]);
	fclose(to[0]);
	fclose(to[1]);
	if (!private || (in_time && !status))
		fwrite(or_exit(printed), 1, printed_length, out);
	fputs(or_exit(complaints), out);
	if (!in_time)
		fprintf(out, "%s did not end in time", command);
	return in_time ? (status ? -EIO : 0) : -ETIMEDOUT;
}

static int fetch_output(FILE *out, const void *command)
{
	return run_on_leash(out, command, -1, false);
}

static int fetch_private_output(FILE *out, const void *command)
{
	return run_on_leash(out, command, -1, true);
}

int run_tool(char **text, sift_fn *sift, const char *command)
{
	return ask(text, sift, command, sift ? fetch_private_output : fetch_output, command);
}

int run_tool_for_sift(char **text, const char *command)
{
	return ask_off_record(text, NULL, command, fetch_output, command);
}
