// SPDX-License-Identifier: GPL-2.0-only
/* Repair parked threads: check that no guest exists, wake them, repair, and park them again. */
#include "internal.h"

/* A tool's @message may have several lines, and any of them may hold the cause, so join them. */
static void set_obstacle(struct host *host, enum obstacle obstacle, const char *message)
{
	char *detail __free(text) = copy_text("");
	char *copy __free(text) = copy_text(message);
	char *rest = copy;

	while (rest && strlen(detail) < sizeof(host->detail)) {
		const char *line = strsep(&rest, "\n");

		if (line[0])
			add_separated(&detail, "; ", "%s", line);
	}
	host->obstacle = obstacle;
	store_text(host->detail, sizeof(host->detail), detail);
}

void check_parked_may_wake(struct host *host)
{
	char *problem __free(text) = list_domains(host);

	if (problem) {
		set_obstacle(host, GUESTS_NOT_KNOWN, problem);
		return;
	}
	for (int id = 1; id < host->nr_domains; id++) {
		if (host->domains[id].exists) {
			set_obstacle(host, GUESTS_RUNNING, host->domains[id].name);
			return;
		}
	}
}

/* Repair, and note the states of the woken pCPUs before they go offline again. */
static void repair_while_awake(struct host *host)
{
	struct pcpu *pcpu;

	request_repair(host);
	for_each_pcpu(pcpu, host) {
		if (!is_parked(pcpu))
			continue;
		pcpu->woken = true;
		pcpu->state_awake = read_state(pcpu->nr);
	}
}

void repair_with_parked(struct host *host)
{
	char *park_commands __free(text) = NULL;
	char *message __free(text) = NULL;
	int numbers[MAX_PCPUS];
	struct pcpu *pcpu;
	int count = 0;
	int error;

	/* Check again, because a guest may have started during the measurement. */
	check_parked_may_wake(host);
	if (host->obstacle)
		return;

	for_each_pcpu(pcpu, host)
		if (is_parked(pcpu))
			numbers[count++] = pcpu->nr;
	host->tried_waking = count > 0;

	error = wake_threads(&message, numbers, count);
	if (error == -ECHILD)
		set_obstacle(host, WAKER_KILLED, message);
	else if (error)
		set_obstacle(host, WAKE_FAILED, message);
	else
		repair_while_awake(host);

	park_commands = park_threads();
	store_text(host->park_command, sizeof(host->park_command), park_commands);
}
