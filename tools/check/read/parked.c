// SPDX-License-Identifier: GPL-2.0-only
/* Repairing parked threads, which are woken for that while no guest exists. */
#include "internal.h"

static void set_obstacle(struct host *host, enum obstacle obstacle, char *said)
{
	host->obstacle = obstacle;
	/* The tools print several lines, and any of them may hold the cause. */
	for_each_line(line, said)
		if (*line)
			append_after("; ", host->detail, LINE_SIZE, "%s", line);
}

void check_parked_may_wake(struct host *host)
{
	char *problem __free(text) = list_domains(host);

	if (problem)
		set_obstacle(host, GUESTS_NOT_KNOWN, problem);
	for (int id = 1; id < host->nr_domains && !host->obstacle; id++)
		if (host->domains[id].exists)
			set_obstacle(host, GUESTS_RUNNING, textf("%s", host->domains[id].name));
}

void repair_with_parked(struct host *host)
{
	char *said __free(text) = NULL;
	int numbers[host->nr_pcpus + 1], count = 0, error;
	struct pcpu *pcpu;

	/* Once more: a guest may have started during the measurement. */
	check_parked_may_wake(host);
	if (host->obstacle)
		return;
	for_each_pcpu(pcpu, host)
		if (is_parked(pcpu))
			numbers[count++] = pcpu->nr;

	host->tried_waking = count;
	error = wake_threads(&said, numbers, count);
	if (error)
		set_obstacle(host, error == -ECHILD ? KEEPER_KILLED : WAKE_FAILED, said);
	else
		request_repair(host);
	for_each_pcpu(pcpu, host) {
		pcpu->woken = !error && is_parked(pcpu);
		if (pcpu->woken)
			pcpu->state_awake = read_state(pcpu->nr);
	}
	park_threads(host->park_command, LINE_SIZE);
}
