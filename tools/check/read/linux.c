// SPDX-License-Identifier: GPL-2.0-only
/* What Linux says of the domain that the check runs in: its stolen time, and its memory. */
#include "internal.h"

#define BALLOON		"/sys/devices/system/xen_memory/xen_memory0/"
#define STEAL_SECONDS	1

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

struct ticks read_ticks(void)
{
	char *text __free(text) = NULL;
	struct ticks ticks = { 0, 0, 0 };
	int length;

	read_file(&text, keep_figures, "/proc/stat");
	if (figure(text, "procs_running") > 0)
		ticks.tasks = figure(text, "procs_running") - 1;
	/* Stolen time is the eighth figure. Those after it are part of the first. */
	for (int i = 0, at = strlen("cpu"); i < 8 && starts_with(text, "cpu") &&
	     sscanf(text + at, "%14ld%n", &ticks.steal, &length) == 1; i++, at += length)
		ticks.all += ticks.steal;
	return ticks;
}

void read_steal(struct own_domain *own)
{
	struct ticks before = read_ticks(), after;

	rest(STEAL_SECONDS);
	after = read_ticks();
	if (after.all > before.all && after.steal >= before.steal)
		own->steal_percent = 100 * (after.steal - before.steal) / (after.all - before.all);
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
