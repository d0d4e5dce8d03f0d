// SPDX-License-Identifier: GPL-2.0-only
/* Find storms of refused accesses, and end those of reads by remembering the refusal. */
#include <linux/syscore_ops.h>
#include <asm/msr.h>
#include <xen/xen.h>

#include "shim.h"

/* Xen must be asked every 100 ms, even if a tick comes late. */
#define REMEMBER_MS	80
#define REMEMBER_READS	16384

struct msrshim_meter msrshim_meters[MSRSHIM_STORM_SLOTS];
atomic_long_t msrshim_refused;
DEFINE_PER_CPU(struct msrshim_refusal, msrshim_refusals[MSRSHIM_STORM_SLOTS]);

static struct msrshim_alarm alarm;
static DEFINE_PER_CPU(bool, asking);	/* this CPU is inside msrshim_ask_xen()'s own read */

static __always_inline struct msrshim_meter *find_meter(u32 msr, bool write)
{
	struct msrshim_meter *meter = &msrshim_meters[hash_32(msr, MSRSHIM_STORM_BITS)];
	unsigned int i;

	for (i = 0; i < MSRSHIM_STORM_PROBES; i++, meter++)
		if (meter->msr == msr && meter->write == write)
			return meter;
	return NULL;
}

/* Take over the idlest meter, but none of a storm. Returns NULL if all have one. */
static noinline struct msrshim_meter *claim_meter(u32 msr, bool write)
{
	struct msrshim_meter *meter = &msrshim_meters[hash_32(msr, MSRSHIM_STORM_BITS)];
	struct msrshim_meter *idlest = NULL;
	unsigned int i;

	for (i = 0; i < MSRSHIM_STORM_PROBES; i++, meter++) {
		if (jiffies - meter->since > HZ) {
			idlest = meter;
			break;
		}
		if (meter->state == MSRSHIM_CALM &&
		    (!idlest || atomic_read(&meter->count) < atomic_read(&idlest->count)))
			idlest = meter;
	}
	if (idlest)
		*idlest = (struct msrshim_meter){ .msr = msr, .write = write };
	return idlest;
}

static void set_state(struct msrshim_meter *meter, enum msrshim_storm_state state)
{
	meter->state = state;
	meter->since = jiffies;
	atomic_set(&meter->count, 0);
	if (state >= MSRSHIM_STORM_ENDED && !(meter->logged & BIT(state)))
		msrshim_alarm_raise(&alarm);
}

/*
 * A PV domain's read op emulates some MSRs whose RDMSR faults. So there only a hook
 * on the op can learn that the op fails. Elsewhere the op is just the instruction.
 */
static bool can_learn_refusals(void)
{
	return msrshim_hook != MSRSHIM_HOOK_FIXUP || !xen_pv_domain();
}

/* The meter has counted a storm's worth of faults. Say whether the storm can end, or why not. */
static noinline enum msrshim_storm_state judge(const struct msrshim_meter *meter, u32 msr,
					       bool write)
{
	bool was_filtered;
	u64 unused;

	if (write)
		return MSRSHIM_STORM_WRITE;
	if (msrshim_msr_protected(msr))
		return MSRSHIM_STORM_PROTECTED;
	if (!can_learn_refusals())
		return MSRSHIM_STORM_FIXUP;
	if (msrshim_look_up(msr, &unused) == MSRSHIM_PASS)
		return MSRSHIM_STORM_EXEMPT;

	/* From now on the hooks bring reads of this MSR here. */
	was_filtered = test_and_set_bit((u16)msr, msrshim_filter);
	if (!was_filtered || meter->state == MSRSHIM_CALM)
		return MSRSHIM_STORM_BEGUN;

	/* The hooks see the reads, but each refusal expires before its CPU reads again. */
	if (meter->hooked)
		return MSRSHIM_STORM_SPREAD;
	if (msrshim_hook == MSRSHIM_HOOK_FIXUP)
		return MSRSHIM_STORM_FIXUP;
	return MSRSHIM_STORM_DIRECT;
}

/* The meter of @msr, if reads of it storm and their refusal may be remembered. */
static struct msrshim_meter *find_read_storm(u32 msr)
{
	struct msrshim_meter *meter = find_meter(msr, false);

	if (!meter || meter->state == MSRSHIM_CALM)
		return NULL;
	if (!can_learn_refusals() || msrshim_msr_protected(msr))
		return NULL;
	return meter;
}

static struct msrshim_refusal *refusal_of(unsigned int cpu, const struct msrshim_meter *meter)
{
	return per_cpu_ptr(&msrshim_refusals[meter - msrshim_meters], cpu);
}

