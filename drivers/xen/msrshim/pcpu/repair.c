// SPDX-License-Identifier: GPL-2.0-only
/* Examine one pCPU, carry out what decide.c says, and note the outcome. */
#include <linux/errno.h>

#include "internal.h"

unsigned long msrshim_repairs;

/* Complete @facts, whose event and dues the caller has set. This changes nothing. */
int msrshim_gather_facts(const struct msrshim_pcpu *pcpu, bool evaluate_tpc,
			 struct msrshim_facts *facts)
{
	int err;

	facts->state = READ_ONCE(pcpu->state);
	facts->repair = READ_ONCE(msrshim_settings.repair);
	facts->ignore_tpc = READ_ONCE(msrshim_settings.ignore_tpc);
	facts->enforce = READ_ONCE(msrshim_settings.enforce);

	/* A register that the CPU lacks is as good as one that reads 0. */
	if (msrshim_host_lacks(MSR_IA32_THERM_CONTROL)) {
		facts->readable = true;
		return 0;
	}

	err = msrshim_host_read(pcpu->nr, MSR_IA32_THERM_CONTROL, &facts->modulation);
	if (err && err != -EOPNOTSUPP)
		return err;
	facts->readable = !err;
	facts->writable = !msrshim_host_check_write(MSR_IA32_THERM_CONTROL);
	if (msrshim_tpc_matters(facts))
		facts->limited = evaluate_tpc ? msrshim_acpi_limits(pcpu) : pcpu->limited;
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

static void end_spell_by_write(struct msrshim_pcpu *pcpu, unsigned int speedup)
{
	if (pcpu->spell)
		WRITE_ONCE(pcpu->speedup, speedup > SPEEDUP_NONE ? speedup : SPEEDUP_UNKNOWN);
	pcpu->outcome.repaired = pcpu->spell;
	pcpu->spell = 0;
}

/* This and the next return the new state, or an error. */
static int clear_blind(struct msrshim_pcpu *pcpu)
{
	struct msrshim_timing timing = {};
	int err;

	/* The hypercall may have come since the read failed, on a host where a pin is no use. */
	err = msrshim_host_can_time() ? msrshim_clear_timed(pcpu->nr, &timing) : -EBUSY;
	if (err)
		return err;
	WRITE_ONCE(msrshim_repairs, msrshim_repairs + 1);
	pcpu->timing = timing;
	pcpu->written = true;
	return MSRSHIM_CLEARED;
}

static int clear_and_verify(struct msrshim_pcpu *pcpu, u64 modulation, bool *may_time)
{
	struct msrshim_timing timing = { .optional = true };
	int err = -EOPNOTSUPP;

	/* Only a timing can tell what the reserved level cost, but the repair needs none. */
	if (*may_time && !msrshim_speedup_of(modulation) && msrshim_host_can_time())
		err = msrshim_clear_timed(pcpu->nr, &timing);
	/* If dom0 cannot be paused now, the other pCPUs need not wait to find that out. */
	if (err == -EBUSY)
		*may_time = false;
	if (err) {
		timing = (struct msrshim_timing){};
		err = msrshim_host_write(pcpu->nr, MSR_IA32_THERM_CONTROL, 0);
	}
	/* A CPU that refuses the write stays as it was seen to be. */
	if (err)
		return err == -EIO ? MSRSHIM_THROTTLED : err;
	WRITE_ONCE(msrshim_repairs, msrshim_repairs + 1);

	err = msrshim_host_read(pcpu->nr, MSR_IA32_THERM_CONTROL, &modulation);
	/* With EOPNOTSUPP the route has just gone, which leaves the write unverified. */
	if (err && err != -EOPNOTSUPP)
		return err;
	if (!err && (modulation & MODULATION_ON))
		return MSRSHIM_THROTTLED;
	pcpu->timing = timing;
	pcpu->written = true;
	return err ? MSRSHIM_CLEARED : MSRSHIM_REPAIRED;
}

static int examine_and_clear(struct msrshim_pcpu *pcpu, struct msrshim_pass *pass, int due)
{
	struct msrshim_facts facts = { .event = pass->event, .due = due };
	struct msrshim_verdict verdict;
	int err, state;

	err = msrshim_gather_facts(pcpu, true, &facts);
	if (err)
		return err;
	verdict = msrshim_decide(&facts);

	pcpu->limited = facts.limited;
	WRITE_ONCE(pcpu->state, verdict.state);
	pcpu->outcome.released = facts.state == MSRSHIM_HELD && !facts.limited;
	pcpu->outcome.modulation = facts.modulation;
	if (facts.modulation & MODULATION_ON)
		begin_spell(pcpu, facts.modulation);
	else if (facts.readable)
		end_spell_unaided(pcpu);
	/* Whoever heard that it was held must learn that it is now simply throttled. */
	if (pcpu->outcome.released && !verdict.write && verdict.state == MSRSHIM_THROTTLED)
		pcpu->outcome.found = true;
	if (!verdict.write)
		return 0;

	state = facts.readable ? clear_and_verify(pcpu, facts.modulation, &pass->may_time) :
				 clear_blind(pcpu);
	if (state < 0)
		return state;
	WRITE_ONCE(pcpu->state, state);
	return 0;
}

/* Returns -EAGAIN if a later try may get further. Other failures show in the state. */
int msrshim_repair(struct msrshim_pcpu *pcpu, struct msrshim_pass *pass, int due)
{
	int err = pcpu->id.online ? examine_and_clear(pcpu, pass, due) : 0;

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

/* A core runs at the lower duty cycle of its threads, so the first gains only with the second. */
static unsigned int timed_speedup(const struct msrshim_pcpu *pcpu)
{
	unsigned int speedup = msrshim_timed_speedup(&pcpu->timing, &pcpu->timing);
	const struct msrshim_pcpu *other;

	for_each_pcpu(other) {
		unsigned int shared;

		if (speedup > SPEEDUP_NONE)
			break;
		if (!msrshim_are_siblings(pcpu, &other->id))
			continue;
		shared = msrshim_timed_speedup(&pcpu->timing, &other->timing);
		if (shared > SPEEDUP_NONE)
			speedup = shared;
	}
	return speedup;
}

/* Note what this pass's write to @pcpu gained, once all its writes and samples are done. */
void msrshim_conclude_repair(struct msrshim_pcpu *pcpu)
{
	struct msrshim_outcome *outcome = &pcpu->outcome;
	const struct msrshim_timing *timing = &pcpu->timing;
	unsigned int speedup = msrshim_speedup_of(outcome->modulation);
	bool blind = !outcome->modulation, core_throttled;

	if (!pcpu->written)
		return;
	if (!speedup)
		speedup = timed_speedup(pcpu);
	outcome->still_slowed = speedup == SPEEDUP_UNKNOWN &&
				min(timing->before.gaps, timing->after.gaps) > SPEEDUP_NONE;
	outcome->no_faster = blind && speedup == SPEEDUP_NONE;
	outcome->timing_disturbed = blind && speedup == SPEEDUP_UNKNOWN && !outcome->still_slowed;

	/* Blind, only the core can be seen. Heat makes gaps too, so they alone don't count. */
	core_throttled = blind && outcome->still_slowed && has_unrepaired_sibling(pcpu);
	if (!pcpu->spell && (speedup > SPEEDUP_NONE || core_throttled))
		begin_spell(pcpu, MODULATION_ON);
	if (!core_throttled)
		end_spell_by_write(pcpu, speedup);
}
