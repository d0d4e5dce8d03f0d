// SPDX-License-Identifier: GPL-2.0-only
/* What xl tells: Xen's command line, its log, and a cap on dom0's time. */
#include "internal.h"

static void keep_info(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text)
		if (!starts_with(line, "host") &&
		    has_any(line, WORDS("xen_", "nr_cpus", "_per_", "cpu_mhz", "build_id")))
			fprintf(out, "%s\n", line);
}

void read_xen_info(struct host *host)
{
	char *text __free(text) = NULL;
	long mhz;

	run_tool(&text, keep_info, "xl info");
	for_each_line(line, text) {
		if (!host->loaded && sscanf(line, "cpu_mhz : %5ld", &mhz) == 1 && mhz > 0)
			host->nominal_mhz = mhz;
		if (!starts_with(line, "xen_commandline"))
			continue;
		host->has_command_line = true;
		/* The last one counts. */
		for (char *at = line; (at = strstr(at, " cpufreq=")); at++)
			if (sscanf(at, " cpufreq=%79s", host->cpufreq_option) != 1)
				break;
	}
}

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

/* A guest's lines start with its own number. */
static void keep_log(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text)
		if (starts_with(line, "(XEN) ") &&
		    has_any(line, WORDS("Temperature", "modulat", "cpufreq", "HWP", "MSR",
					"microcode", "livepatch")))
			keep_log_line(out, line);
}

void read_xen_log(struct host *host)
{
	char *text __free(text) = NULL;

	run_tool(&text, keep_log, "xl dmesg");
	for_each_line(line, text) {
		if (!starts_with(line, "(XEN) "))
			continue;
		line += strlen("(XEN) ");
		/* A time stamp may come next. */
		if (*line == '[' && strstr(line, "] "))
			line = strstr(line, "] ") + 2;
		take_heat(host, line);
		take_cure(host, line, "cleared on CPUs ", true);
		take_cure(host, line, "left on CPUs ", false);
	}
}

/* Each command works only under its own scheduler. dom0's line has its name, 0, weight and cap. */
static void read_cap(struct host *host, const char *scheduler)
{
	char command[WORD_SIZE] = "", *text __free(text) = NULL;
	const char *line;

	append(command, sizeof(command), "xl sched-%s -d0", scheduler);
	line = run_tool(&text, keep_all, command) ? NULL : strstr(text, "Cap\n");
	if (line && sscanf(line, "Cap %*s 0 %*d %9ld", &host->cap_percent) == 1 &&
	    host->cap_percent > 0)
		snprintf(host->uncap_command, WORD_SIZE, "xl sched-%s -d 0 -c 0", scheduler);
}

void read_dom0_cap(struct host *host)
{
	read_cap(host, "credit");
	read_cap(host, "credit2");
}
