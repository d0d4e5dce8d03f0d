// SPDX-License-Identifier: GPL-2.0-only
/*
 * Answer reads before they fault, from a module. The paravirt call sites are
 * direct calls by now, so hook the functions that they call.
 */
#include <linux/ftrace.h>
#include <asm/paravirt.h>

#include "msrshim_ftrace.h"

#ifdef MSRSHIM_CAN_TRACE_READS

static struct ftrace_ops read_ops, read_safe_ops;

/* With no ops_func, ftrace keeps everyone else who would divert @function off it. */
static int __init attach(struct ftrace_ops *ops, const void *function, msrshim_entry_t *entry)
{
	int err;

	err = ftrace_set_filter_ip(ops, (unsigned long)function, 0, 0);
	if (!err)
		err = register_ftrace_direct(ops, (unsigned long)entry);
	if (err)
		msrshim_free_filter(ops);
	return err;
}

/* ftrace waits until no task, preempted or not, is still in the trampoline. */
static void detach(struct ftrace_ops *ops, msrshim_entry_t *entry)
{
	WARN_ON(unregister_ftrace_direct(ops, (unsigned long)entry, false));
	msrshim_free_filter(ops);
}

int __init msrshim_hook_reads(void)
{
	int err;

	err = attach(&read_ops, msrshim_pv_ops.read_msr, msrshim_entry_read);
	if (err)
		return err;
	err = attach(&read_safe_ops, msrshim_pv_ops.read_msr_safe, msrshim_entry_read_safe);
	if (err)
		detach(&read_ops, msrshim_entry_read);
	return err;
}

void msrshim_unhook_reads(void)
{
	detach(&read_safe_ops, msrshim_entry_read_safe);
	detach(&read_ops, msrshim_entry_read);
}

#endif
