// SPDX-License-Identifier: GPL-2.0-only
/* Examine one pCPU, carry out what decide.c says, and record the outcome. */
#include "internal.h"

unsigned long msrshim_repairs;

/*
 * Fill in @facts, whose event and pending bits the caller has set. This changes nothing
 * in @pcpu, so a query may call it without the sweep lock.
 */
int msrshim_gather_facts(struct msrshim_pcpu *pcpu, bool fresh, struct msrshim_facts *facts)
{
	int err;

	facts->state = READ_ONCE(pcpu->state);

	/* A CPU that lacks the register cannot be throttled, so treat the register as 0. */
	if (msrshim_host_lacks(MSR_IA32_THERM_CONTROL)) {
		facts->readable = true;
		return 0;
	}

	err = msrshim_pcpu_read(pcpu, MSR_IA32_THERM_CONTROL, fresh, &facts->modulation);
	if (err && err != -EOPNOTSUPP)
		return err;
	facts->readable = !err;
	facts->writable = !msrshim_check_write(MSR_IA32_THERM_CONTROL);

	if (msrshim_tpc_matters(facts))
		facts->held = fresh ? msrshim_acpi_holds(pcpu) : READ_ONCE(pcpu->held);
	if (msrshim_acpi_objects_matter(facts))
		facts->acpi_manages = msrshim_acpi_manages(pcpu);
	if (msrshim_heat_matters(facts))
		facts->hot = msrshim_is_hot(pcpu);
	return 0;
}

/* Record that @pcpu is throttled. A change of level is announced, but is no new episode. */
static void record_throttled(struct msrshim_pcpu *pcpu, u8 modulation)
{
	if (!pcpu->episode_modulation) {
		WRITE_ONCE(pcpu->throttled_count, pcpu->throttled_count + 1);
		WRITE_ONCE(pcpu->speedup, SPEEDUP_UNKNOWN);
	}
	pcpu->outcome.found = pcpu->episode_modulation != modulation;
	pcpu->episode_modulation = modulation;
}

static void end_episode_without_repair(struct msrshim_pcpu *pcpu)
{
	pcpu->outcome.ended = pcpu->episode_modulation != 0;
	pcpu->episode_modulation = 0;
}

/* Whether to time the pCPU around a write through XENPF_msr_op. A pinned write times itself. */
static bool should_time_write(const struct msrshim_facts *facts)
{
	if (!msrshim_pin_ops || !facts->readable)
		return false;
	/* Timing pauses dom0, which the watch must not do just for a measurement. */
	if (facts->event == MSRSHIM_WATCH)
		return false;
	/* The gain follows from the level, except for the reserved level. */
	return msrshim_speedup_of(facts->modulation) == SPEEDUP_UNKNOWN;
}

/* Write 0 to 0x19a, and read it back if possible. Return the new state, or a negative error. */
static int clear_modulation(struct msrshim_pcpu *pcpu, const struct msrshim_facts *facts)
{
	bool timed = should_time_write(facts);
	u64 modulation;
	int err;

	if (timed)
		msrshim_pin_ops->before_write(pcpu);
	err = msrshim_pcpu_write(pcpu, MSR_IA32_THERM_CONTROL, 0);
	/* The CPU refused the write, so it is still as it was just read. */
	if (err == -EIO && facts->readable)
		return MSRSHIM_THROTTLED;
	if (err)
		return err;
	WRITE_ONCE(msrshim_repairs, msrshim_repairs + 1);
	if (timed)
		msrshim_pin_ops->after_write(pcpu);

	err = msrshim_host_read(pcpu->nr, MSR_IA32_THERM_CONTROL, &modulation);
	if (err == -EOPNOTSUPP) {
		pcpu->outcome.written = true;
		return MSRSHIM_CLEARED;
	}
	if (err)
		return err;
	if (modulation & MODULATION_ON)
		return MSRSHIM_THROTTLED;
	pcpu->outcome.written = true;
	return MSRSHIM_REPAIRED;
}

