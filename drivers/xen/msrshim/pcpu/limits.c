// SPDX-License-Identifier: GPL-2.0-only
/* The watch notices when a thermal, PROCHOT or power limit begins. Nothing here lifts one. */
#include <linux/log2.h>
#include <asm/tsc.h>

#include "internal.h"

/* The package's register has the same bits, but for the last. */
#define STATUS_THERMAL		(BIT(0) | BIT(4))
#define STATUS_PROCHOT		BIT(2)
#define STATUS_POWER		BIT(10)
#define STATUS_CURRENT		BIT(12)

#define SLOW_PERCENT		70
#define MEASURE_EVERY		64
#define QUIET_LOOKS		10

const char *msrshim_limit_name(enum msrshim_limit limit)
{
	static const char * const names[] = { "none", "power", "prochot", "thermal" };

	return names[limit];
}

/* A failed read tells nothing new. */
static enum msrshim_limit read_limit(const struct msrshim_pcpu *pcpu)
{
	u64 core, package = 0, bits;

	if (!pcpu->id.online)
		return MSRSHIM_NO_LIMIT;
	if (msrshim_host_read(pcpu->nr, MSR_IA32_THERM_STATUS, &core))
		return pcpu->limits.counted;
	msrshim_host_read(pcpu->nr, MSR_IA32_PACKAGE_THERM_STATUS, &package);

	bits = core | (package & ~STATUS_CURRENT);
	if (bits & STATUS_THERMAL)
		return MSRSHIM_THERMAL_LIMIT;
	if (bits & STATUS_PROCHOT)
		return MSRSHIM_PROCHOT;
	return bits & (STATUS_POWER | STATUS_CURRENT) ? MSRSHIM_POWER_LIMIT : MSRSHIM_NO_LIMIT;
}

/*
 * Turbo normally runs at the power limit, so only the speed tells whether that harms. A
 * measurement disturbs dom0, and a host that is always at the limit gets ever fewer.
 */
static bool is_found_slow(struct msrshim_pcpu *pcpu)
{
	unsigned int looks = ++pcpu->limits.looks_at_power;
	int mhz;

	if (!is_power_of_2(looks) && looks % MEASURE_EVERY)
		return false;
	mhz = msrshim_measure_mhz(pcpu->nr);
	return mhz > 0 && mhz * 1000UL < tsc_khz / 100 * SLOW_PERCENT;
}

/* The first pCPU of a package that shows the power limit stands for the others. */
static bool power_limit_harms(struct msrshim_pcpu *pcpu)
{
	const struct msrshim_pcpu *first;

	for_each_pcpu(first) {
		if (first == pcpu)
			break;
		if (first->limits.shown == MSRSHIM_POWER_LIMIT &&
		    first->topology.package == pcpu->topology.package)
			return first->limits.counted;
	}
	return pcpu->limits.counted == MSRSHIM_POWER_LIMIT || is_found_slow(pcpu);
}

void msrshim_look_for_limit(struct msrshim_pcpu *pcpu)
{
	struct msrshim_limits *limits = &pcpu->limits;
	enum msrshim_limit limit = read_limit(pcpu);

	limits->shown = limit;
	if (limit == MSRSHIM_POWER_LIMIT && !power_limit_harms(pcpu))
		limit = MSRSHIM_NO_LIMIT;

	if (limits->quiet_looks)
		limits->quiet_looks--;
	if (limit > limits->counted) {
		WRITE_ONCE(pcpu->limited_count, pcpu->limited_count + 1);
		if (!limits->quiet_looks) {
			pcpu->outcome.limit = limit;
			limits->quiet_looks = QUIET_LOOKS;
		}
	}
	limits->counted = limit;
}
