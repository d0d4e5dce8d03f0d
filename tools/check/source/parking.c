// SPDX-License-Identifier: GPL-2.0-only
/*
 * Wake parked threads for a repair, and park them again.
 *
 * A parked thread is a core's second hardware thread that Xen keeps offline, as with smt=0. While
 * such threads are online, the host lacks the protection that they were parked for, so they must
 * be parked again whatever happens to the check.
 *
 * The check therefore forks a helper process, and the two are joined by a socket. The helper wakes
 * the threads, sends one byte, and waits. It parks the threads as soon as the check's end of the
 * socket is closed, which also happens if the check gets SIGKILL. If the helper is killed instead,
 * the check parks the threads itself.
 */
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"

#define PARK_TRIES		10
#define PARK_RETRY_USEC		200000
#define SIGNAL_POLL_MS		100
/* In place of a pCPU's number, this stands for the second threads of all cores. */
#define ALL_THREADS		(-1)
#define LONGEST_COMMAND		"; xen-hptool cpu-offline 999999"
#define CANNOT_START		"nothing was changed: cannot start the process that wakes the pCPUs"

enum { CHECK_END, HELPER_END };

/*
 * The state that the check and the helper share in memory. It needs no lock: the check reads it
 * only after the helper has sent its byte or has exited.
 *
 * @woken and @smt_enabled are set before xen-hptool runs, and are cleared again if it changed
 * nothing. So the check knows what to undo even if the helper dies in between.
 */
struct shared_state {
	bool woken[MAX_PCPUS];		/* by pCPU number: cpu-online may have worked */
	bool smt_enabled;		/* smt-enable may have worked */
	int wake_error;			/* the result of wake_all() */
	char last_output[LINE_SIZE];	/* what the last xen-hptool printed */
	bool parking_done;		/* park_all() has run to its end */
	int nr_failed;
	int failed[MAX_PCPUS + 1];	/* pCPU numbers, or ALL_THREADS, that were not parked */
};

static struct shared_state *shared;
/* The numbers of the pCPUs to wake. */
static const int *threads;
static int nr_threads;
/* This process's end of the socket. */
static int socket_fd;
static pid_t helper_pid;
static sigset_t old_signal_mask;

static char *wake_command(int nr)
{
	if (nr == ALL_THREADS)
		return copy_text("xen-hptool smt-enable");
	return format_text("xen-hptool cpu-online %d", nr);
}

static char *park_command(int nr)
{
	if (nr == ALL_THREADS)
		return copy_text("xen-hptool smt-disable");
	return format_text("xen-hptool cpu-offline %d", nr);
}

static int run_hptool(const char *command, int cancel_fd)
{
	char *output __free(text) = NULL;
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	int error;

	error = run_command(out, command, cancel_fd);
	output = close_text(&buffer);
	store_text(shared->last_output, sizeof(shared->last_output), output);
	return error;
}

/* Waking is cancelled when the check closes the socket. */
static int wake(int nr)
{
	char *command __free(text) = wake_command(nr);

	return run_hptool(command, socket_fd);
}

/* Parking is never cancelled. */
static int park(int nr)
{
	char *command __free(text) = park_command(nr);

	return run_hptool(command, NO_CANCEL_FD);
}

/* A pCPU whose state cannot be read counts as awake. */
static bool is_awake(int nr)
{
	char *path __free(text) = format_text(SHIM "/pcpu%d/state", nr);
	char *state __free(text) = NULL;
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);

	print_file_start(out, path);
	state = close_text(&buffer);
	return !starts_with(state, state_names[MSRSHIM_OFFLINE]);
}

static bool any_is_awake(void)
{
	for (int i = 0; i < nr_threads; i++)
		if (is_awake(threads[i]))
			return true;
	return false;
}

static int wake_one_by_one(void)
{
	for (int i = 0; i < nr_threads; i++) {
		int nr = threads[i];
		int error;

		shared->woken[nr] = true;
		error = wake(nr);
		/* After a time-out the pCPU may have come online all the same. */
		if (error && error != -ETIMEDOUT)
			shared->woken[nr] = false;
		if (error)
			return error;
	}
	return 0;
}

static int enable_smt(void)
{
	int error;

	shared->smt_enabled = true;
	error = wake(ALL_THREADS);
	/*
	 * Under sched-gran=core, xen-hptool retries smt-enable for ever, and would do the same
	 * with smt-disable. So after a time-out, undo the command only if it woke a thread.
	 */
	if (error == -ETIMEDOUT && !any_is_awake())
		shared->smt_enabled = false;
	return error;
}

/*
 * Under smt=0, Xen refuses to wake a single thread, with EPERM, and SMT must be enabled instead.
 * In any other case SMT must be left alone: disabling it afterwards would park threads that were
 * in use before.
 */
static int wake_all(void)
{
	int error = wake_one_by_one();

	if (error && strstr(shared->last_output, strerror(EPERM)))
		return enable_smt();
	return error;
}

/* Xen refuses while it is busy with another hotplug, so retry. No try starts after @end_ms. */
static void park_with_retries(int nr, double end_ms)
{
	for (int i = 0; i < PARK_TRIES && monotonic_ms() < end_ms; i++) {
		int error = park(nr);

		if (!error)
			return;
		usleep(PARK_RETRY_USEC);
	}
	warnx("xen-hptool failed, so parked pCPUs are still awake: %s", shared->last_output);
	shared->failed[shared->nr_failed++] = nr;
}

