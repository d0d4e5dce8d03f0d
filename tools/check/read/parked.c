// SPDX-License-Identifier: GPL-2.0-only
/*
 * Repairing parked threads. While they are awake, the host lacks the protection that they were
 * parked for. So a process of its own, the keeper, wakes them, and parks them again as soon as
 * the check is done with them or is gone. That holds even if the check gets SIGKILL. If it is
 * the keeper that is killed, the check parks them.
 */
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"

#define PARK_TRIES	10
#define PARK_PAUSE_USEC	200000

/* In memory that both share. A waking is noted before it is asked for, so no death hides one. */
struct ledger {
	bool woken[MAX_PCPUS], smt_enabled;
	bool all_awake, parked_again;
	char said[LINE_SIZE];		/* by the last xen-hptool */
	char failed[LINE_SIZE];		/* the commands that failed to park them */
};

static void set_obstacle(struct host *host, enum obstacle obstacle, const char *said)
{
	host->obstacle = obstacle;
	/* The tools print several lines, and any of them may hold the cause. */
	for (said += strspn(said, "\n"); *said; said += strspn(said, "\n")) {
		int length = strcspn(said, "\n");

		append(host->detail, sizeof(host->detail), "%s%.*s", host->detail[0] ? "; " : "",
		       length, said);
		said += length;
	}
}

/* xl prints a heading, then a line for each domain, and dom0's is the first. */
static void check_no_guests(struct host *host)
{
	char *list, *dom0, *guest;

	if (!run_command("xl", "list", NULL, &list)) {
		set_obstacle(host, GUESTS_NOT_KNOWN, list);
		return;
	}
	dom0 = strstr(list, "Time(s)\n");
	guest = dom0 ? strchr(dom0 + strlen("Time(s)\n"), '\n') : NULL;
	if (!guest) {
		set_obstacle(host, GUESTS_NOT_KNOWN, "it did not list dom0");
		return;
	}
	guest++;
	if (*guest) {
		guest[strcspn(guest, " ")] = '\0';
		set_obstacle(host, GUESTS_RUNNING, guest);
	}
}

void check_parked_may_wake(struct host *host)
{
	const struct pcpu *pcpu;

	check_no_guests(host);
	for_each_pcpu(pcpu, host)
		if (!host->obstacle && !is_online(pcpu) && pcpu->parked == NOT_KNOWN)
			host->obstacle = PARKED_NOT_KNOWN;
}

/* @pcpu is NULL for a command that is about all second threads. */
static bool run_hptool(const char *command, const struct pcpu *pcpu, char *said)
{
	char nr[WORD_SIZE] = "", *output;
	bool succeeded;

	if (pcpu)
		append(nr, sizeof(nr), "%d", pcpu->nr);
	succeeded = run_command("xen-hptool", command, pcpu ? nr : NULL, &output);
	snprintf(said, LINE_SIZE, "%s", output);
	return succeeded;
}

/* Xen refuses while it is busy with another hotplug. What fails is added to @failed, if it fits. */
static void insist(const char *command, const struct pcpu *pcpu, char *failed)
{
	char said[LINE_SIZE], typed[WORD_SIZE] = "";

	for (int i = 0; i < PARK_TRIES; i++) {
		if (run_hptool(command, pcpu, said))
			return;
		usleep(PARK_PAUSE_USEC);
	}
	warnx("xen-hptool %s failed, so parked pCPUs are still awake: %s", command, said);
	append(typed, sizeof(typed), "%sxen-hptool %s", failed[0] ? "; " : "", command);
	if (pcpu)
		append(typed, sizeof(typed), " %d", pcpu->nr);
	if (strlen(failed) + strlen(typed) < LINE_SIZE)
		append(failed, LINE_SIZE, "%s", typed);
}

/*
 * Under smt=0 Xen refuses to wake one thread, with EPERM, and SMT must be switched on. Anywhere
 * else it must not be: switching it off afterwards would park threads that were in use.
 * Returns whether all are awake.
 */
static bool wake(const struct host *host, struct ledger *ledger)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		if (!is_parked(pcpu))
			continue;
		ledger->woken[pcpu->nr] = true;
		if (run_hptool("cpu-online", pcpu, ledger->said))
			continue;
		ledger->woken[pcpu->nr] = false;
		if (!strstr(ledger->said, strerror(EPERM)))
			return false;
		ledger->smt_enabled = true;
		return run_hptool("smt-enable", NULL, ledger->said);
	}
	return true;
}

static void park(const struct host *host, struct ledger *ledger)
{
	const struct pcpu *pcpu;

	ledger->failed[0] = '\0';
	/* A keeper that was killed may have parked one already, or never have woken it. */
	for_each_pcpu(pcpu, host)
		if (ledger->woken[pcpu->nr] && read_state(pcpu->nr) != STATE_OFFLINE)
			insist("cpu-offline", pcpu, ledger->failed);
	if (ledger->smt_enabled)
		insist("smt-disable", NULL, ledger->failed);
	ledger->parked_again = true;
}

static void keep(const struct host *host, struct ledger *ledger, int channel)
{
	char byte = 0;

	/* Out of reach of what is sent to the check's terminal, process group or name. */
	setsid();
	prctl(PR_SET_NAME, "msrshim-keeper");
	ledger->all_awake = wake(host, ledger);
	send(channel, &byte, sizeof(byte), MSG_NOSIGNAL);
	/* Nothing is ever sent, so this waits until the other end is closed. */
	recv(channel, &byte, sizeof(byte), 0);
	park(host, ledger);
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

static void repair_while_awake(struct host *host, const struct ledger *ledger, int channel)
{
	struct pcpu *pcpu;
	char byte;

	if (recv(channel, &byte, sizeof(byte), 0) != sizeof(byte)) {
		host->obstacle = KEEPER_KILLED;
		return;
	}
	if (!ledger->all_awake) {
		set_obstacle(host, WAKE_FAILED, ledger->said);
		return;
	}
	if (asked_to_stop())
		return;

	request_repair(host);
	for_each_pcpu(pcpu, host) {
		pcpu->woken = is_parked(pcpu);
		if (pcpu->woken)
			pcpu->state_awake = read_state(pcpu->nr);
	}
}

void repair_with_parked(struct host *host)
{
	struct ledger *ledger;
	sigset_t all, before;
	int ends[2];
	pid_t keeper;

	/* Once more: a guest may have started during the measurement. */
	check_parked_may_wake(host);
	if (host->obstacle)
		return;

	/* Whoever stops the check may start guests next, so it ends only after the parking. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(UNKNOWN, "nothing was changed: socketpair");
	ledger = mmap(NULL, sizeof(*ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	if (ledger == MAP_FAILED)
		err(UNKNOWN, "nothing was changed: mmap");
	/* A xen-hptool that outlives the keeper must end before the parking begins. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	keeper = fork();
	if (keeper < 0)
		err(UNKNOWN, "nothing was changed: fork");
	if (keeper == 0) {
		close(ends[0]);
		keep(host, ledger, ends[1]);
	}

	close(ends[1]);
	repair_while_awake(host, ledger, ends[0]);
	close(ends[0]);
	waitpid(keeper, NULL, 0);
	while (waitpid(-keeper, NULL, 0) > 0)
		;
	if (!ledger->parked_again)
		park(host, ledger);
	memcpy(host->park_command, ledger->failed, LINE_SIZE);
	munmap(ledger, sizeof(*ledger));
	sigprocmask(SIG_SETMASK, &before, NULL);
}
