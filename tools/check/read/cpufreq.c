// SPDX-License-Identifier: GPL-2.0-only
/* Read each pCPU's cpufreq policy from "xenpm get-cpufreq-para", or find out why there is none. */
#include "internal.h"
#include "xenpm.h"

#define GET_PARAMETERS	"xenpm get-cpufreq-para"
#define ACPI_TABLES	"/sys/firmware/acpi/tables"

/* The drivers that do not use ACPI's P-states. The first whose words are in a line is chosen. */
static const struct driver drivers[] = {
	{
		.words = "cppc variables",
		.average = AVERAGE_BY_BASE,
		.by_itself = true,
		.reset = "xenpm set-cpufreq-cppc minimum:0 maximum:255 desired:0 energy-perf:128",
		.balance = "xenpm set-cpufreq-cppc energy-perf:128",
	}, {
		/* This is the HWP driver of Qubes 4.2. */
		.words = "hwp variables",
		.average = AVERAGE_BY_BASE,
		.by_itself = true,
		.reset = "xenpm set-cpufreq-hwp balance",
		.balance = "xenpm set-cpufreq-hwp balance",
	}, {
		.words = ": amd-cppc-epp",
		.average = AVERAGE_IN_MHZ,
		.by_itself = true,
	}, {
		.words = ": amd-cppc",
		.average = AVERAGE_IN_MHZ,
		.by_itself = false,
	}, {
		.words = ": hwp",
		.average = AVERAGE_BY_BASE,
		.by_itself = true,
	},
};

static const struct driver *driver_named_in(const char *line)
{
	for (int i = 0; i < ARRAY_SIZE(drivers); i++)
		if (strstr(line, drivers[i].words))
			return &drivers[i];
	return NULL;
}

/* xenpm prints these frequencies in kHz. */
static long labelled_mhz(const char *line, const char *label)
{
	return plausible_mhz(labelled_number(line, label) / 1000);
}

static void parse_hardware_frequencies(struct policy *policy, const char *line)
{
	if (strstr(line, "turbo"))
		policy->top = labelled_mhz(line, "turbo");
	else
		policy->top = labelled_mhz(line, "max");
	policy->base = labelled_mhz(line, "base");
	policy->lowest = labelled_mhz(line, "min");
	policy->has_turbo = policy->base > 0 && policy->top > policy->base;
	policy->known = true;
}

/* Which lines name the driver and its levels differs between drivers, so search any other line. */
static void parse_driver_details(struct record *record, const char *line)
{
	const struct driver *driver = driver_named_in(line);
	long highest = labelled_number(line, "highest");
	long desired = labelled_number(line, "desired");

	if (driver)
		record->pcpu->policy.driver = driver;
	if (highest)
		record->highest_level = highest;
	if (desired)
		record->desired_level = desired;
}

static void parse_parameter(struct record *record, const char *line)
{
	struct policy *policy = &record->pcpu->policy;
	char governor[sizeof(policy->governor)];
	long khz;

	if (starts_with(line, "cpuinfo frequency")) {
		parse_hardware_frequencies(policy, line);
	} else if (starts_with(line, "scaling frequency")) {
		policy->maximum = labelled_mhz(line, "max");
		policy->minimum = labelled_mhz(line, "min");
		policy->current = labelled_mhz(line, "cur");
	} else if (starts_with(line, "turbo mode")) {
		policy->turbo_on = !strstr(line, "disabled");
	} else if (strstr(line, "configured limits")) {
		record->maximum_level = labelled_number(line, "max");
		policy->preference = labelled_number(line, "perf");
	} else if (sscanf(line, " scaling_setspeed : %9ld", &khz) == 1) {
		policy->chosen = plausible_mhz(khz / 1000);
	} else if (sscanf(line, "current_governor : %15[a-z_-]", governor) == 1) {
		store_text(policy->governor, sizeof(policy->governor), governor);
	} else {
		parse_driver_details(record, line);
	}
}

/* The highest level is the top speed. The "nominal" level is no guide: it varies with power. */
static long level_to_mhz(const struct record *record, long level)
{
	long top_mhz = record->pcpu->policy.top;
	double mhz_per_level;

	if (top_mhz == NOT_KNOWN || record->highest_level == 0)
		return NOT_KNOWN;
	mhz_per_level = (double)top_mhz / record->highest_level;
	return plausible_mhz(level * mhz_per_level);
}

