// SPDX-License-Identifier: GPL-2.0-only
/*
 * What Xen's cpufreq driver knows. The interface to that changes between releases, so ask the
 * host's own xenpm. A line that is not understood leaves its value unknown.
 */
#include "internal.h"

#define CLOCK		"clock, in microseconds"
#define MAX_MHZ		100000
/* Xen gives each time in whole milliseconds, which blurs a shorter window. */
#define MIN_WINDOW_MS	50
/* A P-state's figure and the TSC's rate that differ by less than this are one clock. */
#define SAME_CLOCK	0.02

/* The drivers that are not driven by ACPI's P-states, by the words that give each away. */
static const struct driver drivers[] = {
	{ "cppc variables", AVERAGE_BY_BASE, true,
	  "xenpm set-cpufreq-cppc minimum:0 maximum:255 desired:0 energy-perf:128",
	  "xenpm set-cpufreq-cppc energy-perf:128" },
	/* Qubes 4.2's HWP */
	{ "hwp variables", AVERAGE_BY_BASE, true,
	  "xenpm set-cpufreq-hwp balance", "xenpm set-cpufreq-hwp balance" },
	{ ": amd-cppc-epp", AVERAGE_IN_MHZ, true, NULL, NULL },
	{ ": amd-cppc", AVERAGE_IN_MHZ, false, NULL, NULL },
	{ ": hwp", AVERAGE_BY_BASE, true, NULL, NULL },
};

/* One pCPU's part of xenpm's output. */
struct record {
	const struct host *host;
	struct pcpu *pcpu;
	struct counters counters;
	long total, usable, mhz, transitions;
	long c_state;		/* that the next residency belongs to, or NOT_KNOWN */
	double running_ms, deep_ms, all_ms;
	long highest_level, maximum_level, desired_level;
};

/* It is called for each line about a pCPU, and with NULL after the last. */
typedef void record_fn(struct record *record, const char *line);

static long plausible(double mhz)
{
	return mhz >= 1 && mhz < MAX_MHZ ? (long)mhz : NOT_KNOWN;
}

/* The number in "@label [N]", which is all that the drivers' layouts share; or 0. */
static long labelled(const char *line, const char *label)
{
	const char *at = strstr(line, label);
	long number = 0;

	if (at)
		sscanf(at + strlen(label), " [%9ld", &number);
	return number;
}

static long labelled_mhz(const char *line, const char *label)
{
	return plausible(labelled(line, label) / 1000);
}

/* Without the module, Xen's answers list the pCPUs. Its topology alone can leave some out. */
static struct pcpu *pcpu_of(struct host *host, long nr)
{
	return find_pcpu(host, nr) ?: host->loaded ? NULL : add_pcpu(host, nr);
}

static void parse_records(struct host *host, char *text, record_fn *take)
{
	struct record record = { .pcpu = NULL };
	long nr;

	for_each_line(line, text) {
		if (starts_with(line, "cpu id") && sscanf(line, "cpu id : %9ld", &nr) == 1) {
			if (record.pcpu)
				take(&record, NULL);
			record = (struct record) {
				.host = host,
				.pcpu = pcpu_of(host, nr),
				.c_state = NOT_KNOWN,
			};
		} else if (record.pcpu) {
			take(&record, line);
		}
	}
	if (record.pcpu)
		take(&record, NULL);
}

/* Levels have no unit. The highest is the top speed; the "nominal" one varies with the power. */
static void finish_policy(const struct record *record, struct policy *policy)
{
	double mhz_per_level = (double)(int)policy->top / (record->highest_level ?: -1);

	if (policy->driver && policy->driver->by_itself)
		policy->governor[0] = '\0';
	if (!policy->governor[0] && policy->driver && policy->driver->reset) {
		policy->maximum = plausible(record->maximum_level * mhz_per_level);
		policy->chosen = plausible(record->desired_level * mhz_per_level);
	} else {
		policy->preference = NOT_KNOWN;
	}
	/* AMD's boost is no P-state, and amd-cppc's "base" is the lowest speed. */
	if (record->host->cpu.is_amd) {
		policy->base = policy->driver ? record->host->nominal_mhz : policy->top;
		policy->has_turbo = policy->turbo_on || record->host->cpu.has_boost;
	}
}

