// SPDX-License-Identifier: GPL-2.0-only
/* What readers share: the table in force, its filter, and their counts. */
#include <linux/cpu.h>
#include <xen/xen.h>

#include "host/host.h"
#include "shim.h"

/* Static, because a built-in shim gets its rules before there is an allocator. */
static struct msrshim_table tables[2] = { MSRSHIM_EMPTY_TABLE };

enum msrshim_hook msrshim_hook __read_mostly;
bool msrshim_answers_requests __read_mostly;
const char * const msrshim_hook_names[] = { "none", "fixup", "ftrace", "paravirt" };
struct msrshim_table __rcu *msrshim_table __read_mostly = RCU_INITIALIZER(&tables[0]);
DECLARE_BITMAP(msrshim_filter, MSRSHIM_FILTER_BITS);
DEFINE_PER_CPU(unsigned long, msrshim_answers[MSRSHIM_SPARED + 1]);

enum msrshim_action msrshim_look_up(u32 msr, u64 *value)
{
	const struct msrshim_table *table;
	enum msrshim_action action;
	unsigned long slot;

	preempt_disable_notrace();
	table = rcu_dereference_raw(msrshim_table);
	slot = msrshim_slot(table, msr);
	action = table->msr[slot] == msr ? READ_ONCE(table->action[slot]) : MSRSHIM_NO_RULE;
	*value = READ_ONCE(table->value[slot]);
	preempt_enable_notrace();
	return action;
}

unsigned long msrshim_count_answers(enum msrshim_kind kind)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(msrshim_answers[kind], cpu));
	return sum;
}

bool msrshim_forwards(u32 msr)
{
	return xen_initial_domain() && msrshim_op_can_read(msr);
}

/* Several MSRs share a bit of the filter. */
static bool needs_filter_bit(const struct msrshim_table *table, u16 bit)
{
	unsigned int i;

	for (i = 0; i < MSRSHIM_SLOTS; i++)
		if (table->action[i] > MSRSHIM_PASS && (u16)table->msr[i] == bit)
			return true;
	return false;
}

/*
 * Build a table for @set aside, then swap one pointer. After a success, call
 * msrshim_retire_table() before the next call. Only one task may do all this at a time.
 */
int msrshim_install(const struct msrshim_rules *set)
{
	const struct msrshim_table *old = rcu_dereference_protected(msrshim_table, true);
	struct msrshim_table *new = old == &tables[0] ? &tables[1] : &tables[0];
	unsigned int i;
	int err;

	err = msrshim_build(set, msrshim_forwards, new);
	if (err)
		return err;

	for (i = 0; i < MSRSHIM_SLOTS; i++)
		if (new->action[i] > MSRSHIM_PASS)
			set_bit((u16)new->msr[i], msrshim_filter);
	rcu_assign_pointer(msrshim_table, new);
	return 0;
}

/* Wait until no reader uses the old table. That takes as long as any CPU is stuck. */
void msrshim_retire_table(void)
{
	const struct msrshim_table *table = rcu_dereference_protected(msrshim_table, true);
	unsigned int i;

	/* RCU would not wait for a CPU that is on its way up. */
	cpus_read_lock();
	if (!irqs_disabled())	/* in early boot there is nobody to wait for */
		synchronize_rcu_expedited();	/* a real-time task can stall the plain kind */
	cpus_read_unlock();

	/* A storm that goes on sets its bit again. */
	for_each_set_bit(i, msrshim_filter, MSRSHIM_FILTER_BITS)
		if (!needs_filter_bit(table, i))
			clear_bit(i, msrshim_filter);
}

/*
 * Change a rule that is in force, in place, so that there is no table to retire.
 * This must not run at the same time as msrshim_install().
 */
void msrshim_amend(const struct msrshim_rule *rule)
{
	msrshim_fill_slot(rcu_dereference_protected(msrshim_table, true), rule->msr,
			  msrshim_effective_action(rule, msrshim_forwards), rule->value);
}
