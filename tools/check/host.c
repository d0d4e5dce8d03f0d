// SPDX-License-Identifier: GPL-2.0-only
/* The words and the plain facts of a host, which reading, judging and printing share. */
#include <err.h>

#include "host.h"

#define READING_VALID	0x80000000L
#define COOL_MARGIN	15
#define ALWAYS_COOL	60000
#define NEVER_COOL	85000

const char * const state_names[NR_STATES] = {
	[STATE_UNKNOWN] = "unknown",
	[STATE_OK] = "ok",
	[STATE_REPAIRED] = "repaired",
	[STATE_CLEARED] = "cleared",
	[STATE_THROTTLED] = "throttled",
	[STATE_HELD] = "held",
	[STATE_UNREACHABLE] = "unreachable",
	[STATE_OFFLINE] = "offline",
};

struct host blank_host(void)
{
	return (struct host) {
		.time = NOT_KNOWN,
		.parked_repaired_at = NOT_KNOWN,
		.hypercall = NOT_KNOWN,
		.repairs = NOT_KNOWN,
		.nominal_mhz = NOT_KNOWN,
		.energy_perf_bias = NOT_KNOWN,
		.refused_count = NOT_KNOWN,
		.spared_count = NOT_KNOWN,
		.refused_per_second = NOT_KNOWN,
		.xen_minor = NOT_KNOWN,
		.own = {
			.steal_percent = NOT_KNOWN,
			.total_kb = NOT_KNOWN,
			.available_kb = NOT_KNOWN,
			.balloon_kb = NOT_KNOWN,
			.target_kb = NOT_KNOWN,
			.stalled_percent = NOT_KNOWN,
			.io_stalled_percent = NOT_KNOWN,
		},
	};
}

struct pcpu blank_pcpu(int nr)
{
	return (struct pcpu) {
		.nr = nr,
		.mhz = NOT_KNOWN,
		.temperature = NOT_KNOWN,
		.thermal_status = NOT_KNOWN,
		.package_thermal_status = NOT_KNOWN,
		.limited_count = NOT_KNOWN,
		.clock_modulation = NOT_KNOWN,
		.energy_perf_bias = NOT_KNOWN,
		.throttled_count = NOT_KNOWN,
		.speedup = NOT_KNOWN,
		.parked = NOT_KNOWN,
		.package = NOT_KNOWN,
		.core = NOT_KNOWN,
		.mhz_before = NOT_KNOWN,
		.count_before = NOT_KNOWN,
		.policy = {
			.top = NOT_KNOWN,
			.lowest = NOT_KNOWN,
			.base = NOT_KNOWN,
			.allowed = NOT_KNOWN,
			.minimum = NOT_KNOWN,
			.maximum = NOT_KNOWN,
			.current = NOT_KNOWN,
			.chosen = NOT_KNOWN,
			.preference = NOT_KNOWN,
		},
		.activity = {
			.busy_percent = NOT_KNOWN,
			.awake_ms = NOT_KNOWN,
			.asked_mhz = NOT_KNOWN,
			.given_mhz = NOT_KNOWN,
			.asked_last_mhz = NOT_KNOWN,
			.deep_percent = NOT_KNOWN,
		},
	};
}

bool has_ended(const struct storm *storm)
{
	return !strcmp(storm->outcome, "ended");
}

struct pcpu *add_pcpu(struct host *host, long nr)
{
	if (nr >= MAX_PCPUS)
		errx(UNKNOWN, "pCPU %ld is past the limit of %d pCPUs", nr, MAX_PCPUS);
	if (nr < (host->nr_pcpus ? host->pcpus[host->nr_pcpus - 1].nr + 1 : 0))
		return NULL;
	host->pcpus[host->nr_pcpus] = blank_pcpu(nr);
	return &host->pcpus[host->nr_pcpus++];
}

static int compare_with_number(const void *nr, const void *pcpu)
{
	long own = ((const struct pcpu *)pcpu)->nr;

	return (*(const long *)nr > own) - (*(const long *)nr < own);
}

struct pcpu *find_pcpu(const struct host *host, long nr)
{
	return bsearch(&nr, host->pcpus, host->nr_pcpus, sizeof(*host->pcpus), compare_with_number);
}

bool is_below(const struct host *host, long mhz, int percent)
{
	return mhz != NOT_KNOWN &&
	       mhz * 100.0 < (double)(host->rated_mhz ?: host->nominal_mhz) * percent;
}

bool is_low(const struct host *host, const struct pcpu *pcpu)
{
	return is_below(host, pcpu->mhz, LOW_PERCENT);
}

