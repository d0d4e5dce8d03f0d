// SPDX-License-Identifier: GPL-2.0-only
/*
 * The repair policy: given the facts about a pCPU, decide its state and whether to
 * write to it. These functions read only the facts and the settings, and change nothing.
 */
#include "internal.h"

const char * const msrshim_state_names[MSRSHIM_NR_STATES] = MSRSHIM_STATE_NAMES;

const char * const msrshim_status_names[] = {
	[MSRSHIM_HEALTHY] = "ok",
	[MSRSHIM_UNVERIFIED] = "unverified",
	[MSRSHIM_DEGRADED] = "degraded",
};

const char * const msrshim_limit_names[] = {
	[MSRSHIM_NO_LIMIT] = "none",
	[MSRSHIM_POWER_LIMIT] = "power",
	[MSRSHIM_PROCHOT] = "prochot",
	[MSRSHIM_HEAT_LIMIT] = "thermal",
};

/* With enforce=Y, every watch tick repairs, whether or not a repair is pending. */
static bool is_enforcing(const struct msrshim_facts *facts)
{
	return msrshim_settings.enforce && facts->event == MSRSHIM_WATCH;
}

/* Nobody would choose the reserved level, so it is always a fault. */
static bool has_reserved_level(const struct msrshim_facts *facts)
{
	return (facts->modulation & MODULATION_ON) && !(facts->modulation & MODULATION_LEVEL);
}

/* Any other level may be the choice of an admin, or of a BMC that caps power or heat. */
static bool has_valid_level(const struct msrshim_facts *facts)
{
	return (facts->modulation & MODULATION_ON) && (facts->modulation & MODULATION_LEVEL);
}

/* Whether the event and the settings allow a repair. The caller checks for a hold and heat. */
static bool may_write(const struct msrshim_facts *facts)
{
	if (facts->event == MSRSHIM_QUERY)
		return false;
	if (facts->pending & PENDING_REQUEST)
		return true;
	if (!msrshim_settings.repair)
		return false;
	if (has_reserved_level(facts) || is_enforcing(facts))
		return true;
	if (!(facts->pending & PENDING_REPAIR))
		return false;

	/* There is no other way to cure a pCPU whose register cannot be read. */
	if (!facts->readable)
		return true;
	/* On bare metal, Linux too clears a valid level only if ACPI describes the throttling. */
	return facts->acpi_manages || msrshim_settings.enforce;
}

/* Whether facts->acpi_manages can change the decision. Finding it out runs ACPI methods. */
bool msrshim_acpi_objects_matter(const struct msrshim_facts *facts)
{
	if (facts->event == MSRSHIM_QUERY || facts->held)
		return false;
	return (facts->pending & PENDING_REPAIR) && has_valid_level(facts);
}

/* Whether facts->hot can change the decision. The throttling may be protecting a hot pCPU. */
bool msrshim_heat_matters(const struct msrshim_facts *facts)
{
	if ((facts->pending & PENDING_REQUEST) || facts->held || !facts->writable)
		return false;
	if (facts->readable && !has_valid_level(facts))
		return false;
	return may_write(facts);
}

/* Whether facts->held can change the decision. Finding it out runs ACPI's _TPC method. */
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
	return (facts->pending & PENDING_REPAIR) || may_write(facts);
}

/*
 * The state of a pCPU whose 0x19a cannot be read. What the last write or read showed is
 * taken to hold until firmware runs on the pCPU again, at a resume or a hotplug.
 */
static enum msrshim_state state_without_reading(const struct msrshim_facts *facts)
{
	if (!facts->writable)
		return MSRSHIM_UNREACHABLE;
	if (facts->pending & PENDING_RESET)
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

struct msrshim_decision msrshim_decide(const struct msrshim_facts *facts)
{
	bool repair_pending = facts->pending & PENDING_REPAIR;
	struct msrshim_decision decision = {};

	if (facts->readable && !(facts->modulation & MODULATION_ON)) {
		decision.state = facts->state == MSRSHIM_REPAIRED ? MSRSHIM_REPAIRED : MSRSHIM_OK;
		return decision;
	}

	if (facts->held) {
		decision.state = MSRSHIM_HELD;
		decision.postpone = repair_pending;
		/*
		 * "held" overwrites "cleared". If the register cannot be read, only a
		 * write after the hold can restore that state, even if enforce is off by then.
		 */
		if (is_enforcing(facts) && !facts->readable)
			decision.postpone = true;
		return decision;
	}

	if (facts->readable)
		decision.state = MSRSHIM_THROTTLED;
	else
		decision.state = state_without_reading(facts);
	decision.write = facts->writable && may_write(facts) && !facts->hot;
	decision.postpone = facts->hot && repair_pending;
	decision.left_alone = has_valid_level(facts) && !may_write(facts);
	return decision;
}

/* The speedup from clearing this value of 0x19a. */
unsigned int msrshim_speedup_of(u64 modulation)
{
	unsigned int level = modulation & MODULATION_LEVEL;

	/* Intel does not say what the reserved level does. */
	if (!level)
		return SPEEDUP_UNKNOWN;
	return DIV_ROUND_CLOSEST(MODULATION_STEPS * SPEEDUP_NONE, level);
}

enum msrshim_status msrshim_status_of(enum msrshim_state state)
{
	switch (state) {
	case MSRSHIM_OK:
	case MSRSHIM_REPAIRED:
	case MSRSHIM_OFFLINE:
		return MSRSHIM_HEALTHY;
	case MSRSHIM_CLEARED:
		return MSRSHIM_UNVERIFIED;
	default:
		return MSRSHIM_DEGRADED;
	}
}
