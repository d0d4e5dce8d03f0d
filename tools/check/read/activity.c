// SPDX-License-Identifier: GPL-2.0-only
/*
 * Read Xen's counters for each pCPU from xenpm: the time in each P-state and C-state, and the
 * average frequency. The times are totals since the boot, so a pCPU's activity is the difference
 * between two readings. The time between the readings is called a window.
 */
#include "internal.h"
#include "xenpm.h"

#define GET_P_STATES	"xenpm get-cpufreq-states"
#define GET_C_STATES	"xenpm get-cpuidle-states"
#define CLOCK		"clock, in microseconds"
/* Xen gives each time in whole milliseconds, which is too coarse for a shorter window. */
#define MIN_WINDOW_MS	50
/* A P-state's frequency and the TSC's rate are the same clock if they differ by less than this. */
#define SAME_CLOCK	0.02

static long rounded_percent(double part, double whole)
{
	return 100 * part / whole + 0.5;
}

/* The mean speed that Xen asked for between two readings, weighted by the time in each P-state. */
static long mean_asked_mhz(const struct pcpu *pcpu, const struct counters *now)
{
	const struct counters *last = &pcpu->counters;
	double ms = now->ms - last->ms;

	if (ms == 0)
		return pcpu->activity.asked_last_mhz;
	return plausible_mhz((now->mhz_times_ms - last->mhz_times_ms) / ms + 0.5);
}

/* Work out how busy the pCPU was from the counters @now and those of the last reading. */
static void set_load(struct pcpu *pcpu, const struct counters *now, double window_ms)
{
	struct activity *activity = &pcpu->activity;
	double counted_ms = now->ms - pcpu->counters.ms;
	double awake_ms;

	if (!pcpu->counters.known || !now->known || counted_ms < 0 || window_ms <= 0)
		return;

	if (now->is_idle_time) {
		awake_ms = MAX(window_ms - counted_ms, 0);
	} else {
		/* Xen counts a P-state's time only while the pCPU is awake. */
		awake_ms = counted_ms;
		activity->asked_mhz = mean_asked_mhz(pcpu, now);
	}
	activity->awake_ms = awake_ms;
	activity->busy_percent = rounded_percent(MIN(awake_ms, window_ms), window_ms);
}

static void update_counters(const struct record *record)
{
	set_load(record->pcpu, &record->counters, record->host->window.ms);
	record->pcpu->counters = record->counters;
}

/* Parse the line that starts the P-state with this @number and speed. */
static void parse_p_state(struct record *record, const char *line, long number, long mhz)
{
	struct policy *policy = &record->pcpu->policy;
	long first_usable = record->total_p_states - record->usable_p_states;

	if (record->usable_p_states > 0 && number == first_usable)
		policy->allowed = plausible_mhz(mhz);
	/* ACPI lists Intel's turbo as a P0 that is 1 MHz above P1, the nominal speed. */
	if (number == 1 && record->p_state_mhz == mhz + 1) {
		policy->has_turbo = true;
		policy->base = mhz;
	}
	record->p_state_mhz = mhz;
	if (labelled_number(line, "transition"))
		record->has_transitions = true;
}

static void parse_p_state_line(struct record *record, const char *line)
{
	/* A star marks the current P-state. */
	const char *after_star = line[0] == '*' ? line + 1 : line;
	long number, mhz, ms;

	if (sscanf(line, " residency [%15ld ms]", &ms) == 1) {
		if (record->p_state_mhz <= 0)
			return;
		record->counters.known = true;
		record->counters.ms += ms;
		record->counters.mhz_times_ms += (double)ms * record->p_state_mhz;
	} else if (sscanf(after_star, "P%4ld [%5ld MHz]", &number, &mhz) == 2) {
		parse_p_state(record, line, number, mhz);
	} else if (sscanf(line, "current frequency : %9ld MHz", &mhz) == 1) {
		record->pcpu->activity.asked_last_mhz = plausible_mhz(mhz);
	} else if (sscanf(line, "total P-states : %4ld", &number) == 1) {
		record->total_p_states = number;
	} else if (sscanf(line, "usable P-states : %4ld", &number) == 1) {
		record->usable_p_states = number;
	}
}

/* Whether the governor never started: the pCPU is below its maximum, and never changed P-state. */
static bool governor_is_stalled(const struct record *record)
{
	const struct policy *policy = &record->pcpu->policy;

	if (record->has_transitions || !record->total_p_states)
		return false;
	/* The governors powersave and userspace stay at one speed on purpose. */
	if (strstr(policy->governor, "save") || !strcmp(policy->governor, "userspace"))
		return false;
	return policy->current > 0 && policy->current < policy->maximum;
}

static void finish_p_states(const struct record *record)
{
	struct pcpu *pcpu = record->pcpu;

	update_counters(record);
	pcpu->policy.stalled = governor_is_stalled(record);
	/* Until the first transition, Xen's statistics show P0 whatever the real P-state is. */
	if (pcpu->policy.stalled)
		pcpu->activity.asked_mhz = pcpu->policy.current;
}

static const struct record_parser p_state_parser = {
	.parse_line = parse_p_state_line,
	.finish = finish_p_states,
};

static void parse_c_state_line(struct record *record, const char *line)
{
	long number, ms;

	if (sscanf(line, "C%2ld", &number) == 1) {
		record->c_state = number;
		return;
	}
	if (record->c_state < 0)
		return;
	if (sscanf(line, " residency [%15ld ms]", &ms) != 1)
		return;

	record->all_ms += ms;
	if (record->c_state == 0)
		record->running_ms += ms;
	if (record->c_state > 1)
		record->deep_ms += ms;
}

