// SPDX-License-Identifier: GPL-2.0-only
/* What xl tells: Xen's log, and a cap on dom0's time. */
#include <string.h>

#include "internal.h"

/* On stock Xen these lines are the only sign of bit 0 of IA32_THERM_STATUS. */
static void take_heat(struct host *host, const char *line)
{
	struct pcpu *pcpu = NULL;
	char word[WORD_SIZE];
	long nr;

	if (sscanf(line, "CPU%9ld: Temperature%79[^\r]", &nr, word) == 2)
		pcpu = find_pcpu(host, nr);
	if (!pcpu)
		return;
	pcpu->logged_hot |= !strcmp(word, " above threshold");
	pcpu->logged_cool = !strcmp(word, "/speed normal");
}

/* A Xen with the cure lists CPUs after @words, as in "{0-3,8}". */
static void take_cure(struct host *host, const char *line, const char *words, bool cured)
{
	const char *list = strstr(line, words);
	int first, last, length;

	if (!list || strstr(line, "Clock modulation:") != line)
		return;
	for (list += strlen(words); sscanf(list, "%*1[{,]%5d%n", &first, &length) == 1;) {
		list += length;
		last = first;
		if (sscanf(list, "-%5d%n", &last, &length) == 1)
			list += length;
		for (; first <= last; first++)
			if (find_pcpu(host, first))
				find_pcpu(host, first)->cured_by_xen = cured;
	}
}

void read_xen_log(struct host *host)
{
	const char *line;
	char *said;

	if (!run_command("xl", "dmesg", NULL, &said))
		return;
	while ((line = strsep(&said, "\n"))) {
		/* A guest's lines start with its own name. A time stamp may come next. */
		if (strncmp(line, "(XEN) ", strlen("(XEN) ")))
			continue;
		line += strlen("(XEN) ");
		if (*line == '[' && strstr(line, "] "))
			line = strstr(line, "] ") + 2;
		take_heat(host, line);
		take_cure(host, line, "cleared on CPUs ", true);
		take_cure(host, line, "left on CPUs ", false);
	}
}

/* Each command works only under its own scheduler. dom0's line has its name, 0, weight and cap. */
void read_dom0_cap(struct host *host)
{
	static const char * const commands[] = { "sched-credit", "sched-credit2" };
	char *said;

	for (int i = 0; i < ARRAY_SIZE(commands); i++) {
		const char *line = NULL;

		if (run_command("xl", commands[i], "-d0", &said))
			line = strstr(said, "Cap\n");
		if (line && sscanf(line, "Cap %*s 0 %*d %9ld", &host->cap_percent) == 1 &&
		    host->cap_percent > 0)
			snprintf(host->uncap_command, WORD_SIZE, "xl %s -d 0 -c 0", commands[i]);
	}
}
