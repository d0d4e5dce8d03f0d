// SPDX-License-Identifier: GPL-2.0-only
/* The order in which the host is read, measured and repaired. */
#include <time.h>

#include "internal.h"

/* Linux has this folder only in dom0. */
#define XEN_CPU_BUS	"/sys/bus/xen_cpu"

static bool module_is_loaded(void)
{
	char *state __free(text) = NULL;

	/* While the module is being unloaded, its files still exist, but reading them fails. */
	read_line(&state, "/sys/module/xen_msrshim/initstate");
	if (!strcmp(state, "going"))
		return false;
	return file_exists(SHIM "/status");
}

/* Outside dom0: read what a Xen guest can see of itself, and return the obstacle. */
static enum obstacle read_guest(const struct options *options, struct host *host)
{
	char *hypervisor __free(text) = NULL;

	read_line(&hypervisor, "/sys/hypervisor/type");
	if (strcmp(hypervisor, "xen") || options->repair || options->interval)
		return NOT_DOM0;
	read_cpu(&host->cpu);
	read_clocksource(&host->own);
	read_steal(&host->own);
	return IN_GUEST;
}

/* Read what dom0 shows of itself and of the module, and return any obstacle to going further. */
static enum obstacle read_dom0(const struct options *options, struct host *host)
{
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
	if (!options->measure)
		return NO_OBSTACLE;
	if (try_access(R_OK, SHIM "/pcpu0/speed") == -EACCES)
		return NOT_ROOT;
	if (host->nominal_mhz <= 0)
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

	/* If a guest exists, refuse before the slow measurement. */
	if (options->parked) {
		read_pcpus(host);
		check_parked_may_wake(host);
		if (host->obstacle)
			return;
	}

	measure_with_pinning(host, options->progress);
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
	/* Start a new window, so that Xen's averages cover only the time after the repair. */
	read_activity(host);
	measure_with_pinning(host, options->progress);
}

static void read_pcpus_from_xen(struct host *host)
{
	const struct policy *policy = &host->pcpus[0].policy;

	read_topology(host);
	/* Without the module, the nominal speed comes from xl. */
	if (!host->loaded)
		read_xen_info(host);
	read_cpufreq(host);

	/* If xl failed too, the fastest P-state is nearly always the nominal speed. */
	if (!host->loaded && host->nominal_mhz == NOT_KNOWN && host->nr_pcpus)
		host->nominal_mhz = policy->driver ? policy->base : policy->top;
}

/* An Intel CPU that is configured for low power has a base clock far below its TSC's rate. */
static void find_rated_speed(struct host *host)
{
	const struct pcpu *pcpu;
	long base = 0;

	if (host->cpu.is_amd)
		return;
	for_each_pcpu(pcpu, host)
		if (pcpu->policy.has_turbo && pcpu->policy.base > base)
			base = pcpu->policy.base;
	if (is_below(host, base, LOW_PERCENT))
		host->rated_mhz = base;
}

/* Xen's tools need root. A user who may write to this folder is looking at a test's fake host. */
static bool may_run_xen_tools(const struct host *host)
{
	return host->by_root || try_access(W_OK, XEN_CPU_BUS) == 0;
}

static bool dom0_lacked_time(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (lacks_time(pcpu->speed_error))
			return true;
	return lacks_time(host->repair_error);
}

/* With the module: read what may have changed during the measurement, and note any repair. */
static void finish_with_module(const struct options *options, struct host *host)
{
	/* A cap on dom0 would explain the lack of time. */
	if (dom0_lacked_time(host))
		read_caps(host);
	/* The status and the count of repairs may have changed. */
	if (options->measure)
		read_module(host);
	if (!module_is_loaded())
		host->obstacle = UNLOADED_MEANWHILE;
	if (host->obstacle || deadline_passed())
		return;
	recall_attempts(host);
	remember_attempts(host, options);
}

static void examine_pcpus(const struct options *options, struct host *host)
{
	bool may_run_tools = may_run_xen_tools(host);

	if (host->loaded)
		list_pcpus(host);
	if (may_run_tools)
		read_pcpus_from_xen(host);
	if (!host->loaded && (!host->nr_pcpus || host->nominal_mhz == NOT_KNOWN)) {
		host->obstacle = NOT_LOADED;
		return;
	}

	/* Start the first window now. The work below then fills time that would be spent asleep. */
	read_activity(host);
	read_sleep(host);
	find_rated_speed(host);
	if (options->interval)
		return;
	if (may_run_tools) {
		read_xen_log(host);
		read_xen_info(host);
		sample_vcpus(host);
	}

	if (options->repair)
		measure_around_repair(options, host);
	else if (host->measured)
		measure_with_pinning(host, options->progress);
	else
		measure_without_pinning(host);
	if (host->loaded)
		finish_with_module(options, host);
}

static bool wants_sample(const struct options *options, const struct host *host)
{
	if (options->interval || deadline_passed())
		return false;
	/* If a repair could not be made, the verdict is only about that. */
	if (options->repair && host->obstacle)
		return false;
	return true;
}

/* Return the options to act on. A replay must take the same course as the recorded run. */
static struct options record_options(const struct options *given)
{
	struct options options = *given;

	options.measure = record_number("option --measure", given->measure);
	options.repair = record_number("option --repair", given->repair);
	options.parked = record_number("option --parked", given->parked);
	options.timeout = record_number("option --timeout", given->timeout);
	/* A replay accepts the causes that the recorded run did, and any that are given now. */
	options.accepted |= record_number("option --accept", given->accepted);
	if (given->replay)
		options.progress = false;
	return options;
}

static void init_host(const struct options *options, struct host *host)
{
	static struct pcpu pcpus[MAX_PCPUS];
	long run_time = record_number("clock of the run", time(NULL));

	*host = blank_host();
	host->pcpus = pcpus;
	host->accepted = options->accepted;
	host->timeout = options->timeout;
	host->by_root = record_number("run by root", geteuid() == 0);
	/* A report of format 1 has no time. */
	if (run_time)
		host->time = run_time;
}

void survey(const struct options *given, struct host *host)
{
	const struct options options = record_options(given);
	bool timed_out;

	init_host(&options, host);
	if (!options.interval)
		read_storms(host);
	if (file_exists(XEN_CPU_BUS))
		host->obstacle = read_dom0(&options, host);
	else
		host->obstacle = read_guest(&options, host);

	host->measured = options.measure && host->loaded;
	if (!host->obstacle) {
		examine_pcpus(&options, host);
		read_ticks(&host->own);
	}
	read_disk_stalls(&host->own);
	/* The sample comes last, since it keeps a pCPU busy and must see what a repair has done. */
	if (wants_sample(&options, host))
		read_sample(&host->sample);

	timed_out = record_number("timed out", deadline_passed());
	if (timed_out)
		host->obstacle = TIMED_OUT;
	/* Drop partial results, which would be printed as if they were complete. */
	if (host->obstacle)
		host->nr_pcpus = 0;
}

void survey_again(struct host *host, double seconds)
{
	sleep_for(seconds);
	read_activity(host);
	read_sleep(host);
	read_pcpus(host);
	if (host->loaded && !module_is_loaded()) {
		host->obstacle = UNLOADED_MEANWHILE;
		host->nr_pcpus = 0;
	}
}
