/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The shim
 *
 * A rule says what a read of one MSR gives: a stub, which is a fixed value; the
 * host's value, forwarded through the hypercall; or a failure. The hooks in
 * arch/x86/xen bring reads here to be answered. Where no rule answers, a
 * remembered refusal may; see storm.h.
 *
 * A request is a call of rdmsr_safe_on_cpu() or one of its relatives, which make
 * another CPU do the read. Each read of /dev/cpu/N/msr is one. If the answer for
 * that CPU is known, the caller gets it, and the other CPU is not interrupted.
 *
 * The read path takes no lock, and works in any context, NMI included.
 */
#ifndef MSRSHIM_SHIM_H
#define MSRSHIM_SHIM_H

#include "compat.h"
#include "rule.h"
#include "storm.h"
#include "trace.h"

struct pt_regs;

/* How reads reach the shim. Only the last two see a read before it faults. */
enum msrshim_hook {
	MSRSHIM_HOOK_NONE,
	MSRSHIM_HOOK_FIXUP,
	MSRSHIM_HOOK_FTRACE,
	MSRSHIM_HOOK_PARAVIRT,
};

struct msrshim_answer {
	u64 value;
	bool given;	/* if not, the read goes on as if there were no shim */
	int err;	/* for a safe read */
};

enum msrshim_kind { MSRSHIM_STUBBED, MSRSHIM_FORWARDED, MSRSHIM_FAILED, MSRSHIM_SPARED };

#define MSRSHIM_FILTER_BITS (U16_MAX + 1)

extern enum msrshim_hook msrshim_hook;		/* set by the hooks */
extern bool msrshim_answers_requests;		/* set by the hooks */
extern const char * const msrshim_hook_names[];
extern struct msrshim_table __rcu *msrshim_table;
/* By an MSR's low 16 bits. If its bit is clear, a hook need not bring the read here. */
extern unsigned long msrshim_filter[];
DECLARE_PER_CPU(unsigned long, msrshim_answers[MSRSHIM_SPARED + 1]);

static __always_inline bool msrshim_may_answer(u32 msr)
{
	return test_bit((u16)msr, msrshim_filter);
}

/* Answer a read that this CPU is about to make. */
struct msrshim_answer msrshim_read(u32 msr);

/* Answer a read that has faulted on this CPU. Only a rule can. */
struct msrshim_answer msrshim_read_after_fault(u32 msr);

/* Answer a request for a read on @cpu, which may be any number. */
struct msrshim_answer msrshim_read_for(unsigned int cpu, u32 msr);

static __always_inline struct msrshim_answer msrshim_give(enum msrshim_kind kind, u64 value)
{
	struct msrshim_answer answer = { .value = value, .given = true };

	if (kind == MSRSHIM_FAILED || kind == MSRSHIM_SPARED)
		answer.err = -EIO;
	this_cpu_inc(msrshim_answers[kind]);
	return answer;
}

/*
 * The commonest answers for a read on @cpu, given without a call or a stack frame. If
 * none is given, the whole read path must follow. Without this shortcut, a stub and a
 * spared read would miss the benchmark's limits.
 */
static __always_inline struct msrshim_answer msrshim_read_quickly(int cpu, u32 msr)
{
	const struct msrshim_table *table;
	struct msrshim_answer none = {};
	unsigned long slot;
	bool fails;

	/* Raw, since a CPU reads MSRs before RCU knows of it. See msrshim_retire_table(). */
	preempt_disable_notrace();
	table = rcu_dereference_raw(msrshim_table);
	slot = msrshim_slot(table, msr);
	if (likely(table->stub_msr[slot] == msr)) {
		u64 value = table->value[slot];

		preempt_enable_notrace();
		if (trace_xen_msrshim_read_enabled())
			return none;
		return msrshim_give(MSRSHIM_STUBBED, value);
	}
	/* Otherwise the compiler prepares this lookup before the first, at a cost to each stub. */
	OPTIMIZER_HIDE_VAR(slot);
	if (likely(table->msr[slot] != msr && msrshim_is_remembered(cpu, msr))) {
		preempt_enable_notrace();
		return msrshim_give(MSRSHIM_SPARED, 0);
	}
	fails = table->msr[slot] == msr && table->action[slot] == MSRSHIM_FAIL;
	preempt_enable_notrace();
	return fails ? msrshim_give(MSRSHIM_FAILED, 0) : none;
}

/* These are for the shim's own files. */
enum msrshim_action msrshim_look_up(u32 msr, u64 *value);
bool msrshim_forwards(u32 msr);
int msrshim_install(const struct msrshim_rules *set);
void msrshim_retire_table(void);
void msrshim_amend(const struct msrshim_rule *rule);
bool msrshim_raw_read_faults(u32 msr);

unsigned long msrshim_count_answers(enum msrshim_kind kind);

/* Whether the shim provoked this fault to test a rule. It is neither answered nor counted. */
bool msrshim_is_own_fault(const struct pt_regs *regs);

/*
 * Replace the user's rules or, after a "+", add to them, wholly or not at all. While
 * @loading, a rule that cannot apply on this boot is dropped, and is no error.
 */
int msrshim_rules_set(const char *text, bool loading, struct msrshim_error *error);

/* Put the rules in force: once the hook is known, and again once lockdown may have begun. */
void msrshim_rules_start(void);

/* Follow a change in what Xen forwards. */
void msrshim_rules_refresh(void);

/*
 * dom0's default stubs stand for the host's registers, so the cure says what it knows of
 * those. @clear: no online pCPU may be throttled. @epb: the energy bias that has been set
 * on all of them, or a negative number. This waits for no other CPU.
 */
void msrshim_rules_follow_host(bool clear, int epb);

int msrshim_rules_show_in_force(char *page);

/* Put a line that parses back to them in @page, and return its length. With NULL, count them. */
int msrshim_rules_show(bool with_defaults, char *page);

#endif
