// SPDX-License-Identifier: GPL-2.0-only
/* What the facts about a pCPU mean, and whether to write to it. These functions are pure. */
#include <linux/kernel.h>

#include "internal.h"

static bool may_write(const struct msrshim_facts *facts)
{
	if (facts->event == MSRSHIM_QUERY)
		return false;
	if (facts->due & DUE_REQUEST)
		return true;
	if (!facts->repair)
		return false;
	if ((facts->due & DUE_REPAIR) || (facts->enforce && facts->event == MSRSHIM_WATCH))
		return true;
	/* Nobody would choose the reserved level. Any other may be someone's choice. */
	return facts->readable && !(facts->modulation & MODULATION_LEVEL);
}

/* Whether _TPC can change the verdict. It runs firmware's code, so it is asked only then. */
bool msrshim_tpc_matters(const struct msrshim_facts *facts)
{
	if (facts->ignore_tpc)
		return false;
	if (facts->readable)
		return facts->modulation & MODULATION_ON;
	if (facts->state == MSRSHIM_HELD)
		return true;
	if (!facts->writable || facts->event == MSRSHIM_QUERY)
		return false;
	return (facts->due & DUE_REPAIR) || may_write(facts);
}

/* What the last write or read showed stands until the next, or until firmware has the pCPU. */
static enum msrshim_state blind_state(const struct msrshim_facts *facts)
{
	if (!facts->writable)
		return MSRSHIM_UNREACHABLE;
	if (facts->due & DUE_FORGET)
		return MSRSHIM_UNKNOWN;

	switch (facts->state) {
	case MSRSHIM_OK:
	case MSRSHIM_REPAIRED:
	case MSRSHIM_CLEARED:
		return MSRSHIM_CLEARED;
	case MSRSHIM_UNREACHABLE:
		return MSRSHIM_UNREACHABLE;
	default:
		return MSRSHIM_UNKNOWN;
	}
}

struct msrshim_verdict msrshim_decide(const struct msrshim_facts *facts)
{
	struct msrshim_verdict verdict = {};

	if (facts->readable && !(facts->modulation & MODULATION_ON)) {
		verdict.state = facts->state == MSRSHIM_REPAIRED ? MSRSHIM_REPAIRED : MSRSHIM_OK;
	} else if (facts->limited) {
		verdict.state = MSRSHIM_HELD;
	} else {
		verdict.state = facts->readable ? MSRSHIM_THROTTLED : blind_state(facts);
		verdict.write = facts->writable && may_write(facts);
	}
	return verdict;
}

/* What clearing this value gains. Intel does not say what the reserved level does. */
unsigned int msrshim_speedup_of(u64 modulation)
{
	unsigned int level = modulation & MODULATION_LEVEL;

	return level ? (16 * 100 + level / 2) / level : SPEEDUP_UNKNOWN;
}

static const struct {
	const char *name;
	enum msrshim_status status;
} states[MSRSHIM_NR_STATES] = {
	[MSRSHIM_UNKNOWN] = { "unknown", MSRSHIM_DEGRADED },
	[MSRSHIM_OK] = { "ok", MSRSHIM_HEALTHY },
	[MSRSHIM_REPAIRED] = { "repaired", MSRSHIM_HEALTHY },
	[MSRSHIM_CLEARED] = { "cleared", MSRSHIM_UNVERIFIED },
	[MSRSHIM_THROTTLED] = { "throttled", MSRSHIM_DEGRADED },
	[MSRSHIM_HELD] = { "held", MSRSHIM_DEGRADED },
	[MSRSHIM_UNREACHABLE] = { "unreachable", MSRSHIM_DEGRADED },
	[MSRSHIM_OFFLINE] = { "offline", MSRSHIM_HEALTHY },
};

const char *msrshim_state_name(enum msrshim_state state)
{
	return states[state].name;
}

enum msrshim_status msrshim_status_of(enum msrshim_state state)
{
	return states[state].status;
}

const char *msrshim_status_name(enum msrshim_status status)
{
	static const char * const names[] = { "ok", "unverified", "degraded" };

	return names[status];
}
