// SPDX-License-Identifier: GPL-2.0-only
/* Storms of refused MSR accesses: whether one goes on, and whose it is. */
#include "internal.h"

/* A glance comes first, so that a host whose storm is long over loses little time. */
#define GLANCE_SECONDS	0.02
#define WINDOW_SECONDS	0.15

/* Returns whether the module lists a storm that it could not end. */
static bool list_storms(struct host *host, double seconds)
{
	char *text __free(text) = NULL;
	struct storm before[MAX_STORMS], now = { .msr = 0 };
	int nr_before = host->nr_storms;
	bool any = false;

	memcpy(before, host->storms, sizeof(before));
	host->nr_storms = 0;
	read_file(&text, keep_all, DEBUGFS "/storms");
	for_each_line(line, text) {
		if (host->nr_storms == MAX_STORMS)
			break;
		if (sscanf(line, "%10x %5[a-z] %15[a-z] %14ld %127[^\n]", &now.msr, now.access,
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
	return any;
}

static bool storms_for(struct host *host, double seconds)
{
	long before = host->refused_count;
	double start = now_ms("clock for storms"), taken;

	rest(seconds);
	read_number(&host->refused_count, SHIM "/refused_count");
	taken = (now_ms("clock for storms") - start) / 1000;
	seconds = MAX(taken, seconds);
	list_storms(host, seconds);
	host->refused_per_second = host->refused_count < before ? 0 :
		(host->refused_count - before) / seconds;
	return host->refused_per_second > STORM_RATE;
}

/* A storm must fill two windows in a row, which a driver's probe does not. */
void read_storms(struct host *host)
{
	bool listed;

	read_number(&host->spared_count, SHIM "/spared_count");
	if (read_number(&host->refused_count, SHIM "/refused_count") ||
	    host->refused_count < 0)
		return;
	listed = list_storms(host, 1);
	if ((listed || (host->refused_count > STORM_RATE && storms_for(host, GLANCE_SECONDS))) &&
	    storms_for(host, WINDOW_SECONDS))
		storms_for(host, WINDOW_SECONDS);
}
