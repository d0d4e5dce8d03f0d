/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The shim
 *
 * The shim answers reads of MSRs that Xen would refuse with a fault. The hooks in
 * arch/x86/xen catch the reads and bring them here.
 *
 * A rule says what a read of one MSR gives. That is a fixed value (a stub), the
 * host's value (forwarded through the XENPF_msr_op hypercall), or a failure. If an
 * MSR has no rule but Xen keeps refusing reads of it, the shim remembers the refusal
 * for a moment and fails the next reads itself. Such a read is "spared" the fault.
 * See storm.h.
 *
 * A request is a call of rdmsr_safe_on_cpu() or a related function, which makes
 * another CPU do the read. Each read of /dev/cpu/N/msr is a request. If the shim
 * knows the answer for that CPU, the caller gets it at once, and the other CPU is
 * not interrupted.
 *
 * The read path takes no lock, and works in any context, NMI included. It looks up
 * the rule in a table that RCU protects; install.c explains how that is replaced.
 */
#ifndef MSRSHIM_SHIM_H
#define MSRSHIM_SHIM_H

#include "compat.h"
#include "rule.h"
#include "storm.h"
#include "trace.h"

struct pt_regs;

/* How the kernel's own reads reach the shim. */
enum msrshim_hook {
	MSRSHIM_HOOK_NONE,	/* they do not */
	MSRSHIM_HOOK_FIXUP,	/* after the fault, from the exception handler */
	MSRSHIM_HOOK_FTRACE,	/* before the fault, by ftrace on the paravirt read ops */
	MSRSHIM_HOOK_PARAVIRT,	/* before the fault, by replacing the paravirt read ops */
};

/**
 * struct msrshim_answer - the result of a read
 * @value: the value of the MSR; a failure that the shim gives has 0
 * @given: whether there is an answer. If not, the read goes on as if there were no shim.
 * @err: 0 or -EIO, as rdmsrq_safe() returns. Only a given answer has an error.
 */
struct msrshim_answer {
	u64 value;
	bool given;
	int err;
};

/* The kinds of answer, which are counted separately. */
enum msrshim_kind {
	MSRSHIM_STUBBED,	/* a rule's fixed value */
	MSRSHIM_FORWARDED,	/* the host's value */
	MSRSHIM_FAILED,		/* a failure, because of a fail rule */
	MSRSHIM_SPARED,		/* a failure, because of a remembered refusal */
	MSRSHIM_NR_KINDS
};

#define MSRSHIM_FILTER_BITS (U16_MAX + 1)

/* Only msrshim_hooks_install() writes these two. */
extern enum msrshim_hook msrshim_hook;
extern bool msrshim_answers_requests;	/* requests are hooked, and the hook may answer them */

extern const char * const msrshim_hook_names[];	/* indexed by enum msrshim_hook */
extern struct msrshim_table __rcu *msrshim_table;
DECLARE_PER_CPU(unsigned long, msrshim_answers[MSRSHIM_NR_KINDS]);

/*
 * A bitmap, indexed by the low 16 bits of an MSR's number. The bit is set for each MSR
 * that has a rule that can answer, and for each MSR whose reads storm. The hooks test it
 * first, so that all other reads skip the lookup.
 *
 * The test needs no ordering. A bit that is set needlessly only costs a lookup, and a
 * reader that misses a bit which has just been set acts as it would have a moment earlier.
 */
extern unsigned long msrshim_filter[];

/* Returns false only if the shim has no answer for @msr. */
static __always_inline bool msrshim_may_answer(u32 msr)
{
	return test_bit((u16)msr, msrshim_filter);
}

/* Answer a read that this CPU is about to make. */
struct msrshim_answer msrshim_read(u32 msr);

/* Answer a read that has already faulted on this CPU. Only rules are consulted. */
struct msrshim_answer msrshim_read_after_fault(u32 msr);

/* Answer a request for a read on @cpu. The caller need not have checked that @cpu exists. */
struct msrshim_answer msrshim_read_for(unsigned int cpu, u32 msr);

/* Make an answer of this @kind, and count it. */
static __always_inline struct msrshim_answer msrshim_give(enum msrshim_kind kind, u64 value)
{
	struct msrshim_answer answer = { .value = value, .given = true };

	if (kind == MSRSHIM_FAILED || kind == MSRSHIM_SPARED)
		answer.err = -EIO;
	this_cpu_inc(msrshim_answers[kind]);
	return answer;
}

