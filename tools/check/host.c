// SPDX-License-Identifier: GPL-2.0-only
/* Simple questions about a struct host, which read/, judge/ and print/ all ask. */
#include <err.h>

#include "host.h"

/* In IA32_THERM_STATUS: the temperature reading is valid. */
#define READING_VALID	0x80000000L
/* In both status registers: how many degrees the temperature is below the CPU's maximum. */
#define READOUT_SHIFT	16
#define READOUT_MASK	0xff
/* From LIMIT_CURRENT's bit on, the package's status register has other meanings. */
#define PACKAGE_LIMIT_BITS	(LIMIT_CURRENT - 1)

/*
 * A reading below ALWAYS_COOL is cool, and a reading from NEVER_COOL on is not (both are in
 * millidegrees Celsius). Between them, it must be COOL_MARGIN degrees below the CPU's maximum.
 */
#define ALWAYS_COOL	60000
#define NEVER_COOL	85000
#define COOL_MARGIN	15

const char * const state_names[MSRSHIM_NR_STATES] = MSRSHIM_STATE_NAMES;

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
	struct pcpu *pcpu;

	if (nr >= MAX_PCPUS)
		errx(UNKNOWN, "pCPU %ld is past the limit of %d pCPUs", nr, MAX_PCPUS);
	if (nr < 0)
		return NULL;
	if (host->nr_pcpus && nr <= host->pcpus[host->nr_pcpus - 1].nr)
		return NULL;

	pcpu = &host->pcpus[host->nr_pcpus];
	host->nr_pcpus++;
	*pcpu = blank_pcpu(nr);
	return pcpu;
}

static int compare_with_number(const void *key, const void *element)
{
	const struct pcpu *pcpu = element;
	const long *nr = key;

	if (*nr < pcpu->nr)
		return -1;
	if (*nr > pcpu->nr)
		return 1;
	return 0;
}

struct pcpu *find_pcpu(const struct host *host, long nr)
{
	return bsearch(&nr, host->pcpus, host->nr_pcpus, sizeof(*host->pcpus), compare_with_number);
}

long least_known(long a, long b)
{
	if (a == NOT_KNOWN)
		return b;
	if (b == NOT_KNOWN)
		return a;
	return MIN(a, b);
}

long greatest_known(long a, long b)
{
	/* NOT_KNOWN is below every other number. */
	return MAX(a, b);
}

long reference_mhz(const struct host *host)
{
	if (host->rated_mhz)
		return host->rated_mhz;
	return host->nominal_mhz;
}

bool is_below(const struct host *host, long mhz, int percent)
{
	if (mhz == NOT_KNOWN)
		return false;
	return mhz * 100.0 < (double)reference_mhz(host) * percent;
}

bool is_low(const struct host *host, const struct pcpu *pcpu)
{
	return is_below(host, pcpu->mhz, LOW_PERCENT);
}

long ceiling_of(const struct pcpu *pcpu)
{
	const struct policy *policy = &pcpu->policy;
	long ceiling;

	/* A governor that has never started leaves the pCPU at its current speed. */
	if (policy->stalled)
		return policy->current;

	ceiling = least_known(policy->allowed, policy->maximum);
	ceiling = least_known(ceiling, policy->chosen);
	if (!strcmp(policy->governor, "powersave"))
		ceiling = least_known(ceiling, policy->minimum);
	return ceiling;
}

bool was_throttled(const struct pcpu *pcpu)
{
	return pcpu->throttled_count > 0 || pcpu->state == MSRSHIM_REPAIRED;
}

bool is_online(const struct pcpu *pcpu)
{
	return pcpu->state != MSRSHIM_OFFLINE;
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
	return pcpu->state == MSRSHIM_OK || pcpu->state == MSRSHIM_REPAIRED;
}

bool is_treated_state(enum msrshim_state state)
{
	return state == MSRSHIM_OK || state == MSRSHIM_REPAIRED || state == MSRSHIM_CLEARED;
}

bool was_treated_awake(const struct pcpu *pcpu)
{
	return pcpu->woken && is_treated_state(pcpu->state_awake);
}

/* The status and log bits of the pCPU's core and of its package, together. */
static long thermal_bits(const struct pcpu *pcpu)
{
	long bits = 0;

	if (pcpu->thermal_status != NOT_KNOWN)
		bits |= pcpu->thermal_status;
	if (pcpu->package_thermal_status != NOT_KNOWN)
		bits |= pcpu->package_thermal_status & PACKAGE_LIMIT_BITS;
	return bits;
}

long limits_now(const struct pcpu *pcpu)
{
	return thermal_bits(pcpu) & (HEAT_LIMITS | POWER_LIMITS);
}

long limits_earlier(const struct pcpu *pcpu)
{
	if (limits_now(pcpu) & HEAT_LIMITS)
		return 0;
	return (thermal_bits(pcpu) >> LIMIT_LOG_SHIFT) & HEAT_LIMITS;
}

static long degrees_below_maximum(long status)
{
	return (status >> READOUT_SHIFT) & READOUT_MASK;
}

/* The package's register has no "valid" bit, so a value of 0 counts as no reading. */
static bool has_package_reading(const struct pcpu *pcpu)
{
	return pcpu->package_thermal_status != NOT_KNOWN && pcpu->package_thermal_status != 0;
}

long package_temperature(const struct pcpu *pcpu)
{
	long degrees_above_core;

	if (pcpu->temperature == NOT_KNOWN || pcpu->thermal_status == NOT_KNOWN ||
	    !has_package_reading(pcpu))
		return NOT_KNOWN;
	degrees_above_core = degrees_below_maximum(pcpu->thermal_status) -
			     degrees_below_maximum(pcpu->package_thermal_status);
	/* The cast keeps an absurd reading from overflowing the sum. */
	return (int)pcpu->temperature + 1000 * degrees_above_core;
}

/* @temperature may be NOT_KNOWN. @margin is in degrees below the CPU's maximum, or NOT_KNOWN. */
static bool reads_cool(long temperature, long margin)
{
	if (temperature != NOT_KNOWN && temperature < ALWAYS_COOL)
		return true;
	return temperature < NEVER_COOL && margin >= COOL_MARGIN;
}

bool is_cool(const struct pcpu *pcpu)
{
	long margin = NOT_KNOWN;

	if (pcpu->thermal_status != NOT_KNOWN && (pcpu->thermal_status & READING_VALID))
		margin = degrees_below_maximum(pcpu->thermal_status);
	if (!reads_cool(pcpu->temperature, margin))
		return false;

	/* A hot spot anywhere in the package can slow a core that is itself cool. */
	if (!has_package_reading(pcpu))
		return true;
	margin = degrees_below_maximum(pcpu->package_thermal_status);
	return reads_cool(package_temperature(pcpu), margin);
}

long throttlings_online(const struct host *host)
{
	const struct pcpu *pcpu;
	long sum = 0;

	/* The cast keeps absurd counts from overflowing the sum. */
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
	if (!host->loaded || !is_online(pcpu) || pcpu->state == MSRSHIM_UNREACHABLE)
		return "none";
	if (host->hypercall > 0)
		return "hypercall";
	if (host->pinning != PINS_ALLOWED)
		return "none";
	/* Without the hypercall, only a CPU that has no clock modulation is in the state "ok". */
	if (pcpu->state == MSRSHIM_OK)
		return "none";
	return "pin";
}
