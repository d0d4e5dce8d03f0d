// SPDX-License-Identifier: GPL-2.0-only
/* Repairing parked threads, which are woken for that while no guest exists. */
#include "internal.h"

static void set_obstacle(struct host *host, enum obstacle obstacle, char *said)
{
	host->obstacle = obstacle;
	/* The tools print several lines, and any of them may hold the cause. */
	for_each_line(line, said)
		if (*line)
			append(host->detail, LINE_SIZE, "%s%s", host->detail[0] ? "; " : "", line);
}

/* xl prints a heading, then a line for each domain. A report must not have their names. */
static void keep_domains(FILE *out, char *text, size_t length __always_unused)
{
	text = strstr(text, "Time(s)\n");
	strsep(&text, "\n");
	for_each_line(line, text)
		if (*line && is_recording())
			fputs("a domain\n", out);
		else if (*line)
			fprintf(out, "%.*s\n", (int)strcspn(line, " "), line);
}

void check_parked_may_wake(struct host *host)
{
	char *list __free(text) = NULL, *guests;

	if (run_tool(&list, keep_domains, "xl list")) {
		set_obstacle(host, GUESTS_NOT_KNOWN, list);
		return;
	}
	guests = list;
	if (!*strsep(&guests, "\n"))
		set_obstacle(host, GUESTS_NOT_KNOWN, strdupa("it did not list dom0"));
	else if (guests)
		set_obstacle(host, GUESTS_RUNNING, strsep(&guests, "\n"));
	else if (count_pcpus(host, !is_online(pcpu) && pcpu->parked == NOT_KNOWN))
		host->obstacle = PARKED_NOT_KNOWN;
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
