// SPDX-License-Identifier: GPL-2.0-only
/* Storms of refused MSR accesses: whether one goes on, and whose it is. */
#include <string.h>

#include "internal.h"

/* A glance comes first, so that a host whose storm is long over loses little time. */
#define GLANCE_SECONDS	0.02
#define WINDOW_SECONDS	0.15

/* Returns whether the module lists a storm that it could not end. */
static bool list_storms(struct host *host, double seconds)
{
	FILE *file = fopen(host_path(DEBUGFS "/storms"), "re");
	struct storm before[MAX_STORMS], now = { .msr = 0 };
	int nr_before = host->nr_storms;
	char line[2 * LINE_SIZE];
	bool any = false;

	memcpy(before, host->storms, sizeof(before));
	host->nr_storms = 0;
	while (file && host->nr_storms < MAX_STORMS && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%10x %5[a-z] %15[a-z] %18ld %127[^\n]", &now.msr, now.access,
			   now.outcome, &now.count, now.caller) != 5 || now.count < 0)
			continue;
		now.per_second = NOT_KNOWN;
		for (const struct storm *old = before; old < before + nr_before; old++)
			if (old->msr == now.msr && !strcmp(old->access, now.access) &&
			    old->count <= now.count)
				now.per_second = (now.count - old->count) / seconds;
		if (!strcmp(now.caller, "-"))
			now.caller[0] = '\0';
		any |= !has_ended(&now);
		host->storms[host->nr_storms++] = now;
	}
	if (file)
		fclose(file);
	return any;
}

static bool storms_for(struct host *host, double seconds)
{
	long before = host->refused_count;
	double start = now_ms();

	rest(seconds);
	read_number(host_path(SHIM "/refused_count"), &host->refused_count);
	seconds = (now_ms() - start) / 1000;
	list_storms(host, seconds);
	host->refused_per_second = host->refused_count < before ? 0 :
		(host->refused_count - before) / seconds;
	return host->refused_per_second > STORM_RATE;
}

/* A storm must fill two windows in a row, which a driver's probe does not. */
void read_storms(struct host *host)
{
	bool listed;

	read_number(host_path(SHIM "/spared_count"), &host->spared_count);
	if (read_number(host_path(SHIM "/refused_count"), &host->refused_count) ||
	    host->refused_count < 0)
		return;
	listed = list_storms(host, 1);
	if ((listed || (host->refused_count > STORM_RATE && storms_for(host, GLANCE_SECONDS))) &&
	    storms_for(host, WINDOW_SECONDS))
		storms_for(host, WINDOW_SECONDS);
}