static void take_parameter(struct record *record, const char *line)
{
	struct policy *policy = &record->pcpu->policy;
	long khz;

	if (!line) {
		finish_policy(record, policy);
	} else if (starts_with(line, "cpuinfo frequency")) {
		policy->top = labelled_mhz(line, strstr(line, "turbo") ? "turbo" : "max");
		policy->base = labelled_mhz(line, "base");
		policy->lowest = labelled_mhz(line, "min");
		policy->has_turbo = policy->base > 0 && policy->top > policy->base;
		policy->known = true;
	} else if (starts_with(line, "scaling frequency")) {
		policy->maximum = labelled_mhz(line, "max");
		policy->minimum = labelled_mhz(line, "min");
		policy->current = labelled_mhz(line, "cur");
	} else if (starts_with(line, "turbo mode")) {
		policy->turbo_on = !strstr(line, "disabled");
	} else if (strstr(line, "configured limits")) {
		record->maximum_level = labelled(line, "max");
		policy->preference = labelled(line, "perf");
	} else if (sscanf(line, " scaling_setspeed : %9ld", &khz) == 1) {
		policy->chosen = plausible(khz / 1000);
	} else if (sscanf(line, "current_governor : %15[a-z_-]", policy->governor) != 1) {
		record->highest_level = labelled(line, "highest") ?: record->highest_level;
		record->desired_level = labelled(line, "desired") ?: record->desired_level;
		for (int i = ARRAY_SIZE(drivers); i--;)
			if (strstr(line, drivers[i].words))
				policy->driver = &drivers[i];
	}
}

static void keep_pss(FILE *out, char *table, size_t length)
{
	fputs(memmem(table, length, "_PSS", strlen("_PSS")) ? "has _PSS" : "none", out);
}

/* Adds to @tables how many there are. One that cannot be read may have a _PSS. */
static bool may_have_pss(const char *folder, const char *pattern, int *tables)
{
	char *names __free(text) = list_folder(folder, pattern);

	for_each_line(name, names) {
		char *text __free(text) = NULL;

		*tables += !!*name;
		if (*name && (read_file(&text, keep_pss, "%s/%s", folder, name) ||
			      strstr(text, "_PSS")))
			return true;
	}
	return false;
}

/* Xen has a driver, and no policy. Without a _PSS, xen-acpi-processor has nothing to hand over. */
static enum cpufreq why_no_policy(void)
{
	int tables = 0;

	if (try_access(F_OK, "/sys/module/xen_acpi_processor") &&
	    (may_have_pss("/sys/firmware/acpi/tables", "[DS]SDT*", &tables) ||
	     may_have_pss("/sys/firmware/acpi/tables/dynamic", "*", &tables) || !tables))
		return CPUFREQ_NOT_HANDED_OVER;
	return CPUFREQ_NO_P_STATES;
}

void read_cpufreq(struct host *host)
{
	char *text __free(text) = NULL, *states __free(text) = NULL;
	bool disabled, failed;

	if (run_tool(&text, NULL, "xenpm get-cpufreq-para")) {
		snprintf(host->cpufreq_unseen, WORD_SIZE, "%.*s", (int)strcspn(text, "\n"), text);
		/* The topology is from xenpm too. Without that, this host has no working xenpm. */
		if (count_pcpus(host, pcpu->package != NOT_KNOWN))
			host->failed_xenpm = "xenpm get-cpufreq-para";
		return;
	}
	disabled = strstr(text, "Xen cpufreq is not enabled");
	failed = strstr(text, "failed to get cpufreq parameter");
	parse_records(host, text, take_parameter);
	if (count_pcpus(host, pcpu->policy.known)) {
		host->cpufreq = CPUFREQ_WORKS;
		return;
	}

	/* Only this command tells a Xen without a driver from a driver without P-states. */
	run_tool(&states, NULL, "xenpm get-cpufreq-states");
	if (disabled || strstr(states, "Xen cpufreq is disabled"))
		host->cpufreq = CPUFREQ_DISABLED;
	else if (!failed)
		snprintf(host->cpufreq_unseen, WORD_SIZE, "xenpm's output was not understood");
	else if (strstr(states, "cpu id") || strstr(states, "not supported"))
		snprintf(host->cpufreq_unseen, WORD_SIZE, "this Xen does not answer xenpm");
	else
		host->cpufreq = why_no_policy();
}

