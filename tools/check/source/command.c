// SPDX-License-Identifier: GPL-2.0-only
/* Run one of Xen's tools without a shell and with a time limit, and collect what it prints. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"

/* How much longer a tool may run once it has been cancelled. */
#define GRACE_MS	2000
/* A tool that prints without end must not use up dom0's memory. Output beyond this is dropped. */
#define MAX_OUTPUT	(64 << 20)

enum { READ_END, WRITE_END };
enum { POLL_OUTPUT, POLL_ERRORS, POLL_CANCEL, NR_POLLED };

/* Split @command at its blanks, and return the words as an argument vector. */
static char **split_command(const char *command)
{
	/* A command has no more words than bytes. */
	char **words = or_exit(calloc(strlen(command) + 2, sizeof(*words)));
	char *rest = copy_text(command);

	for (int i = 0; rest; i++)
		words[i] = strsep(&rest, " ");
	return words;
}

/* Xen's tools are in the sbin folders, which cron and plain su leave out of PATH. */
static void add_sbin_to_path(void)
{
	char *path __free(text) = NULL;
	const char *old = getenv("PATH");

	if (!old)
		old = "/usr/bin:/bin";
	path = format_text("%s:/usr/sbin:/sbin", old);
	setenv("PATH", path, 1);
}

/* This runs in the child process, and does not return. */
static void exec_tool(const char *command, int output_fd, int errors_fd)
{
	char **words = split_command(command);
	sigset_t none;

	dup2(output_fd, STDOUT_FILENO);
	dup2(errors_fd, STDERR_FILENO);
	add_sbin_to_path();

	/* The alarm ends a tool that hangs, even if the check is killed first. */
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	alarm(TOOL_TIMEOUT_SECONDS + 1);

	execvp(words[0], words);
	dprintf(STDERR_FILENO, "%s: %s", words[0], strerror(errno));
	_exit(EXIT_FAILURE);
}

/* Copy what poll() found in a pipe to @out. At the end of the pipe, stop polling it. */
static void read_pipe(struct pollfd *polled, FILE *out)
{
	char chunk[BUFSIZ];
	ssize_t length;

	if (!polled->revents)
		return;
	length = read(polled->fd, chunk, sizeof(chunk));
	if (length == 0)
		polled->fd = -1;
	if (length > 0 && ftell(out) < MAX_OUTPUT)
		fwrite(chunk, 1, length, out);
}

/* Read the tool's two pipes to their ends. Return false if the time runs out first. */
static bool read_pipes(int output_fd, FILE *output, int errors_fd, FILE *errors, int cancel_fd)
{
	struct pollfd fds[NR_POLLED] = {
		[POLL_OUTPUT] = { .fd = output_fd, .events = POLLIN },
		[POLL_ERRORS] = { .fd = errors_fd, .events = POLLIN },
		[POLL_CANCEL] = { .fd = cancel_fd, .events = POLLIN },
	};
	double end_ms = monotonic_ms() + TOOL_TIMEOUT_SECONDS * 1000;

	while (fds[POLL_OUTPUT].fd >= 0 || fds[POLL_ERRORS].fd >= 0) {
		double left_ms = end_ms - monotonic_ms();
		int ready;

		if (left_ms <= 0)
			return false;
		ready = poll(fds, NR_POLLED, left_ms);
		if (ready == 0)
			return false;
		if (ready < 0) {
			if (deadline_passed())
				return false;
			continue;
		}

		if (fds[POLL_CANCEL].revents) {
			double grace_end_ms = monotonic_ms() + GRACE_MS;

			fds[POLL_CANCEL].fd = -1;
			end_ms = MIN(end_ms, grace_end_ms);
		}
		read_pipe(&fds[POLL_OUTPUT], output);
		read_pipe(&fds[POLL_ERRORS], errors);
	}
	return true;
}

/* Return the tool's wait status. A tool can close its pipes and then hang, so mind the deadline. */
static int wait_for_tool(pid_t pid)
{
	int status = 0;

	for (;;) {
		pid_t result = waitpid(pid, &status, 0);

		if (result >= 0 || errno != EINTR)
			return status;
		if (deadline_passed())
			kill(pid, SIGKILL);
	}
}

/* Like run_command(), but print the tool's standard output and standard error separately. */
static int capture(FILE *output, FILE *errors, const char *command, int cancel_fd)
{
	int output_pipe[2], errors_pipe[2];
	bool in_time;
	int status;
	pid_t pid;

	/* An ignored SIGCHLD is inherited, and would hide whether the tool succeeds. */
	signal(SIGCHLD, SIG_DFL);
	if (pipe2(output_pipe, O_CLOEXEC))
		return -errno;
	if (pipe2(errors_pipe, O_CLOEXEC))
		return -errno;
	pid = fork();
	if (pid < 0)
		return -errno;
	if (pid == 0)
		exec_tool(command, output_pipe[WRITE_END], errors_pipe[WRITE_END]);
	close(output_pipe[WRITE_END]);
	close(errors_pipe[WRITE_END]);

	in_time = read_pipes(output_pipe[READ_END], output, errors_pipe[READ_END], errors,
			     cancel_fd);
	if (!in_time)
		kill(pid, SIGKILL);
	status = wait_for_tool(pid);
	close(output_pipe[READ_END]);
	close(errors_pipe[READ_END]);

	if (!in_time) {
		fprintf(errors, "%s did not end in time", command);
		return -ETIMEDOUT;
	}
	return status ? -EIO : 0;
}

/* The errors are collected separately, or they would land in the middle of a line of output. */
int run_command(FILE *out, const char *command, int cancel_fd)
{
	char *errors __free(text) = NULL;
	struct text_buffer buffer;
	int error;

	open_text(&buffer);
	error = capture(out, buffer.stream, command, cancel_fd);
	errors = close_text(&buffer);
	fputs(errors, out);
	return error;
}

static int fetch_output(FILE *out, const void *command)
{
	return run_command(out, command, NO_CANCEL_FD);
}

/* No extractor runs after a failure, so a failed tool's output would keep its private parts. */
static int fetch_output_for_extractor(FILE *out, const void *command)
{
	char *output __free(text) = NULL;
	char *errors __free(text) = NULL;
	struct text_buffer output_buffer, errors_buffer;
	int error;

	open_text(&output_buffer);
	open_text(&errors_buffer);
	error = capture(output_buffer.stream, errors_buffer.stream, command, NO_CANCEL_FD);
	output = close_text(&output_buffer);
	errors = close_text(&errors_buffer);

	if (!error)
		fputs(output, out);
	fputs(errors, out);
	return error;
}

int run_tool(char **text, const char *command)
{
	const struct query query = { .name = command, .fetch = fetch_output, .arg = command };

	return run_query(&query, text);
}

int run_tool_unrecorded(char **text, const char *command)
{
	const struct query query = { .name = command, .fetch = fetch_output, .arg = command };

	return run_query_unrecorded(&query, text);
}

int extract_from_tool(char **text, extract_fn extract, const char *command)
{
	const struct query query = {
		.name = command,
		.fetch = fetch_output_for_extractor,
		.arg = command,
		.extract = extract,
	};

	return run_query(&query, text);
}
