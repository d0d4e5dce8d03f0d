/* SPDX-License-Identifier: GPL-2.0-only */
/* The read path. It takes no lock and writes only per-CPU data, so any context may call it. */
#ifndef MSRSHIM_READ_H
#define MSRSHIM_READ_H

#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>

#include "msrshim.h"
#include "trace.h"

#define MSRSHIM_FILTER_BITS (U16_MAX + 1)

struct msrshim_answer {
	u64 value;
	bool given;	/* if not, the read goes on as if there were no shim */
};

struct msrshim_counts {
	unsigned long stubbed;
	unsigned long forwarded;
};

DECLARE_PER_CPU(struct msrshim_counts, msrshim_counts);
extern const struct msrshim_table __rcu *msrshim_table;
/* By an MSR's low 16 bits, and clear only if it has no rule. It spares most reads the lookup. */
extern unsigned long msrshim_filter[];

static __always_inline enum msrshim_action msrshim_lookup(u32 msr, u64 *value)
{
	enum msrshim_action action = MSRSHIM_PASS;
	const struct msrshim_table *table;
	unsigned long slot;

	/* Raw, since a CPU reads MSRs before RCU knows of it. See publish(). */
	preempt_disable_notrace();
	table = rcu_dereference_raw(msrshim_table);
	slot = msrshim_slot(table, msr);
	if (table->msr[slot] == msr) {
		action = table->action[slot];
		*value = table->value[slot];
	}
	preempt_enable_notrace();
	return action;
}

/* True if what the lookup gave is the answer. If not, msrshim_apply() has it. */
static __always_inline bool msrshim_quick_stub(enum msrshim_action action)
{
	if (action != MSRSHIM_STUB || trace_xen_msrshim_read_enabled())
		return false;
	this_cpu_inc(msrshim_counts.stubbed);
	return true;
}

struct msrshim_answer msrshim_apply(u32 msr, enum msrshim_action action, u64 value);

static __always_inline struct msrshim_answer msrshim_read(u32 msr)
{
	u64 value = 0;
	enum msrshim_action action = msrshim_lookup(msr, &value);

	if (msrshim_quick_stub(action))
		return (struct msrshim_answer){ value, true };
	return msrshim_apply(msr, action, value);
}

#endif
