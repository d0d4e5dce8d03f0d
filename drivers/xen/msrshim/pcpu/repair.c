// SPDX-License-Identifier: GPL-2.0-only
/* Examine one pCPU, carry out what decide.c says, and note the outcome. */
#include "internal.h"

unsigned long msrshim_repairs;

/* Complete @facts, whose event and dues the caller has set. This changes nothing. */
int msrshim_gather_facts(struct msrshim_pcpu *pcpu, bool fresh, struct msrshim_facts *facts)
{
	int err;

	facts->state = READ_ONCE(pcpu->state);

	/* A register that the CPU lacks is as good as one that reads 0. */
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

static void begin_spell(struct msrshim_pcpu *pcpu, u8 modulation)
{
	if (!pcpu->spell) {
		WRITE_ONCE(pcpu->throttled_count, pcpu->throttled_count + 1);
		WRITE_ONCE(pcpu->speedup, SPEEDUP_UNKNOWN);
	}
	pcpu->outcome.found = pcpu->spell != modulation;
	pcpu->spell = modulation;
}

static void end_spell_unaided(struct msrshim_pcpu *pcpu)
{
	pcpu->outcome.ended = pcpu->spell;
	pcpu->spell = 0;
}

/* Returns the new state, or an error. */
static int clear(struct msrshim_pcpu *pcpu, const struct msrshim_facts *facts)
{
	/* Only a timing tells what the reserved level cost, but the timer must not pause dom0. */
	bool watched = msrshim_blind && facts->readable && facts->event != MSRSHIM_WATCH &&
		       !msrshim_speedup_of(facts->modulation);
	u64 modulation;
	int err;

	if (watched)
		msrshim_blind->before_write(pcpu);
	err = msrshim_pcpu_write(pcpu, MSR_IA32_THERM_CONTROL, 0);
	/* A CPU that refuses the write stays as it was seen to be. */
	if (err)
		return err == -EIO && facts->readable ? MSRSHIM_THROTTLED : err;
	WRITE_ONCE(msrshim_repairs, msrshim_repairs + 1);
	if (watched)
		msrshim_blind->after_write(pcpu);

	err = msrshim_host_read(pcpu->nr, MSR_IA32_THERM_CONTROL, &modulation);
	if (err && err != -EOPNOTSUPP)
		return err;
	if (!err && (modulation & MODULATION_ON))
		return MSRSHIM_THROTTLED;
	pcpu->outcome.written = true;
	return err ? MSRSHIM_CLEARED : MSRSHIM_REPAIRED;
}

static int examine_and_clear(struct msrshim_pcpu *pcpu, enum msrshim_event event, int due)
{
	struct msrshim_facts facts = { .event = event, .due = due };
	struct msrshim_verdict verdict;
	int err, state;

	err = msrshim_gather_facts(pcpu, true, &facts);
	if (err)
		return err;
	verdict = msrshim_decide(&facts);

	if (verdict.put_off)
		atomic_or(DUE_REPAIR, &pcpu->due);
	WRITE_ONCE(pcpu->held, facts.held);
	WRITE_ONCE(pcpu->state, verdict.state);
	pcpu->outcome.released = facts.state == MSRSHIM_HELD && !facts.held;
	pcpu->outcome.modulation = facts.modulation;
	pcpu->outcome.left_alone = verdict.left_alone;
	pcpu->outcome.waits_to_cool = facts.hot && !pcpu->waits_to_cool;
	pcpu->waits_to_cool = facts.hot;
	if (facts.modulation & MODULATION_ON)
		begin_spell(pcpu, facts.modulation);
	else if (facts.readable)
		end_spell_unaided(pcpu);
	/* Whoever heard that it was held must learn that it is now simply throttled. */
	if (pcpu->outcome.released && !verdict.write && verdict.state == MSRSHIM_THROTTLED)
		pcpu->outcome.found = true;
	if (!verdict.write)
		return 0;

	state = clear(pcpu, &facts);
	if (state < 0)
		return state;
	WRITE_ONCE(pcpu->state, state);
	return 0;
}

/* Returns -EAGAIN if a later try may get further. Other failures show in the state. */
int msrshim_repair(struct msrshim_pcpu *pcpu, enum msrshim_event event, int due)
{
	int err = pcpu->id.online ? examine_and_clear(pcpu, event, due) : 0;

	/* A pin fails alike for a pCPU that just went offline and for one in another pool. */
	if (err)
		msrshim_pcpu_refresh(pcpu);
	if (!pcpu->id.online) {
		end_spell_unaided(pcpu);
		return 0;
	}

	if (err == -EBUSY || err == -EINTR || err == -ENODEV)
		return -EAGAIN;
	if (err)
		WRITE_ONCE(pcpu->state, MSRSHIM_UNREACHABLE);
	return 0;
}

static bool has_unrepaired_sibling(const struct msrshim_pcpu *pcpu)
{
	const struct msrshim_pcpu *other;

	for_each_pcpu(other)
		if (msrshim_are_siblings(pcpu, &other->id) &&
		    (!other->id.online || msrshim_status_of(other->state) == MSRSHIM_DEGRADED))
			return true;
	return false;
}

/* Note what this sweep's write to @pcpu gained, once all of its writes are done. */
void msrshim_conclude_repair(struct msrshim_pcpu *pcpu)
{
	struct msrshim_outcome *outcome = &pcpu->outcome;
	unsigned int speedup = msrshim_speedup_of(outcome->modulation);
	bool core_throttled;

	if (!outcome->written)
		return;
	if (!speedup)
		speedup = outcome->speedup;

	/* Blind, only the core can be seen. Heat makes gaps too, so they alone don't count. */
	core_throttled = !outcome->modulation && outcome->still_slowed &&
			 has_unrepaired_sibling(pcpu);
	if (!pcpu->spell && (speedup > SPEEDUP_NONE || core_throttled))
		begin_spell(pcpu, MODULATION_ON);
	if (!pcpu->spell || core_throttled)
		return;
	WRITE_ONCE(pcpu->speedup, speedup > SPEEDUP_NONE ? speedup : SPEEDUP_UNKNOWN);
	outcome->repaired = true;
	pcpu->spell = 0;
}