void read_topology(struct host *host)
{
	char *text __free(text) = NULL;
	long nr, core, package;

	run_tool(&text, NULL, "xenpm get-cpu-topology");
	for_each_line(line, text) {
		struct pcpu *pcpu = NULL;

		if (sscanf(line, "CPU%9ld %9ld %4ld", &nr, &core, &package) == 3 && package >= 0)
			pcpu = pcpu_of(host, nr);
		if (pcpu) {
			pcpu->core = core;
			pcpu->package = package;
		}
	}
}

/* Xen counts a P-state's time only while the pCPU is awake. */
static void take_counters(const struct record *record)
{
	const struct counters *now = &record->counters, *last = &record->pcpu->counters;
	struct activity *activity = &record->pcpu->activity;
	double window = record->host->window.ms, ms = now->ms - last->ms;

	if (last->known && now->known && ms >= 0 && window > 0) {
		if (now->is_idle_time)
			ms = ms > window ? 0 : window - ms;
		else
			activity->asked_mhz = !ms ? activity->asked_last_mhz :
				plausible((now->mhz_times_ms - last->mhz_times_ms) / ms + 0.5);
		activity->awake_ms = ms;
		activity->busy_percent = ms > window ? 100 : 100 * ms / window + 0.5;
	}
	record->pcpu->counters = *now;
}

/* A governor that has started has made a transition. Until then the statistics show P0. */
static void take_stall(const struct record *record)
{
	struct policy *policy = &record->pcpu->policy;

	policy->stalled = !record->transitions && record->total && policy->current > 0 &&
			  policy->current < policy->maximum && !strstr(policy->governor, "save") &&
			  strcmp(policy->governor, "userspace");
	if (policy->stalled)
		record->pcpu->activity.asked_mhz = policy->current;
}

static void take_p_state(struct record *record, const char *line)
{
	struct policy *policy = &record->pcpu->policy;
	long number, mhz, ms;

	if (!line) {
		take_counters(record);
		take_stall(record);
	} else if (sscanf(line, " residency [%15ld ms]", &ms) == 1 && record->mhz > 0) {
		record->counters.known = true;
		record->counters.ms += ms;
		record->counters.mhz_times_ms += (double)ms * record->mhz;
	} else if (sscanf(line + (*line == '*'), "P%4ld [%5ld MHz]", &number, &mhz) == 2) {
		if (record->usable > 0 && number == record->total - record->usable)
			policy->allowed = plausible(mhz);
		/* ACPI lists Intel's turbo as 1 MHz above the nominal speed. */
		if (number == 1 && record->mhz == mhz + 1) {
			policy->has_turbo = true;
			policy->base = mhz;
		}
		record->mhz = mhz;
		record->transitions |= labelled(line, "transition");
	} else if (sscanf(line, "current frequency : %9ld MHz", &mhz) == 1) {
		record->pcpu->activity.asked_last_mhz = plausible(mhz);
	} else if (sscanf(line, "total P-states : %4ld", &number) == 1) {
		record->total = number;
	} else if (sscanf(line, "usable P-states : %4ld", &number) == 1) {
		record->usable = number;
	}
}

/* The C-states' times add up to the time between two readings, so no other clock is needed. */
static void finish_sleep(const struct record *record)
{
	struct pcpu *pcpu = record->pcpu;
	struct activity *activity = &pcpu->activity;
	double running = record->running_ms - pcpu->running_ms;
	double deep = record->deep_ms - pcpu->deep_ms;
	double all = record->all_ms - pcpu->all_ms;

	if (all > 0 && deep >= 0 && deep <= all)
		activity->deep_percent = 100 * deep / all + 0.5;
	if (pcpu->all_ms > 0 && all >= MIN_WINDOW_MS && running >= 0 && running <= all) {
		activity->busy_percent = 100 * running / all + 0.5;
		activity->by_idle_counter = true;
	}
	pcpu->running_ms = record->running_ms;
	pcpu->deep_ms = record->deep_ms;
	pcpu->all_ms = record->all_ms;
}

