// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find storms of refused MSR accesses, and end those of reads. storm.h describes the data.
 *
 * 1. Each fault is counted by msrshim_count_refusal().
 * 2. When the reads of an MSR have faulted too often, classify_storm() sets the MSR's bit in
 *    msrshim_filter. The hooks now bring those reads to the shim before they fault.
 * 3. msrshim_read_in_storm() makes the next read itself, and remembers that Xen refused it.
 * 4. Further reads on that CPU fail without entering Xen, until the refusal expires. Then
 *    step 3 is repeated.
 *
 * If the faults go on all the same, classify_storm() runs again and records why.
 */
#include <linux/syscore_ops.h>
#include <asm/msr.h>
#include <xen/xen.h>

#include "shim.h"

/*
 * A refusal lasts for this time or this many reads, whichever ends first. An MSR that has
 * become readable must be noticed within 100 ms, even if a timer tick comes late.
 */
#define REMEMBER_MS	80
#define REMEMBER_READS	16384

struct msrshim_meter msrshim_meters[MSRSHIM_STORM_SLOTS];
atomic_long_t msrshim_refused;
DEFINE_PER_CPU(struct msrshim_refusal, msrshim_refusals[MSRSHIM_STORM_SLOTS]);

static struct msrshim_alarm log_alarm;
static DEFINE_PER_CPU(bool, asking_xen);	/* this CPU is inside ask_xen() */

static __always_inline struct msrshim_meter *first_meter(u32 msr)
{
	return &msrshim_meters[hash_32(msr, MSRSHIM_STORM_BITS)];
}

static __always_inline struct msrshim_meter *find_meter(u32 msr, bool write)
{
	struct msrshim_meter *meter = first_meter(msr);
	unsigned int i;

	for (i = 0; i < MSRSHIM_STORM_PROBES; i++) {
		if (meter->msr == msr && meter->write == write)
			return meter;
		meter++;
	}
	return NULL;
}

/*
 * Choose a meter that @msr can take over: one that has expired, or else the calm one with the
 * fewest faults. Returns NULL if all of the meters that @msr may use have a storm.
 */
static struct msrshim_meter *least_used_meter(u32 msr)
{
	struct msrshim_meter *first = first_meter(msr);
	struct msrshim_meter *meter, *best = NULL;

	for (meter = first; meter < first + MSRSHIM_STORM_PROBES; meter++) {
		if (msrshim_meter_expired(meter))
			return meter;
		if (meter->state != MSRSHIM_CALM)
			continue;
		if (!best || atomic_read(&meter->count) < atomic_read(&best->count))
			best = meter;
	}
	return best;
}

/* The new meter has a @since of 0, so it counts as expired until set_state() is called. */
static noinline struct msrshim_meter *claim_meter(u32 msr, bool write)
{
	struct msrshim_meter *meter = least_used_meter(msr);

	if (meter)
		*meter = (struct msrshim_meter){ .msr = msr, .write = write };
	return meter;
}

/* This also starts a new second of counting. */
static void set_state(struct msrshim_meter *meter, enum msrshim_storm_state state)
{
	meter->state = state;
	meter->since = jiffies;
	atomic_set(&meter->count, 0);
	if (msrshim_outcome_needs_logging(meter, state))
		msrshim_alarm_raise(&log_alarm);
}

/*
 * In a PV domain, the paravirt read op emulates some MSRs after their RDMSR has faulted. A
 * fault there does not prove that the read fails, and only a hook on the op can find out.
 * In any other domain the op is just the instruction, so the fault is proof enough.
 */
static bool can_learn_refusals(void)
{
	return msrshim_hook != MSRSHIM_HOOK_FIXUP || !xen_pv_domain();
}

/*
 * @meter has counted enough faults for a storm. Start to end the storm if that is possible.
 * Returns MSRSHIM_STORM_BEGUN if so, and otherwise the reason why the storm goes on.
 */
