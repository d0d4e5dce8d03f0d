// SPDX-License-Identifier: GPL-2.0-only
/* The table that readers consult, and the answer to a read that has a rule. */
#include <linux/bitmap.h>
#include <linux/cpu.h>
#include <xen/xen.h>

#include "host/host.h"
#include "shim.h"

/* Static, because a built-in shim gets its rules before there is an allocator. */
static struct msrshim_table tables[2] = { MSRSHIM_EMPTY_TABLE };

enum msrshim_hook msrshim_hook __read_mostly;
const struct msrshim_table __rcu *msrshim_table __read_mostly = RCU_INITIALIZER(&tables[0]);
DECLARE_BITMAP(msrshim_filter, MSRSHIM_FILTER_BITS);
DEFINE_PER_CPU(struct msrshim_counts, msrshim_counts);

struct msrshim_answer msrshim_apply(u32 msr, enum msrshim_action action, u64 value)
{
	if (IS_ENABLED(CONFIG_XEN_DOM0) && action >= MSRSHIM_FORWARD &&
	    !msrshim_host_read_here(msr, &value)) {
		this_cpu_inc(msrshim_counts.forwarded);
		trace_xen_msrshim_read(msr, value, true);
	} else if (action == MSRSHIM_STUB || action == MSRSHIM_FORWARD_OR_STUB) {
		this_cpu_inc(msrshim_counts.stubbed);
		trace_xen_msrshim_read(msr, value, false);
	} else {
		return (struct msrshim_answer){};
	}
	return (struct msrshim_answer){ .value = value, .given = true };
}

struct msrshim_counts msrshim_sum_counts(void)
{
	struct msrshim_counts sum = {};
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct msrshim_counts *counts = per_cpu_ptr(&msrshim_counts, cpu);

		sum.stubbed += READ_ONCE(counts->stubbed);
		sum.forwarded += READ_ONCE(counts->forwarded);
		sum.failed += READ_ONCE(counts->failed);
	}
	return sum;
}

const char *msrshim_hook_name(void)
{
	static const char * const names[] = {
		[MSRSHIM_HOOK_NONE] = "none",
		[MSRSHIM_HOOK_FIXUP] = "fixup",
		[MSRSHIM_HOOK_FTRACE] = "ftrace",
		[MSRSHIM_HOOK_PARAVIRT] = "paravirt",
	};

	return names[msrshim_hook];
}

static bool forwards(u32 msr)
{
	return xen_initial_domain() && msrshim_host_forwards(msr);
}

/* Give the bit of each MSR in @from its final value at once, since other MSRs may share it. */
static void update_filter(const struct msrshim_table *from, const struct msrshim_table *keep)
{
	unsigned int i, j;

	for (i = 0; i < MSRSHIM_SLOTS; i++) {
		u16 bit = from->msr[i];
		bool wanted = false;

		if (from->action[i] == MSRSHIM_PASS)
			continue;
		for (j = 0; j < MSRSHIM_SLOTS; j++)
			wanted |= keep->action[j] != MSRSHIM_PASS && (u16)keep->msr[j] == bit;
		assign_bit(bit, msrshim_filter, wanted);
	}
}

/* Build a table for @set aside, then swap one pointer. Only one caller may be here at a time. */
int msrshim_install(const struct msrshim_rules *set)
{
	const struct msrshim_table *old = rcu_dereference_protected(msrshim_table, true);
	struct msrshim_table *new = old == &tables[0] ? &tables[1] : &tables[0];
	int err;

	err = msrshim_build(set, forwards, new);
	if (err)
		return err;

	update_filter(new, new);
	/* RCU would not wait for a CPU that is on its way up. */
	cpus_read_lock();
	rcu_assign_pointer(msrshim_table, new);
	if (!irqs_disabled())	/* in early boot there is nobody to wait for */
		synchronize_rcu_expedited();	/* a real-time task can stall the plain kind */
	cpus_read_unlock();
	update_filter(old, new);
	return 0;
}
