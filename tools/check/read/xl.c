// SPDX-License-Identifier: GPL-2.0-only
/* What xl tells: Xen's command line and its log. */
#include "internal.h"

#define GRUB	"/etc/default/grub"

static void keep_info(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text)
		if (!starts_with(line, "host") &&
		    has_any(line, WORDS("xen_", "nr_cpus", "_per_", "cpu_mhz", "build_id")))
			fprintf(out, "%s\n", line);
}

static void keep_cpufreq(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text)
		for (char *word, *code = strsep(&line, "#"); (word = strsep(&code, " \t\"'"));)
			if (strstr(word, "cpufreq"))
				fprintf(out, "%s\n", strstr(word, "cpufreq=") ?: word);
}

/* The option goes into a step, so of @word only the part that Xen knows is taken. */
static char *known_option(const char *word)
{
	int length = known_length(CPUFREQ_OPTION, word);

	return format_text("%.*s%s", length, word, word[length] ? LEFT_OUT : "");
}

static bool has_option(const struct host *host, const char *path)
{
	char *text __free(text) = NULL;

	if (read_file(&text, keep_cpufreq, "%s", path))
		return false;
	for_each_line(line, text) {
		char *option __free(text) = known_option(line);

		if (starts_with(option, host->cpufreq_option))
			return true;
	}
	return false;
}

/* In the order in which GRUB reads them. */
static void find_cpufreq_file(struct host *host)
{
	char *names __free(text) = list_folder(GRUB ".d", "*.cfg");

	if (has_option(host, GRUB))
		snprintf(host->cpufreq_file, LINE_SIZE, GRUB);
	for_each_line(name, names) {
		char *path __free(text) = format_text(GRUB ".d/%s", name);

		if (*name && has_option(host, path))
			snprintf(host->cpufreq_file, LINE_SIZE, GRUB ".d/%s", plain_name(name));
	}
}

/* A later cpufreq=xen leaves the governor and the maximum of an earlier one in force. */
static void take_option(struct host *host, const char *word)
{
	char *option __free(text) = known_option(word);

	if (!starts_with(option, "cpufreq=xen") ||
	    !has_any(host->cpufreq_option, WORDS("powersave", "userspace", "maxfreq")))
		snprintf(host->cpufreq_option, WORD_SIZE, "%s", option);
}

void read_xen_info(struct host *host)
{
	char *text __free(text) = NULL;
	long number;

	if (host->has_command_line)
		return;
	run_tool(&text, keep_info, "xl info");
	for_each_line(line, text) {
		if (sscanf(line, "xen_minor : %4ld", &number) == 1)
			host->xen_minor = number;
		/* 4.20.4-pre is on its way to 4.20.4, and may lack any fix of that release. */
		if (sscanf(line, "xen_extra : .%4ld", &number) == 1)
			host->xen_patch = strstr(line, "-pre") ? number - 1 : number;
		if (!host->loaded && sscanf(line, "cpu_mhz : %5ld", &number) == 1 && number > 0)
			host->nominal_mhz = number;
		if (!starts_with(line, "xen_commandline"))
			continue;
		host->has_command_line = true;
		host->schedules_cores = has_any(line, WORDS("gran=core", "gran=socket"));
		for (const char *word; (word = strsep(&line, " "));)
			if (starts_with(word, "cpufreq=") || !strcmp(word, "no-cpufreq"))
				take_option(host, word);
	}
	if (host->cpufreq_option[0])
		find_cpufreq_file(host);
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

/* A guest's lines start with its own number. Xen's banner says who built it, which is left out. */
static void keep_log(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text) {
		if (!starts_with(line, "(XEN) "))
			continue;
		if (strstr(line, "Xen version ") && strstr(line, " debug="))
			fprintf(out, "(XEN) Xen version [...]%s\n", strstr(line, " debug="));
		else if (has_any(line, WORDS("Temperature", "modulat", "cpufreq", "HWP", "MSR",
					     "microcode", "livepatch", "timer", "TSC", "HPET",
					     "ACPI S3", "Speculative", "Xen settings", "XPTI",
					     "Support for", "L1TF", "Using scheduler")))
			keep_log_line(out, line);
	}
}

void read_xen_log(struct host *host)
{
	char *text __free(text) = NULL;
	static char *log;

	free(log);
	run_tool(&log, keep_log, "xl dmesg");
	host->xen_log = log;
	text = or_exit(strdup(log));
	for_each_line(line, text) {
		if (!starts_with(line, "(XEN) "))
			continue;
		line += strlen("(XEN) ");
		/* A time stamp may come next. */
		if (*line == '[' && strstr(line, "] "))
			line = strstr(line, "] ") + 2;
		host->resumes += starts_with(line, "Entering ACPI S3");
		take_heat(host, line);
		take_cure(host, line, "cleared on CPUs ", true);
		take_cure(host, line, "left on CPUs ", false);
	}
}
