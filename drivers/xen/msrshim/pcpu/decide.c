// SPDX-License-Identifier: GPL-2.0-only
/* What the facts about a pCPU mean, and whether to write to it. */
#include "internal.h"

const char * const msrshim_state_names[MSRSHIM_NR_STATES] = {
	"unknown", "ok", "repaired", "cleared", "throttled", "held", "unreachable", "offline"
};

const char * const msrshim_status_names[] = { "ok", "unverified", "degraded" };
const char * const msrshim_limit_names[] = { "none", "power", "prochot", "thermal" };

static bool is_enforcing(const struct msrshim_facts *facts)
{
	return msrshim_settings.enforce && facts->event == MSRSHIM_WATCH;
}

static bool may_write(const struct msrshim_facts *facts)
{
	if (facts->event == MSRSHIM_QUERY)
		return false;
	if (facts->due & DUE_REQUEST)
		return true;
	if (!msrshim_settings.repair)
		return false;
	if ((facts->due & DUE_REPAIR) || is_enforcing(facts))
		return true;
	/* Nobody would choose the reserved level. Any other may be someone's choice. */
	return facts->readable && !(facts->modulation & MODULATION_LEVEL);
}

/* Whether _TPC can change the verdict. It runs firmware's code, so it is asked only then. */
bool msrshim_tpc_matters(const struct msrshim_facts *facts)
{
	if (msrshim_settings.ignore_tpc)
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
	if (facts->state == MSRSHIM_OK || facts->state == MSRSHIM_REPAIRED ||
	    facts->state == MSRSHIM_CLEARED)
		return MSRSHIM_CLEARED;
	return facts->state == MSRSHIM_UNREACHABLE ? MSRSHIM_UNREACHABLE : MSRSHIM_UNKNOWN;
}

struct msrshim_verdict msrshim_decide(const struct msrshim_facts *facts)
{
	struct msrshim_verdict verdict = {};

	if (facts->readable && !(facts->modulation & MODULATION_ON)) {
		verdict.state = facts->state == MSRSHIM_REPAIRED ? MSRSHIM_REPAIRED : MSRSHIM_OK;
	} else if (facts->held) {
		verdict.state = MSRSHIM_HELD;
		/* Blind, the hold has made us forget that the pCPU was cleared. */
		verdict.put_off = (facts->due & DUE_REPAIR) ||
				  (is_enforcing(facts) && !facts->readable);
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

enum msrshim_status msrshim_status_of(enum msrshim_state state)
{
	if (state == MSRSHIM_OK || state == MSRSHIM_REPAIRED || state == MSRSHIM_OFFLINE)
		return MSRSHIM_HEALTHY;
	return state == MSRSHIM_CLEARED ? MSRSHIM_UNVERIFIED : MSRSHIM_DEGRADED;
}