/* Xen has refused this CPU a read of @msr, which was made at the time @asked. */
static void remember(struct msrshim_refusal *refusal, u32 msr, unsigned long asked)
{
	WRITE_ONCE(refusal->reads_left, MSRSHIM_UNUSED);
	WRITE_ONCE(refusal->msr, msr);
	/* Pairs with msrshim_refusal_is_for(). */
	smp_store_release(&refusal->until, asked + msecs_to_jiffies(REMEMBER_MS));
}

static void forget(struct msrshim_refusal *refusal)
{
	WRITE_ONCE(refusal->until, 0);
}

/*
 * With no hook on the read op, the fault is the only news of a refusal. It counts only
 * if interrupts were off, since otherwise the task may have moved to another CPU by now.
 * They are off for each read that is made on request, and only those reads can be spared.
 */
static noinline void learn_from_fault(const struct pt_regs *regs, u32 msr)
{
	const struct msrshim_meter *meter = find_read_storm(msr);

	if (meter && !(regs->flags & X86_EFLAGS_IF))
		remember(refusal_of(smp_processor_id(), meter), msr, jiffies);
}

void msrshim_count_refusal(const struct pt_regs *regs, u32 msr, bool write)
{
	struct msrshim_meter *meter = find_meter(msr, write);

	atomic_long_inc(&msrshim_refused);
	if (!meter)
		meter = claim_meter(msr, write);
	if (!meter)
		return;

	if (jiffies - meter->since > HZ)
		set_state(meter, MSRSHIM_CALM);
	if (msrshim_hook == MSRSHIM_HOOK_FIXUP && !write)
		learn_from_fault(regs, msr);
	meter->total++;
	if (atomic_inc_return(&meter->count) == MSRSHIM_STORM_RATE + 1)
		set_state(meter, judge(meter, msr, write));
	meter->hooked = false;
}

static bool recall(struct msrshim_meter *meter, struct msrshim_refusal *refusal, u32 msr)
{
	if (msrshim_refusal_is_for(refusal, msr)) {
		if (READ_ONCE(refusal->reads_left) == MSRSHIM_UNUSED) {
			WRITE_ONCE(refusal->reads_left, REMEMBER_READS);
			set_state(meter, MSRSHIM_STORM_ENDED);
		}
		if (msrshim_count_down(refusal))
			return true;
	}
	meter->hooked = true;
	return false;
}

/* Use @cpu's refusal of @msr, if it has one. Otherwise the read must go on to Xen. */
bool msrshim_recall_refusal(unsigned int cpu, u32 msr)
{
	struct msrshim_meter *meter = find_read_storm(msr);

	return meter && recall(meter, refusal_of(cpu, meter), msr);
}

/*
 * If reads of @msr storm, answer from this CPU's refusal. Without a refusal, make
 * the read here, to see whether Xen refuses it. That read comes back through the
 * hook, and so does any read from an interrupt meanwhile. Those get no answer.
 */
struct msrshim_answer msrshim_ask_xen(u32 msr)
{
	struct msrshim_meter *meter = find_read_storm(msr);
	struct msrshim_answer answer = {};
	struct msrshim_refusal *refusal;
	unsigned long asked = jiffies;

	if (!meter)
		return answer;

	/* This also makes a change of rules, or a suspend, wait until the refusal is stored. */
	preempt_disable_notrace();
	refusal = refusal_of(smp_processor_id(), meter);
	if (recall(meter, refusal, msr)) {
		answer = msrshim_give(MSRSHIM_SPARED, 0);
	} else if (!this_cpu_xchg(asking, true)) {
		forget(refusal);
		answer.err = rdmsrq_safe(msr, &answer.value);
		answer.given = true;
		if (answer.err)
			remember(refusal, msr, asked);
		this_cpu_write(asking, false);
	}
	preempt_enable_notrace();
	return answer;
}

void msrshim_forget_refusals(void)
{
	unsigned int cpu, i;

	for_each_possible_cpu(cpu)
		for (i = 0; i < MSRSHIM_STORM_SLOTS; i++)
			forget(per_cpu_ptr(&msrshim_refusals[i], cpu));
}

/* After a resume or a migration this may be another host. No other CPU runs yet. */
static void resume(void)
{
	msrshim_forget_refusals();
	/* A migration loses the interrupt of an alarm that was raised on the way down. */
	irq_work_run();
}

MSRSHIM_DEFINE_SYSCORE(syscore, resume);

void __init msrshim_storms_start(work_func_t log)
{
	msrshim_alarm_start(&alarm, log);
	register_syscore(&syscore);
}

void msrshim_storms_stop(void)
{
	msrshim_alarm_stop(&alarm);
	unregister_syscore(&syscore);
}
