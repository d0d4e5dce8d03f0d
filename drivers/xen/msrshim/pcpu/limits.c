// SPDX-License-Identifier: GPL-2.0-only
/* The watch notices when a thermal, PROCHOT or power limit begins. Nothing here lifts one. */
#include <asm/tsc.h>

#include "internal.h"

/* The package's register has the same bits, but for the last. */
#define STATUS_THERMAL		(BIT(0) | BIT(4))
#define STATUS_PROCHOT		BIT(2)
#define STATUS_POWER		BIT(10)
#define STATUS_CURRENT		BIT(12)

#define BUS_KHZ			100000UL
#define SLOW_PERCENT		70
#define QUIET_LOOKS		10

/* A failed read tells nothing new. */
static enum msrshim_limit read_limit(const struct msrshim_pcpu *pcpu)
{
	u64 core, package = 0, bits;

	if (!pcpu->id.online)
		return MSRSHIM_NO_LIMIT;
	if (msrshim_host_read(pcpu->nr, MSR_IA32_THERM_STATUS, &core))
		return pcpu->counted_limit;
	msrshim_host_read(pcpu->nr, MSR_IA32_PACKAGE_THERM_STATUS, &package);

	bits = core | (package & ~STATUS_CURRENT);
	if (bits & STATUS_THERMAL)
		return MSRSHIM_HEAT_LIMIT;
	if (bits & STATUS_PROCHOT)
		return MSRSHIM_PROCHOT;
	return bits & (STATUS_POWER | STATUS_CURRENT) ? MSRSHIM_POWER_LIMIT : MSRSHIM_NO_LIMIT;
}

bool msrshim_is_hot(const struct msrshim_pcpu *pcpu)
{
	enum msrshim_limit limit;

	if (!msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		return false;
	limit = read_limit(pcpu);
	return limit == MSRSHIM_HEAT_LIMIT || limit == MSRSHIM_PROCHOT;
}

static bool has_low_ratio(const struct msrshim_pcpu *pcpu)
{
	u64 status;
	u8 ratio;

	ratio = msrshim_host_read(pcpu->nr, MSR_IA32_PERF_STATUS, &status) ? 0 : status >> 8;
	return ratio && ratio * BUS_KHZ < tsc_khz / 100 * SLOW_PERCENT;
}

/* Turbo normally runs at the power limit, and an idle pCPU is slow anyway. So all must be slow. */
static bool power_limit_harms(const struct msrshim_pcpu *pcpu)
{
	const struct msrshim_pcpu *other;

	for_each_pcpu(other)
		if (other->shown_limit == MSRSHIM_POWER_LIMIT && !other->slow &&
		    other->topology.package == pcpu->topology.package)
			return false;
	return true;
}

void msrshim_look_for_limits(void)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		pcpu->shown_limit = read_limit(pcpu);
		pcpu->slow = pcpu->shown_limit == MSRSHIM_POWER_LIMIT && has_low_ratio(pcpu);
	}

	for_each_pcpu(pcpu) {
		enum msrshim_limit limit = pcpu->shown_limit;

		if (limit == MSRSHIM_POWER_LIMIT && !power_limit_harms(pcpu))
			limit = MSRSHIM_NO_LIMIT;
		if (pcpu->quiet_looks)
			pcpu->quiet_looks--;
		if (limit > pcpu->counted_limit) {
			WRITE_ONCE(pcpu->limited_count, pcpu->limited_count + 1);
			if (!pcpu->quiet_looks) {
				pcpu->outcome.limit = limit;
				pcpu->quiet_looks = QUIET_LOOKS;
			}
		}
		pcpu->counted_limit = limit;
	}
}
