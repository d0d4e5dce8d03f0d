// SPDX-License-Identifier: GPL-2.0-only
/* Read Xen's version and command line from "xl info", and Xen's log from "xl dmesg". */
#include "internal.h"

#define GRUB_FILE	"/etc/default/grub"
#define GRUB_FOLDER	"/etc/default/grub.d"
/* Xen's own lines in its log start like this. A guest's lines start with the guest's number. */
#define XEN_PREFIX	"(XEN) "

static void extract_info(FILE *out, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");

		/* The host's name is private, and may contain any of the words below. */
		if (starts_with(line, "host"))
			continue;
		if (has_any(line, WORDS("xen_", "nr_cpus", "_per_", "cpu_mhz", "build_id")))
			fprintf(out, "%s\n", line);
	}
}

static void print_cpufreq_words(FILE *out, char *line)
{
	while (line) {
		const char *word = strsep(&line, " \t\"'");
		const char *option = strstr(word, "cpufreq=");

		if (option)
			fprintf(out, "%s\n", option);
		else if (strstr(word, "cpufreq"))
			fprintf(out, "%s\n", word);
	}
}

/* Reduce a file of GRUB's settings to its cpufreq options, one on each line. */
static void extract_cpufreq_options(FILE *out, char *text)
{
	while (text) {
		char *line = strsep(&text, "\n");

		/* Cut off any comment. */
		line[strcspn(line, "#")] = '\0';
		print_cpufreq_words(out, line);
	}
}

/* The option goes into a step for root, so keep only the part of @word that Xen itself knows. */
static char *known_option(const char *word)
{
	int length = known_length(CPUFREQ_OPTION, word);

	if (word[length] == '\0')
		return copy_text(word);
	return format_text("%.*s" LEFT_OUT, length, word);
}

static bool file_has_option(const char *path, const char *wanted)
{
	char *text __free(text) = NULL;
	char *rest;
	int error;

	error = extract_from_file(&text, extract_cpufreq_options, "%s", path);
	if (error)
		return false;
	rest = text;
	while (rest) {
		char *option __free(text) = NULL;
		const char *word = strsep(&rest, "\n");

		option = known_option(word);
		if (starts_with(option, wanted))
			return true;
	}
	return false;
}

/* Find the last file that has @option, in the order in which GRUB reads its settings. */
static void find_cpufreq_file(struct host *host, const char *option)
{
	char *names __free(text) = list_folder(GRUB_FOLDER, "*.cfg");
	char *rest = names;

	if (file_has_option(GRUB_FILE, option))
		store_text(host->cpufreq_file, sizeof(host->cpufreq_file), GRUB_FILE);
	while (rest) {
		char *path __free(text) = NULL;
		char *shown __free(text) = NULL;
		const char *name = strsep(&rest, "\n");

		if (!name[0])
			continue;
		path = format_text(GRUB_FOLDER "/%s", name);
		if (!file_has_option(path, option))
			continue;
		shown = format_text(GRUB_FOLDER "/%s", plain_name(name));
		store_text(host->cpufreq_file, sizeof(host->cpufreq_file), shown);
	}
}

/* A later cpufreq=xen leaves the governor and the maximum of an earlier option in force. */
static bool overrides(const char *later, const char *earlier)
{
	if (!starts_with(later, "cpufreq=xen"))
		return true;
	return !has_any(earlier, WORDS("powersave", "userspace", "maxfreq"));
}

/* Return the cpufreq option that counts in @command_line, or "". The caller frees the result. */
static char *find_cpufreq_option(char *command_line)
{
	char *chosen = copy_text("");

	while (command_line) {
		char *option __free(text) = NULL;
		const char *word = strsep(&command_line, " ");

		if (!starts_with(word, "cpufreq=") && strcmp(word, "no-cpufreq"))
			continue;
		option = known_option(word);
		if (overrides(option, chosen)) {
			free(chosen);
			chosen = copy_text(option);
		}
	}
	return chosen;
}

static void parse_command_line(struct host *host, char *line)
{
	char *option __free(text) = NULL;

	host->has_command_line = true;
	host->schedules_cores = has_any(line, WORDS("gran=core", "gran=socket"));
	option = find_cpufreq_option(line);
	if (!option[0])
		return;
	store_text(host->cpufreq_option, sizeof(host->cpufreq_option), option);
	find_cpufreq_file(host, option);
}

