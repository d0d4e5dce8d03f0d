// SPDX-License-Identifier: GPL-2.0-only
/* The order in which the host is read, measured and repaired. */
#include <errno.h>
#include <unistd.h>

#include "internal.h"

static bool module_is_loaded(void)
{
	return exists(host_path(SHIM "/status"));
}

static enum obstacle find_obstacle(const struct options *options, struct host *host)
{
	if (!options->interval)
		read_storms(host);
	if (!exists(host_path("/sys/bus/xen_cpu")))
		return NOT_DOM0;
	read_kernels(&host->setup);
	read_settings(host);
	if (!module_is_loaded()) {
		read_load_failure(&host->setup);
		return NOT_LOADED;
	}

	read_module(host);
	if (options->measure && access(host_path(SHIM "/pcpu0/speed"), R_OK) && errno == EACCES)
		return NOT_ROOT;
	if (options->measure && host->nominal_mhz <= 0)
		return NO_NOMINAL_SPEED;
	return NO_OBSTACLE;
}

static void read_pcpus(struct host *host)
{
	struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		read_pcpu(pcpu);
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
	measure_pcpus(host, true, options->progress);
}

static void ask_xen(struct host *host)
{
	read_cpufreq(host);
	read_topology(host);
	read_xen_log(host);
}

static bool dom0_lacked_time(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (lacks_time(pcpu->speed_error))
			return true;
	return lacks_time(host->repair_error);
}

static void look_at_pcpus(const struct options *options, struct host *host)
{
	list_pcpus(host);
	/* Whoever may repair is root, or is looking at a made-up host. */
	if (!access(host_path(SHIM "/repair"), W_OK))
		ask_xen(host);
	if (options->interval) {
		read_activity(host);
		return;
	}

	host->cores_alike = cores_are_alike();
	if (options->repair)
		measure_around_repair(options, host);
	else
		measure_pcpus(host, options->measure, options->progress);
	if (dom0_lacked_time(host))
		read_dom0_cap(host);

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

void survey(const struct options *options, struct host *host)
{
	*host = blank_host();
	host->by_root = geteuid() == 0;
	host->measured = options->measure;
	host->timeout = options->timeout;

	set_deadline(options->timeout);
	host->obstacle = find_obstacle(options, host);
	if (!host->obstacle)
		look_at_pcpus(options, host);
	set_deadline(0);

	if (deadline_passed())
		host->obstacle = TIMED_OUT;
	/* Half a survey would be printed as if it were whole. */
	if (host->obstacle)
		host->nr_pcpus = 0;
	if (options->format == FORMAT_REPORT)
		host->details = gather_details(host);
}

void survey_again(struct host *host, double seconds)
{
	rest(seconds);
	read_activity(host);
	read_pcpus(host);
	if (!module_is_loaded()) {
		host->obstacle = UNLOADED_MEANWHILE;
		host->nr_pcpus = 0;
	}
}
