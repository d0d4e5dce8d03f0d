// SPDX-License-Identifier: GPL-2.0-only
/*
 * What Xen's cpufreq driver knows. The interface to that changes between releases, so ask the
 * host's own xenpm. A line that is not understood leaves its value unknown.
 */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define KHZ_PER_MHZ	1000
#define MAX_MHZ		100000

/* The sums over a pCPU's P-states, since the boot. */
struct residency {
	bool known;
	double ms, mhz_times_ms;
};

/* One pCPU's part of xenpm's output. */
struct record {
	const struct host *host;
	struct pcpu *pcpu;
	struct residency residency;
	long total, usable, mhz;
	long nominal_level, maximum_level, desired_level;
};

typedef void record_fn(struct record *record, const char *line);

static long plausible(long mhz)
{
	return mhz > 0 && mhz < MAX_MHZ ? mhz : NOT_KNOWN;
}

static long to_mhz(long khz)
{
	return plausible(khz / KHZ_PER_MHZ);
}

/* Call @take for each line about a pCPU, and with NULL after its last. */
static void parse_records(const struct host *host, char *text, record_fn *take)
{
	struct record record = { .pcpu = NULL };
	const char *line;
	long nr;

	while ((line = strsep(&text, "\n"))) {
		if (sscanf(line, "cpu id : %9ld", &nr) == 1) {
			if (record.pcpu)
				take(&record, NULL);
			record = (struct record) { .host = host, .pcpu = find_pcpu(host, nr) };
		} else if (record.pcpu) {
			take(&record, line);
		}
	}
	if (record.pcpu)
		take(&record, NULL);
}

static void ask(const struct host *host, const char *command, record_fn *take)
{
	char *said;

	if (run_command("xenpm", command, NULL, &said))
		parse_records(host, said, take);
}

/* HWP's levels have no unit, but one of them is the nominal speed. */
static void convert_levels(const struct record *record)
{
	struct policy *policy = &record->pcpu->policy;
	double mhz_per_level = (double)(int)record->host->nominal_mhz / record->nominal_level;

	policy->maximum = plausible(record->maximum_level * mhz_per_level);
	policy->chosen = plausible(record->desired_level * mhz_per_level);
}

static void take_parameter(struct record *record, const char *line)
{
	struct policy *policy = &record->pcpu->policy;
	char word[sizeof(policy->governor)];
	long a, b, c;

	if (!line) {
		if (policy->governor[0])
			policy->preference = NOT_KNOWN;
		else if (record->nominal_level > 0)
			convert_levels(record);
	} else if (sscanf(line, "cpuinfo frequency : max [%9ld]", &a) == 1) {
		policy->known = true;
		policy->top = to_mhz(a);
	} else if (sscanf(line, "cpuinfo frequency : base [%9ld] max [%9ld]", &a, &b) == 2) {
		policy->known = true;
		policy->top = to_mhz(b);
		policy->has_turbo = a > 0 && b > a;
	} else if (sscanf(line, "current_governor : %15[a-z_-]", word) == 1) {
		memcpy(policy->governor, word, sizeof(word));
	} else if (sscanf(line, " scaling_setspeed : %9ld", &a) == 1) {
		policy->chosen = to_mhz(a);
	} else if (sscanf(line, "scaling frequency : max [%9ld] min [%9ld]", &a, &b) == 2) {
		policy->maximum = to_mhz(a);
		policy->minimum = to_mhz(b);
	} else if (sscanf(line, "turbo mode : %15s", word) == 1) {
		policy->turbo_on = strcmp(word, "disabled");
	} else if (sscanf(line, " : nominal [%3ld]", &a) == 1) {
		record->nominal_level = a;
	} else if (sscanf(line, " configured limits : min [%3ld] max [%3ld] energy perf [%3ld]",
			  &a, &b, &c) == 3) {
		record->maximum_level = b;
		policy->preference = c;
	} else if (sscanf(line, " : desired [%3ld", &a) == 1) {
		record->desired_level = a;
	}
}

static bool file_mentions(const char *path, const char *word)
{
	FILE *file = fopen(path, "re");
	/* A table that cannot be read may have it. */
	bool found = !file;
	char *part = NULL;
	size_t size = 0;

	while (!found && getdelim(&part, &size, '\0', file) > 0)
		found = strstr(part, word);
	free(part);
	if (file)
		fclose(file);
	return found;
}

/* Without a _PSS in ACPI's tables, xen-acpi-processor has nothing to hand over. */
static bool firmware_may_have_p_states(void)
{
	glob_t found = { .gl_pathc = 0 };
	bool may;

	find_paths(&found, "/sys/firmware/acpi/tables/[DS]SDT*");
	find_paths(&found, "/sys/firmware/acpi/tables/dynamic/*");
	may = !found.gl_pathc;
	for (size_t i = 0; !may && i < found.gl_pathc; i++)
		may = file_mentions(found.gl_pathv[i], "_PSS");
	globfree(&found);
	return may;
}

static bool any_policy_known(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->policy.known)
			return true;
	return false;
}

