// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measure how many MSR accesses a second Xen refuses in this domain, and read the module's list of
 * storms. A storm is a high rate for one MSR. A flood is a rate of over FLOOD_RATE for all MSRs.
 */
#include "internal.h"

/* A short window comes first, so that a host whose flood ended long ago loses little time. */
#define SHORT_WINDOW_SECONDS	0.02
#define WINDOW_SECONDS		0.15

/* Parse "MSR ACCESS OUTCOME COUNT CALLER". Return whether @line has that form. */
static bool parse_storm(const char *line, struct storm *storm)
{
	int fields = sscanf(line, "%10x %5[a-z] %15[a-z] %14ld %127[^\n]", &storm->msr,
			    storm->access, storm->outcome, &storm->count, storm->caller);

	if (fields != 5 || storm->count < 0)
		return false;
	if (!strcmp(storm->caller, "-"))
		storm->caller[0] = '\0';
	storm->per_second = NOT_KNOWN;
	return true;
}

/* Replace @host->storms with the module's current list. The rates are left unknown. */
static void read_storm_list(struct host *host)
{
	char *text __free(text) = NULL;
	char *rest;

	host->nr_storms = 0;
	read_file(&text, DEBUGFS "/storms");
	rest = text;
	while (rest && host->nr_storms < MAX_STORMS) {
		const char *line = strsep(&rest, "\n");

		if (parse_storm(line, &host->storms[host->nr_storms]))
			host->nr_storms++;
	}
}

/* Read the list again, and work out each storm's rate from the list of @seconds ago. */
static void update_storm_rates(struct host *host, double seconds)
{
	struct storm before[MAX_STORMS];
	int nr_before = host->nr_storms;

	memcpy(before, host->storms, sizeof(before));
	read_storm_list(host);

	for (int i = 0; i < host->nr_storms; i++) {
		struct storm *storm = &host->storms[i];

		for (int j = 0; j < nr_before; j++) {
			const struct storm *old = &before[j];

			if (old->msr != storm->msr || strcmp(old->access, storm->access))
				continue;
			if (old->count <= storm->count)
				storm->per_second = (storm->count - old->count) / seconds;
		}
	}
}

/* Measure the total rate, and each storm's rate, over at least @seconds. */
static void measure_rates(struct host *host, double seconds)
{
	long count_before = host->refused_count;
	double start_ms, elapsed;

	start_ms = now_ms("clock for storms");
	sleep_for(seconds);
	read_number(&host->refused_count, SHIM "/refused_count");
	elapsed = (now_ms("clock for storms") - start_ms) / 1000;
	elapsed = MAX(elapsed, seconds);

	update_storm_rates(host, elapsed);
	if (host->refused_count < count_before)
		host->refused_per_second = 0;
	else
		host->refused_per_second = (host->refused_count - count_before) / elapsed;
}

static bool is_flooded(const struct host *host)
{
	return host->refused_per_second > FLOOD_RATE;
}

static bool has_unended_storm(const struct host *host)
{
	for (int i = 0; i < host->nr_storms; i++)
		if (!has_ended(&host->storms[i]))
			return true;
	return false;
}

void read_storms(struct host *host)
{
	read_number(&host->spared_count, SHIM "/spared_count");
	read_number(&host->refused_count, SHIM "/refused_count");
	if (host->refused_count == NOT_KNOWN || host->refused_count < 0)
		return;

	read_storm_list(host);
	if (!has_unended_storm(host)) {
		/* Fewer accesses since the module was loaded cannot be a flood. */
		if (host->refused_count <= FLOOD_RATE)
			return;
		measure_rates(host, SHORT_WINDOW_SECONDS);
		if (!is_flooded(host))
			return;
	}

	/* A flood must fill two windows in a row, which a driver that probes MSRs does not. */
	measure_rates(host, WINDOW_SECONDS);
	if (is_flooded(host))
		measure_rates(host, WINDOW_SECONDS);
}
