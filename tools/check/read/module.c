// SPDX-License-Identifier: GPL-2.0-only
/* Read the module's files, and ask it to repair. A file that fails leaves its value unknown. */
#include "internal.h"

/* Bit 38 of IA32_MISC_ENABLE. */
#define TURBO_DISABLE 0x4000000000L

static const char * const pinning_words[] = {
	[PINS_ALLOWED] = "allowed",
	[PINS_FORBIDDEN] = "forbidden",
	[PINS_UNSAFE] = "unsafe-scheduler",
	[PINS_LEFT_OUT] = "left-out",
};

static int compare_ints(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

void list_pcpus(struct host *host)
{
	char *names __free(text) = list_folder(SHIM, "pcpu[0-9]*");
	/* With room for one too many, add_pcpu() gets to report a host that is past the limit. */
	int numbers[MAX_PCPUS + 1];
	char *rest = names;
	int count = 0;

	while (rest && count < ARRAY_SIZE(numbers)) {
		const char *name = strsep(&rest, "\n");

		if (sscanf(name, "pcpu%9d", &numbers[count]) == 1)
			count++;
	}
	qsort(numbers, count, sizeof(*numbers), compare_ints);
	for (int i = 0; i < count; i++)
		add_pcpu(host, numbers[i]);
}

void read_module(struct host *host)
{
	char *pinning __free(text) = NULL;
	char *status __free(text) = NULL;
	long misc_enable;
	int error;

	read_line(&status, SHIM "/status");
	store_text(host->status, sizeof(host->status), status);
	read_number(&host->hypercall, SHIM "/hypercall");
	read_number(&host->repairs, SHIM "/repairs");
	read_number(&host->nominal_mhz, SHIM "/nominal_speed");
	read_number(&host->energy_perf_bias, SHIM "/energy_perf_bias");

	error = read_number(&misc_enable, DEBUGFS "/misc_enable");
	host->turbo_disabled = !error && (misc_enable & TURBO_DISABLE);

	read_line(&pinning, SHIM "/pinning");
	for (int i = 0; i < ARRAY_SIZE(pinning_words); i++)
		if (!strcmp(pinning, pinning_words[i]))
			host->pinning = i;
}

static void read_setting(struct host *host, const char *name)
{
	char *value __free(text) = NULL;
	struct setting *setting = &host->settings[host->nr_settings];
	int error;

	error = read_line(&value, PARAMETERS "/%s", name);
	if (error)
		return;
	store_text(setting->name, sizeof(setting->name), name);
	store_text(setting->value, sizeof(setting->value), value);
	host->nr_settings++;
}

void read_settings(struct host *host)
{
	char *names __free(text) = list_folder(PARAMETERS, "*");
	char *rest = names;

	while (rest && host->nr_settings < MAX_SETTINGS) {
		const char *name = strsep(&rest, "\n");

		if (!name[0])
			break;
		read_setting(host, name);
	}
}

enum msrshim_state read_state(int nr)
{
	char *word __free(text) = NULL;

	read_line(&word, SHIM "/pcpu%d/state", nr);
	for (int state = 0; state < MSRSHIM_NR_STATES; state++)
		if (!strcmp(word, state_names[state]))
			return state;
	return MSRSHIM_UNKNOWN;
}

static long read_pcpu_number(const struct pcpu *pcpu, const char *name)
{
	long number;

	read_number(&number, SHIM "/pcpu%d/%s", pcpu->nr, name);
	return number;
}

/* Without the module, Linux shows only whether a pCPU is online. */
static enum msrshim_state read_state_without_module(int nr)
{
	long online;

	read_number(&online, "/sys/bus/xen_cpu/devices/xen_cpu%d/online", nr);
	return online == 0 ? MSRSHIM_OFFLINE : MSRSHIM_UNKNOWN;
}

void read_pcpu(const struct host *host, struct pcpu *pcpu)
{
	if (!host->loaded) {
		pcpu->state = read_state_without_module(pcpu->nr);
		return;
	}
	/* Read the thermal status first, while it still shows any limit that the timing reached. */
	pcpu->thermal_status = read_pcpu_number(pcpu, "thermal_status");
	pcpu->package_thermal_status = read_pcpu_number(pcpu, "package_thermal_status");
	pcpu->temperature = read_pcpu_number(pcpu, "temperature");
	pcpu->state = read_state(pcpu->nr);
	pcpu->clock_modulation = read_pcpu_number(pcpu, "clock_modulation");
	pcpu->energy_perf_bias = read_pcpu_number(pcpu, "energy_perf_bias");
	pcpu->throttled_count = read_pcpu_number(pcpu, "throttled_count");
	pcpu->limited_count = read_pcpu_number(pcpu, "limited_count");
	pcpu->speedup = read_pcpu_number(pcpu, "speedup");
	pcpu->parked = read_pcpu_number(pcpu, "parked");
}

/*
 * A pCPU stays in the state "cleared" whether or not this repair reached it. So compare the number
 * of such pCPUs with the number of writes that this repair has made.
 */
static bool missed_a_cleared_pcpu(const struct host *host, long repairs_before)
{
	const struct pcpu *pcpu;
	long nr_cleared = 0;
	long repairs;

	if (repairs_before == NOT_KNOWN)
		return false;
	for_each_pcpu(pcpu, host)
		if (read_state(pcpu->nr) == MSRSHIM_CLEARED)
			nr_cleared++;
	read_number(&repairs, SHIM "/repairs");
	return repairs != NOT_KNOWN && repairs - repairs_before < nr_cleared;
}

void request_repair(struct host *host)
{
	long repairs_before;
	int error;

	read_number(&repairs_before, SHIM "/repairs");
	error = write_file(SHIM "/repair", "1\n");
	/*
	 * EIO means that the repair missed a pCPU. That pCPU's state then says why, so no error is
	 * needed. The exception is a pCPU that was missed because dom0 was too busy.
	 */
	if (error == -EIO)
		error = missed_a_cleared_pcpu(host, repairs_before) ? -EBUSY : 0;
	host->repaired = true;
	host->repair_error = -error;
}