/* Store in @pcpu what was found and decided, before any write. */
static void record_decision(struct msrshim_pcpu *pcpu, const struct msrshim_facts *facts,
			    const struct msrshim_decision *decision)
{
	struct msrshim_outcome *outcome = &pcpu->outcome;

	outcome->released = facts->state == MSRSHIM_HELD && !facts->held;
	outcome->modulation = facts->modulation;
	outcome->left_alone = decision->left_alone;
	outcome->waits_to_cool = facts->hot && !pcpu->waits_to_cool;

	if (decision->postpone)
		atomic_or(PENDING_REPAIR, &pcpu->pending);
	WRITE_ONCE(pcpu->held, facts->held);
	WRITE_ONCE(pcpu->state, decision->state);
	pcpu->waits_to_cool = facts->hot;

	if (facts->modulation & MODULATION_ON)
		record_throttled(pcpu, facts->modulation);
	else if (facts->readable)
		end_episode_without_repair(pcpu);

	/* The pCPU was announced as held. Announce it again if it remains throttled. */
	if (outcome->released && !decision->write && decision->state == MSRSHIM_THROTTLED)
		outcome->found = true;
}

static int examine_and_clear(struct msrshim_pcpu *pcpu, enum msrshim_event event, int pending)
{
	struct msrshim_facts facts = { .event = event, .pending = pending };
	struct msrshim_decision decision;
	int err, state;

	err = msrshim_gather_facts(pcpu, true, &facts);
	if (err)
		return err;
	decision = msrshim_decide(&facts);
	record_decision(pcpu, &facts, &decision);
	if (!decision.write)
		return 0;

	state = clear_modulation(pcpu, &facts);
	if (state < 0)
		return state;
	WRITE_ONCE(pcpu->state, state);
	return 0;
}

/*
 * Examine @pcpu, and repair it if the policy says so. Return -EAGAIN if a later try may
 * succeed. Otherwise return 0; any other failure shows in the pCPU's state.
 */
int msrshim_repair(struct msrshim_pcpu *pcpu, enum msrshim_event event, int pending)
{
	int err = 0;

	if (pcpu->id.online)
		err = examine_and_clear(pcpu, event, pending);

	/* A pin gives the same error for an offline pCPU as for one in another cpupool. */
	if (err)
		msrshim_pcpu_refresh(pcpu);
	if (!pcpu->id.online) {
		end_episode_without_repair(pcpu);
		return 0;
	}

	/* -ENODEV means that the pCPU was offline, but it is listed as online now, so try again. */
	if (err == -EBUSY || err == -EINTR || err == -ENODEV)
		return -EAGAIN;
	if (err)
		WRITE_ONCE(pcpu->state, MSRSHIM_UNREACHABLE);
	return 0;
}

static bool has_unrepaired_sibling(const struct msrshim_pcpu *pcpu)
{
	const struct msrshim_pcpu *other;

	for_each_pcpu(other) {
		if (!msrshim_are_siblings(pcpu, &other->id))
			continue;
		if (!other->id.online || msrshim_status_of(other->state) == MSRSHIM_DEGRADED)
			return true;
	}
	return false;
}

/*
 * If 0x19a cannot be read, the only evidence is the timing, which shows the whole core.
 * Gaps that outlast the write can also come from heat, so they count as throttling only
 * if the core has a thread that was not repaired.
 */
static bool core_is_still_throttled(const struct msrshim_pcpu *pcpu)
{
	/*
	 * This pCPU was written, and the driver never writes to a 0x19a that it has read as
	 * 0. A modulation of 0 therefore means that the register could not be read.
	 */
	if (pcpu->outcome.modulation || !pcpu->outcome.still_slowed)
		return false;
	return has_unrepaired_sibling(pcpu);
}

/* Record what this sweep's write to @pcpu gained. Called after all of the sweep's writes. */
void msrshim_conclude_repair(struct msrshim_pcpu *pcpu)
{
	struct msrshim_outcome *outcome = &pcpu->outcome;
	bool gained, core_throttled;
	unsigned int speedup;

	if (!outcome->written)
		return;

	/* Prefer the exact gain that follows from the level to the gain that was timed. */
	speedup = msrshim_speedup_of(outcome->modulation);
	if (speedup == SPEEDUP_UNKNOWN)
		speedup = outcome->speedup;
	gained = speedup > SPEEDUP_NONE;
	core_throttled = core_is_still_throttled(pcpu);

	/* If 0x19a could not be read, only the timing reveals that there was an episode. */
	if (!pcpu->episode_modulation) {
		if (!gained && !core_throttled)
			return;
		/* The level is unknown. MODULATION_ON only marks the episode as open. */
		record_throttled(pcpu, MODULATION_ON);
	}
	/* Leave the episode open, because a sibling thread still slows the core. */
	if (core_throttled)
		return;

	WRITE_ONCE(pcpu->speedup, gained ? speedup : SPEEDUP_UNKNOWN);
	outcome->repaired = true;
	pcpu->episode_modulation = 0;
}
