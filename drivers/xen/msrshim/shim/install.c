// SPDX-License-Identifier: GPL-2.0-only
/*
 * The data that the read path uses, and how it is replaced while readers run.
 *
 * There are two tables of rules, of which msrshim_table points to one. A reader disables
 * preemption, loads that pointer and examines one slot. To change the rules,
 * msrshim_install() builds the spare table and switches the pointer. Then
 * msrshim_retire_table() waits for the readers of the old table, which becomes the spare.
 * The locks in rules.c keep writers apart.
 */
#include <linux/cpu.h>
#include <xen/xen.h>

#include "host/host.h"
#include "shim.h"

/* These are static because a built-in driver gets its rules before there is an allocator. */
static struct msrshim_table tables[2] = { [0] = MSRSHIM_EMPTY_TABLE };

struct msrshim_table __rcu *msrshim_table __read_mostly = RCU_INITIALIZER(&tables[0]);
DECLARE_BITMAP(msrshim_filter, MSRSHIM_FILTER_BITS);
DEFINE_PER_CPU(unsigned long, msrshim_answers[MSRSHIM_NR_KINDS]);

enum msrshim_hook msrshim_hook __read_mostly;
bool msrshim_answers_requests __read_mostly;

const char * const msrshim_hook_names[] = {
	[MSRSHIM_HOOK_NONE] = "none",
	[MSRSHIM_HOOK_FIXUP] = "fixup",
	[MSRSHIM_HOOK_FTRACE] = "ftrace",
	[MSRSHIM_HOOK_PARAVIRT] = "paravirt",
};

/* Returns the action for @msr. @value is meaningful only if that action has a value. */
enum msrshim_action msrshim_look_up(u32 msr, u64 *value)
{
	enum msrshim_action action = MSRSHIM_NO_RULE;
	const struct msrshim_table *table;
	unsigned long slot;

	/* This is safe for the same reasons as the lookup in msrshim_read_quickly(). */
	preempt_disable_notrace();
	table = rcu_dereference_raw(msrshim_table);
	slot = msrshim_slot(table, msr);
	if (table->msr[slot] == msr)
		action = READ_ONCE(table->action[slot]);
	*value = READ_ONCE(table->value[slot]);
	preempt_enable_notrace();
	return action;
}

/* Each CPU writes only its own counter. The sum may miss the answers given while it is taken. */
unsigned long msrshim_count_answers(enum msrshim_kind kind)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(msrshim_answers[kind], cpu));
	return sum;
}

/* Whether Xen gives this domain the host's value of @msr. */
bool msrshim_forwards(u32 msr)
{
	return xen_initial_domain() && msrshim_op_can_read(msr);
}

/* Only for writers. They hold a lock in rules.c, so the pointer cannot change. */
static struct msrshim_table *active_table(void)
{
	return rcu_dereference_protected(msrshim_table, true);
}

static struct msrshim_table *spare_table(void)
{
	if (active_table() == &tables[0])
		return &tables[1];
	return &tables[0];
}

static bool slot_answers(const struct msrshim_table *table, unsigned int slot)
{
	return table->action[slot] != MSRSHIM_NO_RULE && table->action[slot] != MSRSHIM_PASS;
}

/* Whether any rule needs this @bit of the filter. Several MSRs can share one bit. */
static bool needs_filter_bit(const struct msrshim_table *table, u16 bit)
{
	unsigned int slot;

	for (slot = 0; slot < MSRSHIM_SLOTS; slot++)
		if (slot_answers(table, slot) && (u16)table->msr[slot] == bit)
			return true;
	return false;
}

/*
 * Put @set in force. If this succeeds, call msrshim_retire_table() before calling it again.
 * The caller must keep other writers out until then.
 */
int msrshim_install(const struct msrshim_rules *set)
{
	struct msrshim_table *table = spare_table();
	unsigned int slot;
	int err;

	err = msrshim_build(set, msrshim_forwards, table);
	if (err)
		return err;

	/* Set the filter's bits first, so that it never hides a rule of the active table. */
	for (slot = 0; slot < MSRSHIM_SLOTS; slot++)
		if (slot_answers(table, slot))
			set_bit((u16)table->msr[slot], msrshim_filter);
	rcu_assign_pointer(msrshim_table, table);
	return 0;
}

/*
 * Wait until no reader uses the old table, and then clear the filter's bits that no rule
 * needs. If a CPU is stuck, this waits for as long as that lasts.
 */
void msrshim_retire_table(void)
{
	const struct msrshim_table *table = active_table();
	unsigned int bit;

	/*
	 * RCU does not wait for a CPU that is coming online, although that CPU reads MSRs.
	 * Holding the hotplug lock ensures that there is no such CPU.
	 *
	 * Interrupts are off only in early boot, when there is no other reader to wait for.
	 * The grace period is expedited because a real-time task can stall a normal one.
	 */
	cpus_read_lock();
	if (!irqs_disabled())
		synchronize_rcu_expedited();
	cpus_read_unlock();

	/* This also clears the bits of storms. A storm that goes on will set its bit again. */
	for_each_set_bit(bit, msrshim_filter, MSRSHIM_FILTER_BITS)
		if (!needs_filter_bit(table, bit))
			clear_bit(bit, msrshim_filter);
}

/*
 * Change the action or the value of a rule in the active table. There is then no table to
 * retire, and so no wait for other CPUs. This must not run during msrshim_install().
 */
void msrshim_amend(const struct msrshim_rule *rule)
{
	enum msrshim_action action = msrshim_effective_action(rule, msrshim_forwards);

	msrshim_fill_slot(active_table(), rule->msr, action, rule->value);
}