/*
 * The fast path for a read on @cpu, which may be MSRSHIM_THIS_CPU. It handles a stub, a
 * remembered refusal and a fail rule. It calls no function, so the hook that inlines it
 * needs no stack frame. If it gives no answer, the caller must go on to the slow path,
 * which handles every case.
 */
static __always_inline struct msrshim_answer msrshim_read_quickly(int cpu, u32 msr)
{
	const struct msrshim_table *table;
	struct msrshim_answer none = {};
	unsigned long slot;
	bool fails;

	/*
	 * Disabling preemption keeps the table from being reused. The dereference is raw
	 * because a CPU that is coming online reads MSRs before RCU watches it, which
	 * msrshim_retire_table() allows for. The slot itself may be changing meanwhile;
	 * msrshim_fill_slot() explains why that is safe.
	 */
	preempt_disable_notrace();
	table = rcu_dereference_raw(msrshim_table);
	slot = msrshim_slot(table, msr);
	if (likely(table->stub_msr[slot] == msr)) {
		u64 value = table->value[slot];

		preempt_enable_notrace();
		/* Firing the trace event takes a call, so leave that to the slow path. */
		if (trace_xen_msrshim_read_enabled())
			return none;
		return msrshim_give(MSRSHIM_STUBBED, value);
	}

	/* Keep the compiler from moving part of the lookups below into the path of a stub. */
	OPTIMIZER_HIDE_VAR(slot);

	/* A rule takes precedence over a remembered refusal. */
	if (likely(table->msr[slot] != msr && msrshim_use_refusal_quickly(cpu, msr))) {
		preempt_enable_notrace();
		return msrshim_give(MSRSHIM_SPARED, 0);
	}

	fails = table->msr[slot] == msr && table->action[slot] == MSRSHIM_FAIL;
	preempt_enable_notrace();
	if (fails)
		return msrshim_give(MSRSHIM_FAILED, 0);
	return none;
}

/* Only the files in shim/ call these. */
enum msrshim_action msrshim_look_up(u32 msr, u64 *value);
bool msrshim_forwards(u32 msr);
int msrshim_install(const struct msrshim_rules *set);
void msrshim_retire_table(void);
void msrshim_amend(const struct msrshim_rule *rule);
bool msrshim_raw_read_faults(u32 msr);

/* Returns how many answers of this @kind all CPUs have given. */
unsigned long msrshim_count_answers(enum msrshim_kind kind);

/* Whether the shim caused this fault itself, to test a rule. The hooks must ignore such a fault. */
bool msrshim_is_own_fault(const struct pt_regs *regs);

/*
 * Replace the user's rules with those in @text, or add to them if @text starts with "+".
 * Returns 0, or an errno with @error filled in and the rules unchanged. May sleep.
 */
int msrshim_rules_set(const char *text, struct msrshim_error *error);

/*
 * Like msrshim_rules_set(), for rules from modprobe or the kernel command line. A rule that
 * cannot apply on this boot is logged and dropped, and is not an error. Works in early boot.
 */
int msrshim_rules_load(const char *text, struct msrshim_error *error);

/*
 * Put the rules in force. Call this once msrshim_hook is set. A built-in driver calls it
 * again from its initcall, because lockdown may have begun by then.
 */
void msrshim_rules_start(void);

/* Rebuild the table after a change in which MSRs Xen forwards. May sleep. */
void msrshim_rules_refresh(void);

/*
 * In dom0 the default rules stand in for the host's registers, so pcpu/ reports here what it
 * knows about them. @clear is true if no online pCPU can be throttled. @epb is the energy
 * bias that has been set on all online pCPUs, or negative if there is none. This may sleep,
 * but never waits for a vCPU that is stuck.
 */
void msrshim_rules_follow_host(bool clear, int epb);

/*
 * Write rules to @page as one line, in the syntax of the rules parameter. The rules in force
 * include the defaults and leave out pass rules. Both return the length, or -ERESTARTSYS.
 */
int msrshim_rules_show_in_force(char *page);
int msrshim_rules_show_user(char *page);

/* Returns how many rules msrshim_rules_show_in_force() would show. */
unsigned int msrshim_rules_count(void);

#endif