void read_cpufreq(struct host *host)
{
	bool ran, disabled, failed;
	char *said;

	ran = run_command("xenpm", "get-cpufreq-para", NULL, &said);
	disabled = strstr(said, "Xen cpufreq is not enabled");
	failed = strstr(said, "failed to get cpufreq parameter");
	if (!ran) {
		snprintf(host->cpufreq_unseen, WORD_SIZE, "%.*s", (int)strcspn(said, "\n"),
			 said[0] ? said : "xenpm failed");
		return;
	}

	parse_records(host, said, take_parameter);
	if (any_policy_known(host))
		host->cpufreq = CPUFREQ_WORKS;
	else if (disabled)
		host->cpufreq = CPUFREQ_DISABLED;
	else if (!failed)
		snprintf(host->cpufreq_unseen, WORD_SIZE, "xenpm's output was not understood");
	else if (!exists(host_path("/sys/module/xen_acpi_processor")) &&
		 firmware_may_have_p_states())
		host->cpufreq = CPUFREQ_NOT_HANDED_OVER;
	else
		host->cpufreq = CPUFREQ_NO_P_STATES;
}

void read_topology(struct host *host)
{
	long nr, core, package;
	const char *line;
	char *said;

	if (!run_command("xenpm", "get-cpu-topology", NULL, &said))
		return;
	while ((line = strsep(&said, "\n"))) {
		struct pcpu *pcpu = NULL;

		if (sscanf(line, "CPU%9ld %9ld %4ld", &nr, &core, &package) == 3 && package >= 0)
			pcpu = find_pcpu(host, nr);
		if (pcpu) {
			pcpu->core = core;
			pcpu->package = package;
		}
	}
}

/* What the last read_activity() saw, by pCPU number, and the time from then to the present one. */
static struct residency last_residency[MAX_PCPUS];
static long last_idle_ms[MAX_PCPUS];
static double elapsed_ms;

static long percent_of_elapsed(double ms)
{
	return ms < 0 ? 0 : ms > elapsed_ms ? 100 : 100 * ms / elapsed_ms + 0.5;
}

/* Xen counts a P-state's time only while the pCPU is awake. */
static void take_residencies(const struct record *record)
{
	struct activity *activity = &record->pcpu->activity;
	struct residency *last = &last_residency[record->pcpu->nr];
	double awake_ms = record->residency.ms - last->ms;

	if (last->known && record->residency.known && awake_ms >= 0) {
		activity->busy_percent = percent_of_elapsed(awake_ms);
		activity->asked_mhz = !awake_ms ? activity->asked_last_mhz :
			plausible((record->residency.mhz_times_ms - last->mhz_times_ms) / awake_ms);
	}
	*last = record->residency;
}

static void take_p_state(struct record *record, const char *line)
{
	struct policy *policy = &record->pcpu->policy;
	long number, mhz, ms;

	if (!line) {
		take_residencies(record);
	} else if (sscanf(line, "total P-states : %4ld", &number) == 1) {
		record->total = number;
	} else if (sscanf(line, "usable P-states : %4ld", &number) == 1) {
		record->usable = number;
	} else if (sscanf(line, "current frequency : %9ld MHz", &mhz) == 1) {
		record->pcpu->activity.asked_last_mhz = plausible(mhz);
	} else if (sscanf(line + (*line == '*'), "P%4ld [%5ld MHz]", &number, &mhz) == 2) {
		if (record->usable > 0 && number == record->total - record->usable)
			policy->allowed = plausible(mhz);
		/* ACPI lists turbo as 1 MHz above the nominal speed. */
		if (number == 1)
			policy->has_turbo = record->mhz == mhz + 1;
		record->mhz = mhz;
	} else if (sscanf(line, " residency [%15ld ms]", &ms) == 1 && record->mhz > 0) {
		record->residency.known = true;
		record->residency.ms += ms;
		record->residency.mhz_times_ms += (double)ms * record->mhz;
	}
}

static void take_idle_time(struct record *record, const char *line)
{
	long *last = &last_idle_ms[record->pcpu->nr], ms;

	if (!line || sscanf(line, "idle time(ms) : %15ld", &ms) != 1)
		return;
	if (*last > 0 && ms >= *last)
		record->pcpu->activity.busy_percent = 100 - percent_of_elapsed(ms - *last);
	*last = ms;
}

static void take_average(struct record *record, const char *line)
{
	long khz;

	if (line && sscanf(line, "average cpu frequency: %9ld", &khz) == 1)
		record->pcpu->activity.given_mhz = to_mhz(khz);
}

static bool has_governor(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->policy.governor[0])
			return true;
	return false;
}

/*
 * Busy guests can delay xenpm by whole time slices, and their pCPUs must not look idle for that.
 * So only the time between two calls counts as elapsed.
 */
void read_activity(struct host *host)
{
	static double last_ms;
	struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		pcpu->activity = blank_pcpu(0).activity;
	if (host->cpufreq == CPUFREQ_NOT_SEEN)
		return;

	elapsed_ms = now_ms() - last_ms;
	if (has_governor(host))
		ask(host, "get-cpufreq-states", take_p_state);
	else
		ask(host, "get-cpuidle-states", take_idle_time);
	last_ms = now_ms();

	if (host->cpufreq == CPUFREQ_WORKS)
		ask(host, "get-cpufreq-average", take_average);
}
