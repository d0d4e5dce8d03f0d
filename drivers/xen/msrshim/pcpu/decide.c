// SPDX-License-Identifier: GPL-2.0-only
/* What the facts about a pCPU mean, and whether to write to it. */
#include "internal.h"

const char * const msrshim_state_names[MSRSHIM_NR_STATES] = MSRSHIM_STATE_NAMES;

const char * const msrshim_status_names[] = { "ok", "unverified", "degraded" };
const char * const msrshim_limit_names[] = { "none", "power", "prochot", "thermal" };

static bool is_enforcing(const struct msrshim_facts *facts)
{
	return msrshim_settings.enforce && facts->event == MSRSHIM_WATCH;
}

/* Nobody would choose the reserved level. */
static bool has_reserved_level(const struct msrshim_facts *facts)
{
	return (facts->modulation & MODULATION_ON) && !(facts->modulation & MODULATION_LEVEL);
}

/* Any other level may be the choice of an admin, or of a BMC that caps power or heat. */
static bool has_valid_level(const struct msrshim_facts *facts)
{
	return (facts->modulation & MODULATION_ON) && (facts->modulation & MODULATION_LEVEL);
}

/* Whether to clear a pCPU that is, or may be, throttled, unless a hold or heat is in the way. */
static bool may_write(const struct msrshim_facts *facts)
{
	if (facts->event == MSRSHIM_QUERY)
		return false;
	if (facts->due & DUE_REQUEST)
		return true;
	if (!msrshim_settings.repair)
		return false;
	if (has_reserved_level(facts) || is_enforcing(facts))
		return true;
	if (!(facts->due & DUE_REPAIR))
		return false;

	/* There is no other way to cure a pCPU whose register cannot be read. */
	if (!facts->readable)
		return true;
	/* On bare metal, Linux too clears a valid level only if ACPI describes the throttling. */
	return facts->acpi_manages || msrshim_settings.enforce;
}

/* Whether facts->acpi_manages can change the verdict. Finding it out runs firmware's code. */
bool msrshim_acpi_objects_matter(const struct msrshim_facts *facts)
{
	return facts->event != MSRSHIM_QUERY && (facts->due & DUE_REPAIR) && !facts->held &&
	       has_valid_level(facts);
}

/* Whether facts->hot can change the verdict. Throttling may be what keeps a hot pCPU alive. */
bool msrshim_heat_matters(const struct msrshim_facts *facts)
{
	if ((facts->due & DUE_REQUEST) || facts->held || !facts->writable)
		return false;
	if (facts->readable && !has_valid_level(facts))
		return false;
	return may_write(facts);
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
		verdict.write = facts->writable && may_write(facts) && !facts->hot;
		verdict.put_off = facts->hot && (facts->due & DUE_REPAIR);
		verdict.left_alone = has_valid_level(facts) && !may_write(facts);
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
