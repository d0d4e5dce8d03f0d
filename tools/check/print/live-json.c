// SPDX-License-Identifier: GPL-2.0-only
/* --interval with --json: one object, on one line, for each interval. */
#include <time.h>

#include "internal.h"
#include "json-writer.h"
#include "packages.h"

#define NS_PER_MS	1000000

static void write_pcpu(struct json *json, const struct pcpu *pcpu)
{
	json_open_object(json);
	json_put_number(json, "pcpu", pcpu->nr);
	json_put_number(json, "package", pcpu->package);
	json_put_text(json, "state", state_names[pcpu->state]);
	json_put_number(json, "busy_percent", pcpu->activity.busy_percent);
	json_put_number(json, "asked_mhz", pcpu->activity.asked_mhz);
	json_put_number(json, "mhz", pcpu->activity.given_mhz);
	json_put_thermal(json, pcpu->temperature, limits_now(pcpu), is_cool(pcpu));
	json_put_number(json, "deep_percent", pcpu->activity.deep_percent);
	json_put_number(json, "clock_modulation", pcpu->clock_modulation);
	json_close_object(json);
}

static void write_package(struct json *json, int nr, const struct package *package)
{
	json_open_object(json);
	json_put_number(json, "package", nr);
	json_put_number(json, "busy_percent", package->busy_percent);
	json_put_number(json, "asked_mhz", package->asked_mhz);
	json_put_number(json, "mhz", package->given_mhz);
	json_put_thermal(json, package->temperature, package->limits, package->cool);
	json_close_object(json);
}

void print_live_json(FILE *out, const struct host *host)
{
	struct package packages[MAX_PACKAGES];
	struct json json = { .out = out };
	const struct pcpu *pcpu;
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	json_open_object(&json);
	json_key(&json, "time");
	json_literal(&json, "%ld.%03ld", now.tv_sec, now.tv_nsec / NS_PER_MS);

	json_key(&json, "pcpus");
	json_open_array(&json);
	for_each_pcpu(pcpu, host)
		write_pcpu(&json, pcpu);
	json_close_array(&json);

	sum_up_packages(host, packages);
	json_key(&json, "packages");
	json_open_array(&json);
	for (int i = 0; i < MAX_PACKAGES; i++)
		if (packages[i].present)
			write_package(&json, i, &packages[i]);
	json_close_array(&json);

	json_close_object(&json);
	fputc('\n', out);
}