static void take_sleep(struct record *record, const char *line)
{
	long number;

	if (!line) {
		finish_sleep(record);
	} else if (sscanf(line, "C%2ld", &number) == 1) {
		record->c_state = number;
	} else if (record->c_state >= 0 && sscanf(line, " residency [%15ld ms]", &number) == 1) {
		record->all_ms += number;
		if (record->c_state == 0)
			record->running_ms += number;
		if (record->c_state > 1)
			record->deep_ms += number;
	}
}

static void take_idle_time(struct record *record, const char *line)
{
	long ms;

	if (!line)
		take_counters(record);
	else if (sscanf(line, "idle time(ms) : %15ld", &ms) == 1)
		record->counters = (struct counters) { true, true, ms, 0 };
	take_sleep(record, line);
}

static bool has_p_states(const struct host *host)
{
	return count_pcpus(host, pcpu->policy.governor[0] && !pcpu->policy.driver);
}

static void parse_c_states(struct host *host, char *text, record_fn *take)
{
	host->c_states_limited = has_any(text, WORDS("C-state: C0\n", "C-state: C1\n"));
	parse_records(host, text, take);
}

void read_sleep(struct host *host)
{
	char *text __free(text) = NULL;

	if (has_p_states(host) && !run_tool(&text, NULL, "xenpm get-cpuidle-states"))
		parse_c_states(host, text, take_sleep);
}

/* APERF over MPERF is a share of the TSC's rate, but Xen multiplies it by a figure of its own. */
static void take_average(struct record *record, const char *line)
{
	const struct policy *policy = &record->pcpu->policy;
	long nominal = record->host->nominal_mhz, figure = policy->top, khz;
	double scale = 1;

	if (!line || sscanf(line, "average cpu frequency: %9ld", &khz) != 1)
		return;
	if (policy->driver)
		figure = policy->driver->average == AVERAGE_BY_BASE ? policy->base : nominal;
	if (figure > 0 && nominal > 0 && labs(figure - nominal) > nominal * SAME_CLOCK)
		scale = (double)nominal / figure;
	record->pcpu->activity.given_mhz = plausible(khz * scale / 1000);
}

/*
 * Xen's counters are read at some moment during a call, and busy guests can delay that by whole
 * time slices. So a window runs from the middle of one call to the middle of the next, and is in
 * doubt by half of each. A late average matters far less, since it only shifts its own window.
 */
void read_activity(struct host *host)
{
	char *text __free(text) = NULL, *averages __free(text) = NULL;
	const char *command = "xenpm get-cpuidle-states";
	struct window *window = &host->window;
	double start, end, doubt;
	struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		pcpu->activity = blank_pcpu(0).activity;
	if (host->cpufreq == CPUFREQ_NOT_SEEN)
		return;
	if (has_p_states(host))
		command = "xenpm get-cpufreq-states";

	start = now_ms(CLOCK);
	if (run_tool(&text, NULL, command) && host->cpufreq == CPUFREQ_WORKS)
		host->failed_xenpm = command;
	end = now_ms(CLOCK);
	if (host->cpufreq == CPUFREQ_WORKS)
		run_tool(&averages, NULL, "xenpm get-cpufreq-average");
	doubt = (end - start) / 2 + (now_ms(CLOCK) - end) / 10;

	*window = (struct window) {
		.ms = (start + end) / 2 - window->end_ms,
		.doubt_ms = window->end_doubt_ms + doubt,
		.end_ms = (start + end) / 2,
		.end_doubt_ms = doubt,
	};
	if (has_p_states(host))
		parse_records(host, text, take_p_state);
	else
		parse_c_states(host, text, take_idle_time);
	parse_records(host, averages, take_average);
}
