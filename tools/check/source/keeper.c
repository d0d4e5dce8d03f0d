// SPDX-License-Identifier: GPL-2.0-only
/*
 * Waking parked threads. While they are awake, the host lacks the protection that they were
 * parked for. So a process of its own, the keeper, wakes them, and parks them again as soon as
 * the check is done with them or is gone. That holds even if the check gets SIGKILL. If it is
 * the keeper that is killed, the check parks them.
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

#define PARK_TRIES	10
#define PARK_PAUSE_USEC	200000
#define POLL_MS		100
/* In place of a pCPU's number: all second threads. */
#define SMT		(-1)

/* In memory that both share. A waking is noted before it is asked for, so no death hides one. */
static struct ledger {
	bool woken[MAX_PCPUS], smt_enabled, parked_again;
	int error;			/* of the waking */
	char said[LINE_SIZE];		/* by the last xen-hptool */
	char failed[LINE_SIZE];		/* the numbers of those that were not parked again */
} *ledger;

static const int *threads;
static int nr_threads, channel;
static sigset_t signals_before;
static pid_t keeper;

static void append_command(char *buffer, size_t size, int nr, bool up)
{
	if (nr == SMT)
		append(buffer, size, "xen-hptool smt-%s", up ? "enable" : "disable");
	else
		append(buffer, size, "xen-hptool cpu-%s %d", up ? "online" : "offline", nr);
}

/* Only a waking is cut short when the check is gone. */
static int plug(int nr, bool up)
{
	char command[WORD_SIZE] = "", *said __free(text) = NULL;
	size_t length;
	FILE *out = or_exit(open_memstream(&said, &length));
	int error;

	append_command(command, sizeof(command), nr, up);
	error = run_on_leash(out, command, up ? channel : -1, false);
	fclose(out);
	snprintf(ledger->said, LINE_SIZE, "%s", said);
	return error;
}

static bool is_awake(int nr)
{
	char state[WORD_SIZE] = "";
	FILE *out = or_exit(fmemopen(state, sizeof(state), "w"));

	fetch_line(out, textf(SHIM "/pcpu%d/state", nr));
	fclose(out);
	return !starts_with(state, state_names[STATE_OFFLINE]);
}

/*
 * Under smt=0 Xen refuses to wake one thread, with EPERM, and SMT must be switched on. Anywhere
 * else it must not be: switching it off afterwards would park threads that were in use.
 */
static int wake(void)
{
	int error = 0;

	for (int i = 0; i < nr_threads && !error; i++) {
		ledger->woken[threads[i]] = true;
		error = plug(threads[i], true);
		ledger->woken[threads[i]] = !error || error == -ETIMEDOUT;
	}
	if (!error || !strstr(ledger->said, strerror(EPERM)))
		return error;

	ledger->smt_enabled = true;
	error = plug(SMT, true);
	/* Under sched-gran=core xen-hptool tries for ever, and would do so to undo this too. */
	ledger->smt_enabled = error != -ETIMEDOUT;
	for (int i = 0; i < nr_threads; i++)
		ledger->smt_enabled |= is_awake(threads[i]);
	return error;
}

/* Xen refuses while it is busy with another hotplug. After @end nothing more is begun. */
static void insist(int nr, double end)
{
	for (int i = 0; i < PARK_TRIES && clock_ms() < end; i++) {
		if (!plug(nr, false))
			return;
		usleep(PARK_PAUSE_USEC);
	}
	warnx("xen-hptool failed, so parked pCPUs are still awake: %s", ledger->said);
	if (strlen(ledger->failed) + sizeof(" 99999") < LINE_SIZE)
		append(ledger->failed, LINE_SIZE, " %d", nr);
}

static void park(void)
{
	double end = clock_ms() + PATIENCE_SECONDS * 1000;

	ledger->failed[0] = '\0';
	if (ledger->smt_enabled)
		insist(SMT, end);
	/* A keeper that was killed may have parked one already, or never have woken it. */
	for (int i = 0; i < nr_threads; i++) {
		if (!ledger->woken[threads[i]] || !is_awake(threads[i]))
			continue;
		insist(threads[i], end);
		if (!ledger->failed[0])
			end = clock_ms() + PATIENCE_SECONDS * 1000;
	}
	ledger->parked_again = true;
}

static void keep(void)
{
	char byte = 0;

	/* Out of reach of what is sent to the check's terminal, process group or name. */
	setsid();
	prctl(PR_SET_NAME, "msrshim-keeper");
	ledger->error = wake();
	send(channel, &byte, sizeof(byte), MSG_NOSIGNAL);
	/* Nothing is ever sent, so this waits until the other end is closed. */
	recv(channel, &byte, sizeof(byte), 0);
	park();
	_exit(EXIT_SUCCESS);
}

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

static int fetch_waking(FILE *out, const void *unused __always_unused)
{
	sigset_t all;
	int ends[2];
	char byte;

	/* Whoever stops the check may start guests next, so it ends only after the parking. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &signals_before);
	ledger = mmap(NULL, sizeof(*ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	/* A xen-hptool that outlives the keeper must end before the parking begins. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (ledger == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(UNKNOWN, "nothing was changed: cannot start the process that wakes the pCPUs");
	keeper = fork();
	if (keeper < 0)
		err(UNKNOWN, "nothing was changed: cannot start the process that wakes the pCPUs");
	channel = ends[!keeper];
	close(ends[!!keeper]);
	if (!keeper)
		keep();

	while (!poll(&(struct pollfd) { channel, POLLIN, 0 }, 1, POLL_MS) && !asked_to_stop())
		;
	if (asked_to_stop())
		return -EINTR;
	if (recv(channel, &byte, sizeof(byte), 0) != sizeof(byte))
		return -ECHILD;
	fputs(ledger->said, out);
	return ledger->error;
}

int wake_threads(char **text, const int *numbers, int count)
{
	threads = numbers;
	nr_threads = count;
	return ask(text, NULL, "wake the parked threads", fetch_waking, NULL);
}

static int fetch_parking(FILE *out, const void *unused __always_unused)
{
	close(channel);
	waitpid(keeper, NULL, 0);
	while (waitpid(-keeper, NULL, 0) > 0)
		;
	if (!ledger->parked_again)
		park();
	fputs(ledger->failed, out);
	/* The signal that is about to arrive may leave no time for a verdict. */
	if (asked_to_stop() && !ledger->failed[0])
		warnx("interrupted; the threads are parked again, and SMT is as it was");
	sigprocmask(SIG_SETMASK, &signals_before, NULL);
	return 0;
}

void park_threads(char *failed, size_t size)
{
	char *numbers __free(text) = NULL;
	int nr, length;

	ask(&numbers, NULL, "threads that could not be parked again", fetch_parking, NULL);
	/* A command that is cut off would be copied as it stands. */
	for (char *at = numbers; sscanf(at, "%6d%n", &nr, &length) == 1 &&
	     strlen(failed) + sizeof("; xen-hptool cpu-offline 999999") < size; at += length) {
		append(failed, size, failed[0] ? "; " : "");
		append_command(failed, size, nr, false);
	}
}