static noinline enum msrshim_storm_state classify_storm(const struct msrshim_meter *meter, u32 msr,
							bool write)
{
	bool was_in_filter;
	u64 unused;

	if (write)
		return MSRSHIM_STORM_WRITE;
	if (msrshim_msr_protected(msr))
		return MSRSHIM_STORM_PROTECTED;
	if (!can_learn_refusals())
		return MSRSHIM_STORM_FIXUP;
	if (msrshim_look_up(msr, &unused) == MSRSHIM_PASS)
		return MSRSHIM_STORM_EXEMPT;

	/*
	 * From now on the hooks bring reads of this MSR to the shim. The filter has one bit
	 * for all MSRs with the same low 16 bits, and a rule or an earlier storm may have set
	 * it. The storm is therefore also new if the meter is calm, since the shim remembers
	 * no refusals for a calm meter.
	 */
	was_in_filter = test_and_set_bit((u16)msr, msrshim_filter);
	if (!was_in_filter || meter->state == MSRSHIM_CALM)
		return MSRSHIM_STORM_BEGUN;

	/* The hooks have had their chance to end the storm, and the reads still fault. */
	if (meter->hooked)
		return MSRSHIM_STORM_SPREAD;
	if (msrshim_hook == MSRSHIM_HOOK_FIXUP)
		return MSRSHIM_STORM_FIXUP;
	return MSRSHIM_STORM_DIRECT;
}

/* Returns the meter of @msr if its reads storm and their refusal may be remembered, or NULL. */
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

/* Record that Xen has refused this CPU a read of @msr that began at @asked, in jiffies. */
static void remember_refusal(struct msrshim_refusal *refusal, u32 msr, unsigned long asked)
{
	WRITE_ONCE(refusal->reads_left, MSRSHIM_NOT_USED_YET);
	WRITE_ONCE(refusal->msr, msr);
	/* Pairs with the acquire in msrshim_refusal_is_for(). See struct msrshim_refusal. */
	smp_store_release(&refusal->until, asked + msecs_to_jiffies(REMEMBER_MS));
}

/* jiffies has 64 bits here and never wraps around, so 0 is always in the past. */
static void forget_refusal(struct msrshim_refusal *refusal)
{
	WRITE_ONCE(refusal->until, 0);
}

/*
 * Under the fixup hook the shim never makes a read itself, so it learns refusals from faults.
 *
 * If the read was made with interrupts on, the task may have moved to another CPU by now, and
 * the fault is ignored. That loses nothing. Under this hook a refusal can answer only a
 * request, which is a call of rdmsr_safe_on_cpu() or a related function, and the CPU that
 * serves a request always reads the MSR with interrupts off.
 */
static noinline void learn_from_fault(const struct pt_regs *regs, u32 msr)
{
	const struct msrshim_meter *meter = find_read_storm(msr);

	if (meter && !(regs->flags & X86_EFLAGS_IF))
		remember_refusal(refusal_of(smp_processor_id(), meter), msr, jiffies);
}

/* Count an access that has faulted. @regs are those at the fault. */
void msrshim_count_refusal(const struct pt_regs *regs, u32 msr, bool write)
{
	struct msrshim_meter *meter = find_meter(msr, write);
	int count;

	atomic_long_inc(&msrshim_refused);
	if (!meter)
		meter = claim_meter(msr, write);
	if (!meter)
		return;

	if (msrshim_meter_expired(meter))
		set_state(meter, MSRSHIM_CALM);
	if (msrshim_hook == MSRSHIM_HOOK_FIXUP && !write)
		learn_from_fault(regs, msr);

	meter->total++;
	/* The count is atomic so that exactly one CPU sees it cross the threshold. */
	count = atomic_inc_return(&meter->count);
	if (count == MSRSHIM_STORM_RATE + 1) {
		enum msrshim_storm_state state = classify_storm(meter, msr, write);

		set_state(meter, state);
	}
	meter->hooked = false;
}

