// SPDX-License-Identifier: GPL-2.0-only
/*
 * Notice when the hardware starts to slow a pCPU because of heat, PROCHOT or power.
 * The watch counts and announces such a limit. The driver never lifts a limit.
 */
#include <asm/tsc.h>

#include "internal.h"

/* Bits of IA32_THERM_STATUS. IA32_PACKAGE_THERM_STATUS has all of them but STATUS_CURRENT. */
#define STATUS_THERMAL		(BIT(0) | BIT(4))	/* too hot, or critically hot */
#define STATUS_PROCHOT		BIT(2)
#define STATUS_POWER		BIT(10)
#define STATUS_CURRENT		BIT(12)

/* Bits 15:8 of IA32_PERF_STATUS give the clock rate as a multiple of the bus clock. */
#define RATIO_SHIFT		8
#define BUS_KHZ			100000UL

#define SLOW_PERCENT		70	/* a pCPU below this share of its nominal rate is slow */
#define QUIET_TICKS		10	/* the least watch ticks between a pCPU's announcements */

/* The most severe limit that the pCPU's registers show. */
static enum msrshim_limit read_limit(const struct msrshim_pcpu *pcpu)
{
	u64 core, package = 0, bits;
	int err;

	if (!pcpu->id.online)
		return MSRSHIM_NO_LIMIT;

	/* After a failed read, assume that nothing has changed. */
	err = msrshim_host_read(pcpu->nr, MSR_IA32_THERM_STATUS, &core);
	if (err)
		return pcpu->counted_limit;
	/* Not every CPU has this register. A failed read leaves @package at 0. */
	msrshim_host_read(pcpu->nr, MSR_IA32_PACKAGE_THERM_STATUS, &package);

	bits = core | (package & ~STATUS_CURRENT);
	if (bits & STATUS_THERMAL)
		return MSRSHIM_HEAT_LIMIT;
	if (bits & STATUS_PROCHOT)
		return MSRSHIM_PROCHOT;
	if (bits & (STATUS_POWER | STATUS_CURRENT))
		return MSRSHIM_POWER_LIMIT;
	return MSRSHIM_NO_LIMIT;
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
	int err;

	err = msrshim_host_read(pcpu->nr, MSR_IA32_PERF_STATUS, &status);
	if (err)
		return false;
	ratio = status >> RATIO_SHIFT;
	return ratio && ratio * BUS_KHZ < tsc_khz / 100 * SLOW_PERCENT;
}

/*
 * A CPU in turbo normally runs at its power limit, and an idle pCPU has a low ratio
 * anyway. So a power limit counts only if every pCPU of the package that shows the
 * limit is also slow.
 */
static bool power_limit_harms(const struct msrshim_pcpu *pcpu)
{
	const struct msrshim_pcpu *other;

	for_each_pcpu(other) {
		if (other->topology.package != pcpu->topology.package)
			continue;
		if (other->shown_limit == MSRSHIM_POWER_LIMIT && !other->slow)
			return false;
	}
	return true;
}

/* Count a limit that is new or more severe than before, and announce it unless one just was. */
static void count_limit(struct msrshim_pcpu *pcpu)
{
	enum msrshim_limit limit = pcpu->shown_limit;

	if (limit == MSRSHIM_POWER_LIMIT && !power_limit_harms(pcpu))
		limit = MSRSHIM_NO_LIMIT;
	if (pcpu->quiet_ticks)
		pcpu->quiet_ticks--;

	if (limit > pcpu->counted_limit) {
		WRITE_ONCE(pcpu->limited_count, pcpu->limited_count + 1);
		if (!pcpu->quiet_ticks) {
			pcpu->outcome.limit = limit;
			pcpu->quiet_ticks = QUIET_TICKS;
		}
	}
	pcpu->counted_limit = limit;
}

/* Called at each watch tick. Read all pCPUs first, because power_limit_harms() compares them. */
void msrshim_check_limits(void)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu) {
		pcpu->shown_limit = read_limit(pcpu);
		pcpu->slow = pcpu->shown_limit == MSRSHIM_POWER_LIMIT && has_low_ratio(pcpu);
	}
	for_each_pcpu(pcpu)
		count_limit(pcpu);
}