static void parse_info_line(struct host *host, char *line)
{
	long number;

	if (sscanf(line, "xen_minor : %4ld", &number) == 1) {
		host->xen_minor = number;
	} else if (sscanf(line, "xen_extra : .%4ld", &number) == 1) {
		/* 4.20.4-pre comes before 4.20.4, and may lack any fix of that release. */
		host->xen_patch = strstr(line, "-pre") ? number - 1 : number;
	} else if (sscanf(line, "cpu_mhz : %5ld", &number) == 1) {
		if (!host->loaded && number > 0)
			host->nominal_mhz = number;
	} else if (starts_with(line, "xen_commandline")) {
		parse_command_line(host, line);
	}
}

void read_xen_info(struct host *host)
{
	char *text __free(text) = NULL;
	char *rest;

	/* An earlier call has already read everything. */
	if (host->has_command_line)
		return;
	extract_from_tool(&text, extract_info, "xl info");
	rest = text;
	while (rest) {
		char *line = strsep(&rest, "\n");

		parse_info_line(host, line);
	}
}

/* On stock Xen, these messages are the only sign of overheating (bit 0 of IA32_THERM_STATUS). */
static void parse_temperature_message(struct host *host, const char *message)
{
	char event[WORD_SIZE];
	struct pcpu *pcpu;
	long nr;

	if (sscanf(message, "CPU%9ld: Temperature%79[^\r]", &nr, event) != 2)
		return;
	pcpu = find_pcpu(host, nr);
	if (!pcpu)
		return;
	if (!strcmp(event, " above threshold"))
		pcpu->logged_hot = true;
	pcpu->logged_cool = !strcmp(event, "/speed normal");
}

/* Return a new set, for MAX_PCPUS, of the CPUs that @message lists after @words. */
static cpu_set_t *cpus_listed_after(const char *message, const char *words)
{
	cpu_set_t *cpus = or_exit(CPU_ALLOC(MAX_PCPUS));
	const char *found = strstr(message, words);
	const char *list = found ? found + strlen(words) : "";

	parse_cpu_list(list, CPU_ALLOC_SIZE(MAX_PCPUS), cpus);
	return cpus;
}

/* A Xen that repairs by itself logs "cleared on CPUs {0-3,8}", or "left on CPUs {4}". */
static void parse_modulation_message(struct host *host, const char *message)
{
	cpu_set_t *cleared = cpus_listed_after(message, "cleared on CPUs {");
	cpu_set_t *left = cpus_listed_after(message, "left on CPUs {");
	size_t size = CPU_ALLOC_SIZE(MAX_PCPUS);
	struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		if (CPU_ISSET_S(pcpu->nr, size, left))
			pcpu->cured_by_xen = false;
		else if (CPU_ISSET_S(pcpu->nr, size, cleared))
			pcpu->cured_by_xen = true;
	}
	CPU_FREE(cleared);
	CPU_FREE(left);
}

static void extract_xen_log(FILE *out, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");
		const char *debug = strstr(line, " debug=");

		if (!starts_with(line, XEN_PREFIX))
			continue;
		/* Xen's banner says who built it, which is private. */
		if (debug && strstr(line, "Xen version "))
			fprintf(out, XEN_PREFIX "Xen version " LEFT_OUT "%s\n", debug);
		else if (has_any(line, WORDS("Temperature", "modulat", "cpufreq", "HWP", "MSR",
					     "microcode", "livepatch", "timer", "TSC", "HPET",
					     "ACPI S3", "Speculative", "Xen settings", "XPTI",
					     "Support for", "L1TF", "Using scheduler")))
			print_log_line(out, line);
	}
}

/* Xen may put a time stamp in square brackets before a message. */
static const char *skip_time_stamp(const char *message)
{
	const char *end = strstr(message, "] ");

	if (message[0] == '[' && end)
		return end + strlen("] ");
	return message;
}

static void parse_log_line(struct host *host, const char *line)
{
	const char *message;

	if (!starts_with(line, XEN_PREFIX))
		return;
	message = skip_time_stamp(line + strlen(XEN_PREFIX));
	if (starts_with(message, "Entering ACPI S3"))
		host->resumes++;
	else if (starts_with(message, "Clock modulation:"))
		parse_modulation_message(host, message);
	else
		parse_temperature_message(host, message);
}

void read_xen_log(struct host *host)
{
	char *copy __free(text) = NULL;
	static char *log;
	char *rest;

	/* @host->xen_log points to @log until the next call. */
	free(log);
	host->xen_log = NULL;
	if (extract_from_tool(&log, extract_xen_log, "xl dmesg"))
		return;
	host->xen_log = log;

	copy = copy_text(log);
	rest = copy;
	while (rest) {
		const char *line = strsep(&rest, "\n");

		parse_log_line(host, line);
	}
}