static long least_known(long a, long b)
{
	return a == NOT_KNOWN || (b != NOT_KNOWN && b < a) ? b : a;
}

long ceiling_of(const struct pcpu *pcpu)
{
	const struct policy *policy = &pcpu->policy;
	long ceiling = least_known(least_known(policy->allowed, policy->maximum), policy->chosen);

	if (policy->stalled)
		return policy->current;
	return strcmp(policy->governor, "powersave") ? ceiling :
						       least_known(ceiling, policy->minimum);
}

bool was_throttled(const struct pcpu *pcpu)
{
	return pcpu->throttled_count > 0 || pcpu->state == STATE_REPAIRED;
}

bool is_online(const struct pcpu *pcpu)
{
	return pcpu->state != STATE_OFFLINE;
}

bool is_unmeasured(const struct pcpu *pcpu)
{
	return is_online(pcpu) && pcpu->mhz == NOT_KNOWN;
}

bool is_parked(const struct pcpu *pcpu)
{
	return !is_online(pcpu) && pcpu->parked > 0;
}

bool is_verified(const struct pcpu *pcpu)
{
	return pcpu->state == STATE_OK || pcpu->state == STATE_REPAIRED;
}

bool was_treated_awake(const struct pcpu *pcpu)
{
	enum state state = pcpu->state_awake;

	return pcpu->woken &&
	       (state == STATE_OK || state == STATE_REPAIRED || state == STATE_CLEARED);
}

static long thermal_bits(const struct pcpu *pcpu)
{
	long core = pcpu->thermal_status, package = pcpu->package_thermal_status;

	/* From bit 12 on, the package's register has other meanings. */
	return (core == NOT_KNOWN ? 0 : core) |
	       (package == NOT_KNOWN ? 0 : package & (LIMIT_CURRENT - 1));
}

long limits_now(const struct pcpu *pcpu)
{
	return thermal_bits(pcpu) & (HEAT_LIMITS | POWER_LIMITS);
}

long limits_earlier(const struct pcpu *pcpu)
{
	return limits_now(pcpu) & HEAT_LIMITS ? 0 : thermal_bits(pcpu) >> 1 & HEAT_LIMITS;
}

/* A status register holds the degrees that are left below the CPU's maximum. */
static long degrees_left(long status)
{
	return status >> 16 & 0xff;
}

long package_temperature(const struct pcpu *pcpu)
{
	long package = pcpu->package_thermal_status;

	if (pcpu->temperature == NOT_KNOWN || pcpu->thermal_status == NOT_KNOWN ||
	    package == NOT_KNOWN || !package)
		return NOT_KNOWN;
	return (int)pcpu->temperature +
	       1000 * (degrees_left(pcpu->thermal_status) - degrees_left(package));
}

static bool reads_cool(long temperature, long status, bool valid)
{
	if (temperature != NOT_KNOWN && temperature < ALWAYS_COOL)
		return true;
	return temperature < NEVER_COOL && valid && degrees_left(status) >= COOL_MARGIN;
}

/* A hot spot anywhere in the package can slow a core that is itself cool. */
bool is_cool(const struct pcpu *pcpu)
{
	long core = pcpu->thermal_status, package = pcpu->package_thermal_status;

	return reads_cool(pcpu->temperature, core, core != NOT_KNOWN && core & READING_VALID) &&
	       (package == NOT_KNOWN || !package ||
		reads_cool(package_temperature(pcpu), package, true));
}

long throttlings_online(const struct host *host)
{
	const struct pcpu *pcpu;
	long sum = 0;

	for_each_pcpu(pcpu, host)
		if (is_online(pcpu) && pcpu->throttled_count > 0)
			sum += (unsigned int)pcpu->throttled_count;
	return sum;
}

bool is_mostly(const struct host *host, int samples)
{
	return host->samples >= MIN_SAMPLES && samples * 5 >= host->samples * 4;
}

struct setting *find_setting(const struct host *host, const char *name)
{
	for (int i = 0; i < host->nr_settings; i++)
		if (!strcmp(host->settings[i].name, name))
			return (struct setting *)&host->settings[i];
	return NULL;
}

bool lacks_time(int error)
{
	return error == EBUSY || error == ETIMEDOUT;
}

const char *route_name(const struct host *host, const struct pcpu *pcpu)
{
	if (!host->loaded || !is_online(pcpu) || pcpu->state == STATE_UNREACHABLE)
		return "none";
	if (host->hypercall > 0)
		return "hypercall";
	/* Without the hypercall, only a CPU that has no clock modulation is "ok". */
	return host->pinning != PINS_ALLOWED || pcpu->state == STATE_OK ? "none" : "pin";
}