static void finish_policy(const struct record *record)
{
	struct policy *policy = &record->pcpu->policy;
	const struct driver *driver = policy->driver;
	const struct host *host = record->host;

	if (driver && driver->by_itself)
		policy->governor[0] = '\0';
	/* The levels count only if no governor is at work, and if xenpm can reset them. */
	if (driver && driver->reset && !policy->governor[0]) {
		policy->maximum = level_to_mhz(record, record->maximum_level);
		policy->chosen = level_to_mhz(record, record->desired_level);
	} else {
		policy->preference = NOT_KNOWN;
	}

	/* AMD's boost is not a P-state, and what amd-cppc calls "base" is the lowest speed. */
	if (host->cpu.is_amd) {
		policy->base = driver ? host->nominal_mhz : policy->top;
		policy->has_turbo = policy->turbo_on || host->cpu.has_boost;
	}
}

static const struct record_parser policy_parser = {
	.parse_line = parse_parameter,
	.finish = finish_policy,
};

/* ACPI's _PSS object lists the P-states. A table that cannot be read may have one. */
static bool table_may_have_pss(const char *folder, const char *name)
{
	char *path __free(text) = format_text("%s/%s", folder, name);
	char *answer __free(text) = NULL;
	int error;

	error = search_binary_file(&answer, "_PSS", path);
	return error || strstr(answer, "_PSS");
}

/* Search the tables in @folder that match @pattern. Add the number searched to *@nr_tables. */
static bool folder_may_have_pss(const char *folder, const char *pattern, int *nr_tables)
{
	char *names __free(text) = list_folder(folder, pattern);
	char *rest = names;

	while (rest) {
		const char *name = strsep(&rest, "\n");

		if (!name[0])
			continue;
		(*nr_tables)++;
		if (table_may_have_pss(folder, name))
			return true;
	}
	return false;
}

static bool firmware_may_have_p_states(void)
{
	int nr_tables = 0;

	if (folder_may_have_pss(ACPI_TABLES, "[DS]SDT*", &nr_tables))
		return true;
	if (folder_may_have_pss(ACPI_TABLES "/dynamic", "*", &nr_tables))
		return true;
	/* If no table is visible, P-states cannot be ruled out. */
	return nr_tables == 0;
}

/* Xen has a driver but no P-states, which xen-acpi-processor passes to Xen from the firmware. */
static enum cpufreq why_no_p_states(void)
{
	if (!file_exists("/sys/module/xen_acpi_processor") && firmware_may_have_p_states())
		return CPUFREQ_NOT_HANDED_OVER;
	return CPUFREQ_NO_P_STATES;
}

static void set_unseen(struct host *host, const char *reason)
{
	store_text(host->cpufreq_unseen, sizeof(host->cpufreq_unseen), reason);
}

/* No pCPU has a policy. @parameters is the output of GET_PARAMETERS. */
static void explain_missing_policy(struct host *host, const char *parameters)
{
	char *states __free(text) = NULL;

	/* Only this command tells a Xen without a driver from a driver without P-states. */
	run_tool(&states, "xenpm get-cpufreq-states");
	if (strstr(parameters, "Xen cpufreq is not enabled") ||
	    strstr(states, "Xen cpufreq is disabled"))
		host->cpufreq = CPUFREQ_DISABLED;
	else if (!strstr(parameters, "failed to get cpufreq parameter"))
		set_unseen(host, "xenpm's output was not understood");
	else if (strstr(states, "cpu id") || strstr(states, "not supported"))
		set_unseen(host, "this Xen does not answer xenpm");
	else
		host->cpufreq = why_no_p_states();
}

static bool has_topology(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->package != NOT_KNOWN)
			return true;
	return false;
}

static bool has_policy(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->policy.known)
			return true;
	return false;
}

void read_cpufreq(struct host *host)
{
	char *parameters __free(text) = NULL;
	char *copy __free(text) = NULL;
	int error;

	error = run_tool(&parameters, GET_PARAMETERS);
	if (error) {
		char *reason __free(text) = copy_first_line(parameters);

		set_unseen(host, reason);
		/* The topology comes from xenpm too, so it shows that xenpm otherwise works. */
		if (has_topology(host))
			host->failed_xenpm = GET_PARAMETERS;
		return;
	}

	copy = copy_text(parameters);
	parse_records(host, copy, &policy_parser);
	if (has_policy(host))
		host->cpufreq = CPUFREQ_WORKS;
	else
		explain_missing_policy(host, parameters);
}
