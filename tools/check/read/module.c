// SPDX-License-Identifier: GPL-2.0-only
/* The module's files. One that is missing or fails leaves its value unknown. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "internal.h"

#define TURBO_DISABLE 0x4000000000L	/* in IA32_MISC_ENABLE */

static const char * const pinning_words[] = {
	[PINS_ALLOWED] = "allowed",
	[PINS_FORBIDDEN] = "forbidden",
	[PINS_UNSAFE] = "unsafe-scheduler",
	[PINS_LEFT_OUT] = "left-out",
};

static int by_number(const void *a, const void *b)
{
	return ((const struct pcpu *)a)->nr - ((const struct pcpu *)b)->nr;
}

void list_pcpus(struct host *host)
{
	glob_t found = { .gl_pathc = 0 };

	find_paths(&found, SHIM "/pcpu[0-9]*");
	host->pcpus = calloc(found.gl_pathc + 1, sizeof(*host->pcpus));
	if (!host->pcpus)
		err(UNKNOWN, "cannot list the pCPUs");

	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *end;
		long nr = strtol(without_root(found.gl_pathv[i]) + strlen(SHIM "/pcpu"), &end, 10);

		if (*end)
			continue;
		if (nr >= MAX_PCPUS || host->nr_pcpus == MAX_PCPUS)
			errx(UNKNOWN, "pCPU %ld is past the limit of %d pCPUs", nr, MAX_PCPUS);
		host->pcpus[host->nr_pcpus++] = blank_pcpu(nr);
	}
	globfree(&found);
	qsort(host->pcpus, host->nr_pcpus, sizeof(*host->pcpus), by_number);
}

void read_module(struct host *host)
{
	char word[WORD_SIZE];
	struct stat file;
	long misc_enable;

	read_line(host_path(SHIM "/status"), host->status, sizeof(host->status));
	read_number(host_path(SHIM "/hypercall"), &host->hypercall);
	read_number(host_path(SHIM "/repairs"), &host->repairs);
	read_number(host_path(SHIM "/nominal_speed"), &host->nominal_mhz);
	read_number(host_path(SHIM "/energy_perf_bias"), &host->energy_perf_bias);

	host->turbo_forbidden = !read_number(host_path(DEBUGFS "/misc_enable"), &misc_enable) &&
				misc_enable & TURBO_DISABLE;

	read_line(host_path(SHIM "/pinning"), word, sizeof(word));
	for (int i = 0; i < ARRAY_SIZE(pinning_words); i++)
		if (!strcmp(word, pinning_words[i]))
			host->pinning = i;
	host->ignore_tpc_writable = !stat(host_path(PARAMETERS "/ignore_tpc"), &file) &&
				    file.st_mode & 0200;
}

enum state read_state(int nr)
{
	char word[WORD_SIZE];

	read_line(host_path(SHIM "/pcpu%d/state", nr), word, sizeof(word));
	for (int state = 0; state < NR_STATES; state++)
		if (!strcmp(word, state_names[state]))
			return state;
	return STATE_UNKNOWN;
}

static long pcpu_number(const struct pcpu *pcpu, const char *name)
{
	long number;

	read_number(host_path(SHIM "/pcpu%d/%s", pcpu->nr, name), &number);
	return number;
}

void read_pcpu(struct pcpu *pcpu)
{
	/* First, while the limits that a measurement ran into still show. */
	pcpu->thermal_status = pcpu_number(pcpu, "thermal_status");
	pcpu->package_thermal_status = pcpu_number(pcpu, "package_thermal_status");
	pcpu->temperature = pcpu_number(pcpu, "temperature");
	pcpu->state = read_state(pcpu->nr);
	pcpu->clock_modulation = pcpu_number(pcpu, "clock_modulation");
	pcpu->energy_perf_bias = pcpu_number(pcpu, "energy_perf_bias");
	pcpu->throttled_count = pcpu_number(pcpu, "throttled_count");
	pcpu->limited_count = pcpu_number(pcpu, "limited_count");
	pcpu->speedup = pcpu_number(pcpu, "speedup");
	pcpu->parked = pcpu_number(pcpu, "parked");
}

/* A pCPU that the repair did not get to keeps its state, so count the blind writes. */
static bool missed_a_cleared_one(const struct host *host, long repairs_before)
{
	const struct pcpu *pcpu;
	long repairs, cleared = 0;

	for_each_pcpu(pcpu, host)
		cleared += read_state(pcpu->nr) == STATE_CLEARED;
	return !read_number(host_path(SHIM "/repairs"), &repairs) &&
	       repairs - repairs_before < cleared;
}

void request_repair(struct host *host)
{
	long before;
	bool counted = !read_number(host_path(SHIM "/repairs"), &before);
	int error = -write_text(host_path(SHIM "/repair"), "1\n");

	/* EIO means that some pCPU was missed. Unless dom0 was too busy, its state says why. */
	if (error == EIO)
		error = counted && missed_a_cleared_one(host, before) ? EBUSY : 0;
	host->repaired = true;
	host->repair_error = error;
}
