// SPDX-License-Identifier: GPL-2.0-only
/* What Linux says of the domain that the check runs in: its time, its memory and its stalls. */
#include "internal.h"

#define BALLOON		"/sys/devices/system/xen_memory/xen_memory0/"
#define STEAL_SECONDS	1

/* The columns of /proc/stat. Those after the stolen time are already part of the first. */
enum { TIME_IDLE = 3, TIME_IOWAIT = 4, TIME_STEAL = 7, NR_TIMES };

static void keep_figures(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text)
		if (has_any(line, WORDS("cpu ", "procs_running", "Mem", "SwapTotal", "SwapFree")))
			fprintf(out, "%s\n", line);
}

static long figure(const char *text, const char *label)
{
	const char *at = strstr(text, label);
	long number;

	return at && sscanf(at + strlen(label), "%14ld", &number) == 1 ? number : NOT_KNOWN;
}

/* Each reading also becomes @own's last one. */
struct ticks read_ticks(struct own_domain *own)
{
	char *text __free(text) = NULL;
	struct ticks ticks = { 0 };
	long times[NR_TIMES] = { 0 };

	read_file(&text, keep_figures, "/proc/stat");
	if (figure(text, "procs_running") > 0)
		ticks.tasks = figure(text, "procs_running") - 1;
	if (starts_with(text, "cpu")) {
		const char *rest = text + strlen("cpu");
		int length;

		for (int i = 0; i < NR_TIMES; i++) {
			if (sscanf(rest, "%14ld%n", &times[i], &length) != 1)
				break;
			ticks.all += times[i];
			rest += length;
		}
	}
	ticks.idle = times[TIME_IDLE];
	ticks.iowait = times[TIME_IOWAIT];
	ticks.steal = times[TIME_STEAL];

	if (!own->first_ticks.all)
		own->first_ticks = ticks;
	own->last_ticks = ticks;
	return ticks;
}

void read_steal(struct own_domain *own)
{
	struct ticks before = read_ticks(own), after;

	rest(STEAL_SECONDS);
	after = read_ticks(own);
	if (after.all <= before.all || after.steal < before.steal)
		return;
	own->stolen_ticks = after.steal - before.steal;
	own->wanted_ticks = (after.all - after.idle - after.iowait) -
			    (before.all - before.idle - before.iowait);
	own->steal_percent = 100 * own->stolen_ticks / (after.all - before.all);
}

void read_clocksource(struct own_domain *own)
{
	char current[WORD_SIZE], available[LINE_SIZE];
	char *rest = available;

	read_line(current, sizeof(current), CLOCKSOURCE "/current_clocksource");
	read_line(available, sizeof(available), CLOCKSOURCE "/available_clocksource");
	if (strcmp(current, "xen"))
		return;
	while (rest)
		if (!strcmp(strsep(&rest, " "), "tsc"))
			own->could_use_tsc = true;
}

void read_disk_stalls(struct own_domain *own)
{
	char *text __free(text) = NULL;

	read_file(&text, keep_all, "/proc/pressure/io");
	if (strstr(text, "full "))
		own->io_stalled_percent = figure(strstr(text, "full "), "avg60=");
}

void read_memory(struct own_domain *own)
{
	char *text __free(text) = NULL, pressure[LINE_SIZE];

	read_file(&text, keep_figures, "/proc/meminfo");
	own->total_kb = figure(text, "MemTotal:");
	own->available_kb = figure(text, "MemAvailable:");
	read_number(&own->balloon_kb, BALLOON "info/current_kb");
	read_number(&own->target_kb, BALLOON "target_kb");
	read_line(pressure, sizeof(pressure), "/proc/pressure/memory");
	own->stalled_percent = figure(pressure, "avg60=");
}
