// SPDX-License-Identifier: GPL-2.0-only
/* The order in which the host is read, measured and repaired. */
#include <time.h>

#include "internal.h"

/* While it is being unloaded, its files are still there, and fail. */
static bool module_is_loaded(void)
{
	char state[WORD_SIZE];

	read_line(state, sizeof(state), "/sys/module/xen_msrshim/initstate");
	return strcmp(state, "going") && !try_access(F_OK, SHIM "/status");
}

static enum obstacle find_obstacle(const struct options *options, struct host *host)
{
	if (!options->interval)
		read_storms(host);
	if (try_access(F_OK, "/sys/bus/xen_cpu")) {
		char type[WORD_SIZE];

		read_line(type, sizeof(type), "/sys/hypervisor/type");
		if (strcmp(type, "xen") || options->repair || options->interval)
			return NOT_DOM0;
		read_cpu(&host->cpu);
		read_clocksource(&host->own);
		read_steal(&host->own);
		return IN_GUEST;
	}
	read_distribution(host);
	read_memory(&host->own);
	read_cpu(&host->cpu);
	read_kernels(&host->setup);
	read_stored(host);
	host->loaded = module_is_loaded();
	if (!host->loaded) {
		read_load_failure(&host->setup);
		return options->repair ? NOT_LOADED : NO_OBSTACLE;
	}

	read_module(host);
	read_settings(host);
	read_next_boot(host);
	if (options->measure && try_access(R_OK, SHIM "/pcpu0/speed") == -EACCES)
		return NOT_ROOT;
	if (options->measure && host->nominal_mhz <= 0)
		return NO_NOMINAL_SPEED;
	return NO_OBSTACLE;
}

static void read_pcpus(struct host *host)
{
	struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		read_pcpu(host, pcpu);
}

static void measure_around_repair(const struct options *options, struct host *host)
{
	struct pcpu *pcpu;

	/* Refuse before the long part. */
	if (options->parked) {
		read_pcpus(host);
		check_parked_may_wake(host);
		if (host->obstacle)
			return;
	}

	measure_pcpus(host, true, options->progress);
	if (deadline_passed())
		return;
	for_each_pcpu(pcpu, host) {
		pcpu->mhz_before = pcpu->mhz;
		pcpu->count_before = pcpu->throttled_count;
		pcpu->state_before = pcpu->state;
	}

	if (options->parked)
		repair_with_parked(host);
	else
		request_repair(host);
	if (host->obstacle)
		return;
	read_activity(host);
	measure_pcpus(host, true, options->progress);
}

static void ask_xen(struct host *host)
{
	read_topology(host);
	if (!host->loaded)
		read_xen_info(host);
	read_cpufreq(host);
	/* Failing xl, the fastest P-state is nearly always the nominal speed. */
	if (!host->loaded && host->nominal_mhz == NOT_KNOWN && host->nr_pcpus) {
		const struct policy *policy = &host->pcpus[0].policy;

		host->nominal_mhz = policy->driver ? policy->base : policy->top;
	}
}

/* A CPU that is configured for little power is rated far below its TSC's rate. */
static void find_rated_speed(struct host *host)
{
	const struct pcpu *pcpu;
	long base = 0;

	for_each_pcpu(pcpu, host)
		if (pcpu->policy.has_turbo && pcpu->policy.base > base && !host->cpu.is_amd)
			base = pcpu->policy.base;
	host->rated_mhz = is_below(host, base, LOW_PERCENT) ? base : 0;
}

static void look_at_pcpus(const struct options *options, struct host *host)
{
	/* Whoever else may write there is looking at a made-up host. */
	bool may_ask = host->by_root || !try_access(W_OK, "/sys/bus/xen_cpu");

	if (host->loaded)
		list_pcpus(host);
	if (may_ask)
		ask_xen(host);
	if (!host->loaded && (!host->nr_pcpus || host->nominal_mhz == NOT_KNOWN)) {
		host->obstacle = NOT_LOADED;
		return;
	}
	/* What follows fills the window that this opens, and so costs a quick check no time. */
	read_activity(host);
	read_sleep(host);
	find_rated_speed(host);
	if (options->interval)
		return;
	if (may_ask) {
		read_xen_log(host);
		read_xen_info(host);
		sample_vcpus(host);
	}

	if (options->repair)
		measure_around_repair(options, host);
	else
		measure_pcpus(host, host->measured, options->progress);
	if (!host->loaded)
		return;
	if (lacks_time(host->repair_error) || count_pcpus(host, lacks_time(pcpu->speed_error)))
		read_caps(host);

	/* The status and the count of repairs may have changed meanwhile. */
	if (options->measure)
		read_module(host);
	if (!module_is_loaded())
		host->obstacle = UNLOADED_MEANWHILE;
	if (host->obstacle || deadline_passed())
		return;
	recall_attempts(host);
	remember_attempts(host, options->parked);
}

static bool wants_sample(const struct options *options, const struct host *host)
{
	if (options->interval || deadline_passed())
		return false;
	/* A repair that could not be made has its own answer. */
	return !options->repair || !host->obstacle;
}

void survey(const struct options *given, struct host *host)
{
	static struct pcpu pcpus[MAX_PCPUS];
	struct options options = *given;

	/* A replay takes the course of the run that it was recorded in. */
	options.measure = own_number("option --measure", options.measure);
	options.repair = own_number("option --repair", options.repair);
	options.parked = own_number("option --parked", options.parked);
	options.progress &= !options.replay;

	*host = blank_host();
	host->pcpus = pcpus;
	host->accepted = options.accepted | own_number("option --accept", options.accepted);
	/* A report of format 1 has no time. */
	host->time = own_number("clock of the run", time(NULL)) ?: NOT_KNOWN;
	host->by_root = own_number("run by root", geteuid() == 0);
	host->timeout = own_number("option --timeout", options.timeout);

	host->obstacle = find_obstacle(&options, host);
	host->measured = options.measure && host->loaded;
	if (!host->obstacle) {
		look_at_pcpus(&options, host);
		read_ticks(&host->own);
	}
	read_disk_stalls(&host->own);
	/* This comes last, since it keeps a pCPU busy, and must see what a repair has done. */
	if (wants_sample(&options, host))
		read_sample(&host->sample);

	if (own_number("timed out", deadline_passed()))
		host->obstacle = TIMED_OUT;
	/* Half a survey would be printed as if it were whole. */
	if (host->obstacle)
		host->nr_pcpus = 0;
}

void survey_again(struct host *host, double seconds)
{
	rest(seconds);
	read_activity(host);
	read_sleep(host);
	read_pcpus(host);
	if (host->loaded && !module_is_loaded()) {
		host->obstacle = UNLOADED_MEANWHILE;
		host->nr_pcpus = 0;
	}
}
