/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The shim
 *
 * A rule says what a read of one MSR gives: a stub, which is a fixed value; the
 * host's value, forwarded through the hypercall; or a failure. The hooks in
 * arch/x86/xen bring reads here to be answered.
 *
 * The read path takes no lock and writes only per-CPU data. It is inline because
 * "make bench" counts each of its instructions.
 */
#ifndef MSRSHIM_SHIM_H
#define MSRSHIM_SHIM_H

#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>

#include "compat.h"
#include "rule.h"
#include "trace.h"

struct pt_regs;

/* How reads reach the shim. Only the last two see a read before it faults. */
enum msrshim_hook {
	MSRSHIM_HOOK_NONE,
	MSRSHIM_HOOK_FIXUP,
	MSRSHIM_HOOK_FTRACE,
	MSRSHIM_HOOK_PARAVIRT,
};

/**
 * struct msrshim_answer - what a read gives
 * @value: the value; 0 if it failed
 * @given: if not, the read goes on as if there were no shim
 * @err: what a safe read gives: 0 or -EIO
 * @action: the rule's, where a quick read has left it and @value to msrshim_apply()
 */
struct msrshim_answer {
	u64 value;
	bool given;
	short err;
	u8 action;
};

/**
 * struct msrshim_counts - how many reads were answered
 * @stubbed: with a stub
 * @forwarded: with the host's value
 * @failed: with a failure
 */
struct msrshim_counts {
	unsigned long stubbed, forwarded, failed;
};

#define MSRSHIM_FILTER_BITS (U16_MAX + 1)

extern enum msrshim_hook msrshim_hook;		/* set by the hooks */
extern const struct msrshim_table __rcu *msrshim_table;
/* By an MSR's low 16 bits, and clear only if it has no rule. It spares most reads the lookup. */
extern unsigned long msrshim_filter[];
DECLARE_PER_CPU(struct msrshim_counts, msrshim_counts);

/**
 * msrshim_may_have_rule() - a test that is cheaper than the lookup
 * @msr: the MSR
 *
 * Context: Any, NMI included.
 * Return: False only if there is no rule.
 */
static __always_inline bool msrshim_may_have_rule(u32 msr)
{
	return test_bit((u16)msr, msrshim_filter);
}

/**
 * msrshim_apply() - the part of msrshim_read() that makes calls
 * @msr: the MSR
 * @action: its rule's
 * @value: likewise
 *
 * Return: The answer.
 */
struct msrshim_answer msrshim_apply(u32 msr, enum msrshim_action action, u64 value);

/**
 * msrshim_read() - answer a read by its rule
 * @msr: the MSR
 * @quickly: give only an answer that takes no call, so that the caller needs no stack frame
 *
 * Context: Any, NMI included.
 * Return: The answer.
 */
static __always_inline struct msrshim_answer msrshim_read(u32 msr, bool quickly)
{
	enum msrshim_action action = MSRSHIM_PASS;
	const struct msrshim_table *table;
	unsigned long slot;
	u64 value = 0;

	/* Raw, since a CPU reads MSRs before RCU knows of it. See msrshim_install(). */
	preempt_disable_notrace();
	table = rcu_dereference_raw(msrshim_table);
	slot = msrshim_slot(table, msr);
	if (likely(table->stub_msr[slot] == msr)) {
		action = MSRSHIM_STUB;
		value = table->value[slot];
	} else if (table->msr[slot] == msr) {
		action = table->action[slot];
		value = table->value[slot];
	}
	preempt_enable_notrace();

	if (action == MSRSHIM_STUB && !trace_xen_msrshim_read_enabled()) {
		this_cpu_inc(msrshim_counts.stubbed);
		return (struct msrshim_answer){ .value = value, .given = true };
	}
	if (action == MSRSHIM_FAIL) {
		this_cpu_inc(msrshim_counts.failed);
		return (struct msrshim_answer){ .given = true, .err = -EIO };
	}
	if (quickly)
		return (struct msrshim_answer){ .value = value, .action = action };
	return msrshim_apply(msr, action, value);
}

/**
 * msrshim_sum_counts() - add up msrshim_counts over all CPUs
 *
 * Return: The sums.
 */
struct msrshim_counts msrshim_sum_counts(void);

/**
 * msrshim_hook_name() - the word for msrshim_hook
 *
 * Return: The word.
 */
const char *msrshim_hook_name(void);

/**
 * msrshim_rules_set() - change the user's rules, wholly or not at all
 * @text: rules that replace them or, after a "+", are added to them
 * @loading: drop a rule that cannot apply on this boot, and don't refuse the text for it
 * @error: says what was wrong, after an error
 *
 * Context: May sleep, or early boot.
 * Return: 0 or an error.
 */
int msrshim_rules_set(const char *text, bool loading, struct msrshim_error *error);

/**
 * msrshim_rules_start() - put the rules in force, less those that cannot apply
 *
 * Context: Once the hook is known, and again once lockdown may have begun.
 */
void msrshim_rules_start(void);

/**
 * msrshim_rules_refresh() - follow a change in what Xen forwards
 */
void msrshim_rules_refresh(void);

/**
 * msrshim_rules_set_epb() - change the stub of the default rule for the energy bias
 * @epb: the new stub
 */
void msrshim_rules_set_epb(u8 epb);

/**
 * msrshim_rules_show() - write rules as text that parses back to them
 * @with_defaults: the rules in force, and not just the user's
 * @buf: gets the text, or is NULL
 * @size: its size; a page is enough
 *
 * Return: How many rules there are, or -ERESTARTSYS.
 */
int msrshim_rules_show(bool with_defaults, char *buf, size_t size);

/**
 * msrshim_rule_is_allowed() - whether root could set a rule now
 * @rule: the rule
 *
 * Return: True if so.
 */
bool msrshim_rule_is_allowed(const struct msrshim_rule *rule);

/**
 * msrshim_msr_name() - the usual name of an MSR
 * @msr: the MSR
 *
 * Return: The name, or NULL.
 */
const char *msrshim_msr_name(u32 msr);

/**
 * msrshim_is_own_fault() - whether the shim provoked this fault to test a rule
 * @regs: at the fault
 *
 * Context: Any, NMI included.
 * Return: True if it must be neither answered nor audited.
 */
bool msrshim_is_own_fault(const struct pt_regs *regs);

#endif