/* The C-states' times add up to the time between two readings, so no other clock is needed. */
static void finish_c_states(const struct record *record)
{
	struct pcpu *pcpu = record->pcpu;
	struct activity *activity = &pcpu->activity;
	double running = record->running_ms - pcpu->running_ms;
	double deep = record->deep_ms - pcpu->deep_ms;
	double all = record->all_ms - pcpu->all_ms;
	bool has_last_reading = pcpu->all_ms > 0;

	if (all > 0 && deep >= 0 && deep <= all)
		activity->deep_percent = rounded_percent(deep, all);
	if (has_last_reading && all >= MIN_WINDOW_MS && running >= 0 && running <= all) {
		activity->busy_percent = rounded_percent(running, all);
		activity->by_idle_counter = true;
	}
	pcpu->running_ms = record->running_ms;
	pcpu->deep_ms = record->deep_ms;
	pcpu->all_ms = record->all_ms;
}

static const struct record_parser c_state_parser = {
	.parse_line = parse_c_state_line,
	.finish = finish_c_states,
};

static void parse_idle_time_line(struct record *record, const char *line)
{
	long ms;

	if (sscanf(line, "idle time(ms) : %15ld", &ms) == 1) {
		record->counters.known = true;
		record->counters.is_idle_time = true;
		record->counters.ms = ms;
	}
	parse_c_state_line(record, line);
}

static void finish_idle_time(const struct record *record)
{
	update_counters(record);
	finish_c_states(record);
}

/* Without P-states, the idle time in the output of GET_C_STATES shows how busy a pCPU is. */
static const struct record_parser idle_time_parser = {
	.parse_line = parse_idle_time_line,
	.finish = finish_idle_time,
};

/*
 * The ratio of the MSRs APERF and MPERF is a pCPU's speed as a share of the TSC's rate. For its
 * average, Xen multiplies that ratio by a frequency that depends on the driver. Return that one.
 */
static long xen_multiplier_mhz(const struct record *record)
{
	const struct policy *policy = &record->pcpu->policy;

	if (!policy->driver)
		return policy->top;
	if (policy->driver->average == AVERAGE_BY_BASE)
		return policy->base;
	return record->host->nominal_mhz;
}

static void parse_average_line(struct record *record, const char *line)
{
	long multiplier = xen_multiplier_mhz(record);
	long nominal = record->host->nominal_mhz;
	double scale = 1;
	long khz;

	if (sscanf(line, "average cpu frequency: %9ld", &khz) != 1)
		return;
	/* Correct the average if Xen's multiplier is not the TSC's rate. */
	if (multiplier > 0 && nominal > 0 && labs(multiplier - nominal) > nominal * SAME_CLOCK)
		scale = (double)nominal / multiplier;
	record->pcpu->activity.given_mhz = plausible_mhz(khz * scale / 1000);
}

static const struct record_parser average_parser = {
	.parse_line = parse_average_line,
};

static bool has_p_states(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->policy.governor[0] && !pcpu->policy.driver)
			return true;
	return false;
}

static void parse_c_states(struct host *host, char *text, const struct record_parser *parser)
{
	/* The line is "Max possible C-state: CN". */
	host->c_states_limited = has_any(text, WORDS("C-state: C0\n", "C-state: C1\n"));
	parse_records(host, text, parser);
}

void read_sleep(struct host *host)
{
	char *text __free(text) = NULL;
	int error;

	if (!has_p_states(host))
		return;
	error = run_tool(&text, GET_C_STATES);
	if (!error)
		parse_c_states(host, text, &c_state_parser);
}

/*
 * End the window, given when xenpm began to read the counters, when it had read them, and when it
 * had read the averages.
 *
 * xenpm reads the counters at an unknown moment while it runs, and busy guests can delay it by
 * whole time slices. So a window runs from the middle of one run to the middle of the next, and
 * its length may be wrong by half of each run. A late average only shifts the time that it covers,
 * so just a tenth of that delay counts.
 */
static void end_window(struct window *window, double start_ms, double counters_ms,
		       double averages_ms)
{
	double middle_ms = (start_ms + counters_ms) / 2;
	double doubt_ms = (counters_ms - start_ms) / 2 + (averages_ms - counters_ms) / 10;

	window->ms = middle_ms - window->end_ms;
	window->doubt_ms = window->end_doubt_ms + doubt_ms;
	window->end_ms = middle_ms;
	window->end_doubt_ms = doubt_ms;
}

void read_activity(struct host *host)
{
	char *counters __free(text) = NULL;
	char *averages __free(text) = NULL;
	const struct pcpu blank = blank_pcpu(0);
	bool uses_p_states = has_p_states(host);
	const char *command = uses_p_states ? GET_P_STATES : GET_C_STATES;
	double start_ms, counters_ms, averages_ms;
	struct pcpu *pcpu;
	int error;

	for_each_pcpu(pcpu, host)
		pcpu->activity = blank.activity;
	if (host->cpufreq == CPUFREQ_NOT_SEEN)
		return;

	start_ms = now_ms(CLOCK);
	error = run_tool(&counters, command);
	counters_ms = now_ms(CLOCK);
	if (host->cpufreq == CPUFREQ_WORKS) {
		if (error)
			host->failed_xenpm = command;
		run_tool(&averages, "xenpm get-cpufreq-average");
	}
	averages_ms = now_ms(CLOCK);
	end_window(&host->window, start_ms, counters_ms, averages_ms);

	if (uses_p_states)
		parse_records(host, counters, &p_state_parser);
	else
		parse_c_states(host, counters, &idle_time_parser);
	if (averages)
		parse_records(host, averages, &average_parser);
}