static void park_all(void)
{
	double end_ms = monotonic_ms() + TOOL_TIMEOUT_SECONDS * 1000;

	shared->nr_failed = 0;
	if (shared->smt_enabled)
		park_with_retries(ALL_THREADS, end_ms);

	for (int i = 0; i < nr_threads; i++) {
		int nr = threads[i];

		/* A helper that was killed may have parked this pCPU already, or never woken it. */
		if (!shared->woken[nr] || !is_awake(nr))
			continue;
		park_with_retries(nr, end_ms);
		/* Until the first failure, each pCPU gets the full time. */
		if (!shared->nr_failed)
			end_ms = monotonic_ms() + TOOL_TIMEOUT_SECONDS * 1000;
	}
	shared->parking_done = true;
}

/* The whole life of the helper process. This does not return. */
static void run_helper(void)
{
	char byte = 0;

	/* Escape any signal that is sent to the check's terminal, process group or name. */
	setsid();
	prctl(PR_SET_NAME, "msrshim-parker");

	shared->wake_error = wake_all();
	send(socket_fd, &byte, sizeof(byte), MSG_NOSIGNAL);
	/* The check never sends anything, so this waits until the check's end is closed. */
	recv(socket_fd, &byte, sizeof(byte), 0);
	park_all();
	_exit(EXIT_SUCCESS);
}

static void start_helper(void)
{
	int ends[2];

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	if (shared == MAP_FAILED)
		err(UNKNOWN, CANNOT_START);
	/* If the helper is killed, the check inherits its xen-hptool, and can wait for that. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(UNKNOWN, CANNOT_START);

	helper_pid = fork();
	if (helper_pid < 0)
		err(UNKNOWN, CANNOT_START);
	if (helper_pid == 0) {
		close(ends[CHECK_END]);
		socket_fd = ends[HELPER_END];
		run_helper();
	}
	close(ends[HELPER_END]);
	socket_fd = ends[CHECK_END];
}

/* Whether a blocked signal is pending that will stop the check once it is unblocked. */
static bool asked_to_stop(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM };
	struct sigaction action;
	sigset_t pending;

	sigpending(&pending);
	for (int i = 0; i < ARRAY_SIZE(signals); i++) {
		/* An ignored signal, as under nohup, is still pending while it is blocked. */
		sigaction(signals[i], NULL, &action);
		if (sigismember(&pending, signals[i]) && action.sa_handler != SIG_IGN)
			return true;
	}
	return false;
}

/* Wait until the helper has tried to wake the threads. Return 0, -EINTR or -ECHILD. */
static int wait_for_waking(void)
{
	struct pollfd polled = { .fd = socket_fd, .events = POLLIN };
	ssize_t received;
	int ready = 0;
	char byte;

	while (!ready) {
		ready = poll(&polled, 1, SIGNAL_POLL_MS);
		if (asked_to_stop())
			return -EINTR;
	}
	received = recv(socket_fd, &byte, sizeof(byte), 0);
	if (received != sizeof(byte))
		return -ECHILD;
	return 0;
}

static int fetch_waking(FILE *out, const void *unused __always_unused)
{
	sigset_t all;
	int error;

	/* Whoever stops the check may start guests next, so signals wait until the parking ends. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old_signal_mask);

	start_helper();
	error = wait_for_waking();
	if (error)
		return error;
	fputs(shared->last_output, out);
	return shared->wake_error;
}

int wake_threads(char **text, const int *numbers, int count)
{
	const struct query query = { .name = "wake the parked threads", .fetch = fetch_waking };

	threads = numbers;
	nr_threads = count;
	return run_query(&query, text);
}

/* Wait for the helper, and for any xen-hptool in its process group that has outlived it. */
static void wait_for_helper(void)
{
	pid_t reaped;

	waitpid(helper_pid, NULL, 0);
	do {
		reaped = waitpid(-helper_pid, NULL, 0);
	} while (reaped > 0);
}

/* The answer lists the numbers of the pCPUs that could not be parked. */
static int fetch_parking(FILE *out, const void *unused __always_unused)
{
	close(socket_fd);
	wait_for_helper();
	if (!shared->parking_done)
		park_all();
	for (int i = 0; i < shared->nr_failed; i++)
		fprintf(out, " %d", shared->failed[i]);

	/* The signal that is about to arrive may leave no time to print a verdict. */
	if (asked_to_stop() && !shared->nr_failed)
		warnx("interrupted; the threads are parked again, and SMT is as it was");
	sigprocmask(SIG_SETMASK, &old_signal_mask, NULL);
	return 0;
}

char *park_threads(void)
{
	char *numbers __free(text) = NULL;
	const struct query query = {
		.name = "threads that could not be parked again",
		.fetch = fetch_parking,
	};
	char *commands = copy_text("");
	const char *rest;

	run_query(&query, &numbers);
	rest = numbers;
	/* The step holds as many whole commands as fit in LINE_SIZE, and never part of one. */
	while (strlen(commands) + sizeof(LONGEST_COMMAND) < LINE_SIZE) {
		char *command __free(text) = NULL;
		int nr, length;

		if (sscanf(rest, "%6d%n", &nr, &length) != 1)
			break;
		command = park_command(nr);
		add_separated(&commands, "; ", "%s", command);
		rest += length;
	}
	return commands;
}
