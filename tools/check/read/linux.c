// SPDX-License-Identifier: GPL-2.0-only
/* Read what Linux says about the domain that the check runs in: CPU time, memory and stalls. */
#include "internal.h"

#define BALLOON		"/sys/devices/system/xen_memory/xen_memory0/"
#define STEAL_SECONDS	1

/* The columns of the "cpu" line in /proc/stat. Later columns are already counted in the first. */
enum { TIME_IDLE = 3, TIME_IOWAIT = 4, TIME_STEAL = 7, NR_TIMES };

/* This serves both /proc/stat and /proc/meminfo. */
static void extract_totals(FILE *out, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");

		if (has_any(line, WORDS("cpu ", "procs_running", "Mem", "SwapTotal", "SwapFree")))
			fprintf(out, "%s\n", line);
	}
}

/* Return the whole number that follows @label in @text, or NOT_KNOWN. */
static long number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);
	long number;

	if (!found)
		return NOT_KNOWN;
	if (sscanf(found + strlen(label), "%14ld", &number) != 1)
		return NOT_KNOWN;
	return number;
}

static void parse_times(const char *columns, struct ticks *ticks)
{
	long times[NR_TIMES] = { 0 };

	for (int i = 0; i < NR_TIMES; i++) {
		int length;

		if (sscanf(columns, "%14ld%n", &times[i], &length) != 1)
			break;
		ticks->all += times[i];
		columns += length;
	}
	ticks->idle = times[TIME_IDLE];
	ticks->iowait = times[TIME_IOWAIT];
	ticks->steal = times[TIME_STEAL];
}

struct ticks read_ticks(struct own_domain *own)
{
	char *text __free(text) = NULL;
	struct ticks ticks = { .all = 0 };
	long running;

	extract_from_file(&text, extract_totals, "/proc/stat");
	if (starts_with(text, "cpu"))
		parse_times(text + strlen("cpu"), &ticks);
	/* One of the running tasks is the check. */
	running = number_after(text, "procs_running");
	if (running > 0)
		ticks.tasks = running - 1;

	if (!own->first_ticks.all)
		own->first_ticks = ticks;
	own->last_ticks = ticks;
	return ticks;
}

/* The time in which the vCPUs ran or waited for a pCPU. */
static long wanted_ticks(const struct ticks *ticks)
{
	return ticks->all - ticks->idle - ticks->iowait;
}

void read_steal(struct own_domain *own)
{
	struct ticks before, after;

	before = read_ticks(own);
	sleep_for(STEAL_SECONDS);
	after = read_ticks(own);
	if (after.all <= before.all || after.steal < before.steal)
		return;
	own->stolen_ticks = after.steal - before.steal;
	own->wanted_ticks = wanted_ticks(&after) - wanted_ticks(&before);
	own->steal_percent = 100 * own->stolen_ticks / (after.all - before.all);
}

void read_clocksource(struct own_domain *own)
{
	char *available __free(text) = NULL;
	char *current __free(text) = NULL;
	char *rest;

	read_line(&current, CLOCKSOURCE "/current_clocksource");
	read_line(&available, CLOCKSOURCE "/available_clocksource");
	if (strcmp(current, "xen"))
		return;

	rest = available;
	while (rest) {
		const char *name = strsep(&rest, " ");

		if (!strcmp(name, "tsc"))
			own->could_use_tsc = true;
	}
}

void read_disk_stalls(struct own_domain *own)
{
	char *text __free(text) = NULL;
	const char *all_tasks_stalled;

	read_file(&text, "/proc/pressure/io");
	all_tasks_stalled = strstr(text, "full ");
	if (all_tasks_stalled)
		own->io_stalled_percent = number_after(all_tasks_stalled, "avg60=");
}

void read_memory(struct own_domain *own)
{
	char *pressure __free(text) = NULL;
	char *meminfo __free(text) = NULL;

	extract_from_file(&meminfo, extract_totals, "/proc/meminfo");
	own->total_kb = number_after(meminfo, "MemTotal:");
	own->available_kb = number_after(meminfo, "MemAvailable:");
	read_number(&own->balloon_kb, BALLOON "info/current_kb");
	read_number(&own->target_kb, BALLOON "target_kb");
	read_line(&pressure, "/proc/pressure/memory");
	own->stalled_percent = number_after(pressure, "avg60=");
}