/*
 * Returns true if @refusal answers this read of @msr, and false if the read must go to Xen.
 *
 * The first use of each refusal also restarts the meter's count of faults. The faults that
 * renew the refusals therefore do not add up to a new storm.
 */
static bool use_refusal(struct msrshim_meter *meter, struct msrshim_refusal *refusal, u32 msr)
{
	if (msrshim_refusal_is_for(refusal, msr)) {
		if (READ_ONCE(refusal->reads_left) == MSRSHIM_NOT_USED_YET) {
			WRITE_ONCE(refusal->reads_left, REMEMBER_READS);
			set_state(meter, MSRSHIM_STORM_ENDED);
		}
		if (msrshim_count_down(refusal))
			return true;
	}
	meter->hooked = true;
	return false;
}

/*
 * Returns true if @cpu remembers a refusal of @msr. The caller, which may run on any CPU,
 * wants a read on @cpu, and can then fail that read without interrupting @cpu.
 */
bool msrshim_use_refusal(unsigned int cpu, u32 msr)
{
	struct msrshim_meter *meter = find_read_storm(msr);

	if (!meter)
		return false;
	return use_refusal(meter, refusal_of(cpu, meter), msr);
}

/*
 * Read @msr through the paravirt op, and remember the refusal if Xen refuses.
 *
 * The op is hooked, so the read comes back here. asking_xen ends that recursion: the inner
 * call gives no answer, and its read goes on to Xen. So does a read from an interrupt that
 * gets here meanwhile. Preemption must be off.
 */
static __always_inline struct msrshim_answer ask_xen(struct msrshim_refusal *refusal, u32 msr,
						     unsigned long now)
{
	bool nested = this_cpu_xchg(asking_xen, true);
	struct msrshim_answer answer = {};

	if (nested)
		return answer;

	forget_refusal(refusal);
	answer.err = rdmsrq_safe(msr, &answer.value);
	answer.given = true;
	if (answer.err)
		remember_refusal(refusal, msr, now);
	this_cpu_write(asking_xen, false);
	return answer;
}

/* Answer this CPU's read of @msr, which has no rule. Gives no answer unless its reads storm. */
struct msrshim_answer msrshim_read_in_storm(u32 msr)
{
	struct msrshim_meter *meter = find_read_storm(msr);
	struct msrshim_answer answer = {};
	struct msrshim_refusal *refusal;
	unsigned long now = jiffies;

	if (!meter)
		return answer;

	/*
	 * Disabling preemption keeps the read and its refusal on one CPU. It also makes a change
	 * of rules or a suspend wait until the refusal is stored, so that the call of
	 * msrshim_forget_refusals() that follows either of them cannot miss it.
	 */
	preempt_disable_notrace();
	refusal = refusal_of(smp_processor_id(), meter);
	if (use_refusal(meter, refusal, msr))
		answer = msrshim_give(MSRSHIM_SPARED, 0);
	else
		answer = ask_xen(refusal, msr, now);
	preempt_enable_notrace();
	return answer;
}

/* Make every CPU ask Xen again at its next read. */
void msrshim_forget_refusals(void)
{
	unsigned int cpu, i;

	for_each_possible_cpu(cpu)
		for (i = 0; i < MSRSHIM_STORM_SLOTS; i++)
			forget_refusal(per_cpu_ptr(&msrshim_refusals[i], cpu));
}

/* Runs after a resume or a migration, before any other CPU does. */
static void resume(void)
{
	/* The domain may now be on another host, whose Xen refuses other MSRs. */
	msrshim_forget_refusals();
	/* If the alarm was raised during the suspend, a migration has lost its interrupt. */
	irq_work_run();
}

MSRSHIM_DEFINE_SYSCORE(syscore, resume);

void __init msrshim_storms_start(work_func_t log)
{
	msrshim_alarm_start(&log_alarm, log);
	register_syscore(&syscore);
}

void msrshim_storms_stop(void)
{
	msrshim_alarm_stop(&log_alarm);
	unregister_syscore(&syscore);
}
