// SPDX-License-Identifier: GPL-2.0-only
/* The module's files. One that is missing or fails leaves its value unknown. */
#include "internal.h"

#define TURBO_DISABLE 0x4000000000L	/* in IA32_MISC_ENABLE */

/* In the order of enum pinning. */
static const char * const pinning_words[] = {
	"allowed", "forbidden", "unsafe-scheduler", "left-out"
};

static int by_value(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

void list_pcpus(struct host *host)
{
	char *names __free(text) = list_folder(SHIM, "pcpu[0-9]*");
	int numbers[MAX_PCPUS + 1], count = 0;

	for_each_line(name, names)
		if (count <= MAX_PCPUS && sscanf(name, "pcpu%9d", numbers + count) == 1)
			count++;
	qsort(numbers, count, sizeof(*numbers), by_value);
	for (int i = 0; i < count; i++)
		add_pcpu(host, numbers[i]);
}

void read_module(struct host *host)
{
	char word[WORD_SIZE];
	long misc_enable;

	read_line(host->status, sizeof(host->status), SHIM "/status");
	read_number(&host->hypercall, SHIM "/hypercall");
	read_number(&host->repairs, SHIM "/repairs");
	read_number(&host->nominal_mhz, SHIM "/nominal_speed");
	read_number(&host->energy_perf_bias, SHIM "/energy_perf_bias");

	host->turbo_disabled = !read_number(&misc_enable, DEBUGFS "/misc_enable") &&
			       misc_enable & TURBO_DISABLE;

	read_line(word, sizeof(word), SHIM "/pinning");
	for (int i = 0; i < ARRAY_SIZE(pinning_words); i++)
		if (!strcmp(word, pinning_words[i]))
			host->pinning = i;
}

void read_settings(struct host *host)
{
	char *names __free(text) = list_folder(PARAMETERS, "*");

	for_each_line(name, names) {
		struct setting *setting = &host->settings[host->nr_settings];

		if (!*name || host->nr_settings == MAX_SETTINGS)
			break;
		snprintf(setting->name, sizeof(setting->name), "%s", name);
		if (!read_line(setting->value, sizeof(setting->value), PARAMETERS "/%s", name))
			host->nr_settings++;
	}
}

enum state read_state(int nr)
{
	char word[WORD_SIZE];

	read_line(word, sizeof(word), SHIM "/pcpu%d/state", nr);
	for (int state = 0; state < NR_STATES; state++)
		if (!strcmp(word, state_names[state]))
			return state;
	return STATE_UNKNOWN;
}

static long pcpu_number(const struct pcpu *pcpu, const char *name)
{
	long number;

	read_number(&number, SHIM "/pcpu%d/%s", pcpu->nr, name);
	return number;
}

void read_pcpu(const struct host *host, struct pcpu *pcpu)
{
	long online;

	if (!host->loaded) {
		read_number(&online, "/sys/bus/xen_cpu/devices/xen_cpu%d/online", pcpu->nr);
		pcpu->state = online ? STATE_UNKNOWN : STATE_OFFLINE;
		return;
	}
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
	long repairs, cleared = count_pcpus(host, read_state(pcpu->nr) == STATE_CLEARED);

	return !read_number(&repairs, SHIM "/repairs") &&
	       repairs - repairs_before < cleared;
}

void request_repair(struct host *host)
{
	long before;
	bool counted = !read_number(&before, SHIM "/repairs");
	int error = -write_file(SHIM "/repair", "1\n");

	/* EIO means that some pCPU was missed. Unless dom0 was too busy, its state says why. */
	if (error == EIO)
		error = counted && missed_a_cleared_one(host, before) ? EBUSY : 0;
	host->repaired = true;
	host->repair_error = error;
}
