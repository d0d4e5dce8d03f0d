// SPDX-License-Identifier: GPL-2.0-only
/* Find storms of refused accesses, and end those of reads by remembering the refusal. */
#include <linux/syscore_ops.h>
#include <asm/msr.h>

#include "shim.h"

/* Xen must be asked every 100 ms, even if a tick comes late. */
#define REMEMBER_MS	80
#define REMEMBER_READS	16384
/* For reads_left: the next read takes the slow path, which notes that the refusal was of use. */
#define UNUSED		(-REMEMBER_READS)

struct msrshim_meter msrshim_meters[MSRSHIM_STORM_SLOTS];
atomic_long_t msrshim_refused;
DEFINE_PER_CPU(struct msrshim_refusal, msrshim_refusals[MSRSHIM_STORM_SLOTS]);

static struct msrshim_alarm alarm;
static DEFINE_PER_CPU(bool, asking);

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

static noinline enum msrshim_storm_state judge(u32 msr, bool write, enum msrshim_storm_state state)
{
	u64 unused;

	if (write)
		return MSRSHIM_STORM_WRITE;
	if (msrshim_msr_protected(msr))
		return MSRSHIM_STORM_PROTECTED;
	if (msrshim_hook < MSRSHIM_HOOK_FTRACE)
		return MSRSHIM_STORM_FIXUP;
	if (msrshim_look_up(msr, &unused) == MSRSHIM_PASS)
		return MSRSHIM_STORM_EXEMPT;
	if (!test_and_set_bit((u16)msr, msrshim_filter) || state == MSRSHIM_CALM)
		return MSRSHIM_STORM_BEGUN;
	/* Either each refusal expires before its CPU reads again, or the reads skip the hook. */
	return this_cpu_read(asking) ? MSRSHIM_STORM_SPREAD : MSRSHIM_STORM_DIRECT;
}

void msrshim_count_refusal(u32 msr, bool write)
{
	struct msrshim_meter *meter = find_meter(msr, write) ?: claim_meter(msr, write);

	atomic_long_inc(&msrshim_refused);
	if (!meter)
		return;
	if (jiffies - meter->since > HZ)
		set_state(meter, MSRSHIM_CALM);
	meter->total++;
	if (atomic_inc_return(&meter->count) == MSRSHIM_STORM_RATE + 1)
		set_state(meter, judge(msr, write, meter->state));
}

/*
 * If @msr storms, make the read here, in order to see whether it is refused. The fault
 * alone would not tell: the op emulates some MSRs whose RDMSR faults. The read comes
 * back through the hook, and so does any from an interrupt. Those then go on to Xen.
 */
struct msrshim_answer msrshim_ask_xen(u32 msr)
{
	struct msrshim_meter *meter = find_meter(msr, false);
	struct msrshim_answer answer = {};
	struct msrshim_refusal *refusal;
	unsigned long asked = jiffies;

	if (!meter || meter->state == MSRSHIM_CALM || msrshim_hook < MSRSHIM_HOOK_FTRACE ||
	    msrshim_msr_protected(msr))
		return answer;

	/* This also makes a change of rules, or a suspend, wait until the refusal is stored. */
	preempt_disable_notrace();
	refusal = this_cpu_ptr(&msrshim_refusals[meter - msrshim_meters]);
	if (refusal->reads_left <= UNUSED && refusal->msr == msr &&
	    time_before(asked, refusal->until)) {
		refusal->reads_left = REMEMBER_READS;
		set_state(meter, MSRSHIM_STORM_ENDED);
	}
	if (msrshim_is_remembered(msr)) {
		answer = msrshim_give(MSRSHIM_SPARED, 0);
	} else if (!this_cpu_xchg(asking, true)) {
		answer.err = rdmsrq_safe(msr, &answer.value);
		answer.given = true;
		if (answer.err) {
			WRITE_ONCE(refusal->reads_left, UNUSED);
			WRITE_ONCE(refusal->msr, msr);
			WRITE_ONCE(refusal->until, asked + msecs_to_jiffies(REMEMBER_MS));
		}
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
			WRITE_ONCE(per_cpu(msrshim_refusals[i], cpu).until, 0);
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
