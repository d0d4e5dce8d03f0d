// SPDX-License-Identifier: GPL-2.0-only
/*
 * What takes the place of msrshim_entry.S where ftrace has no direct calls.
 * Its common trampoline saves the registers for each read, ruled or not.
 */
#include <linux/ftrace.h>

#include "msrshim_ftrace.h"

#ifdef MSRSHIM_READS_BY_CALLBACK

/* Runs in place of the op. */
static u64 answered(u64 returned)
{
	return returned;
}

static __always_inline void divert(struct pt_regs *regs, struct msrshim_op_result result)
{
	if (!result.given)
		return;
	regs->di = result.returned;
	regs->ip = (unsigned long)answered;
}

void msrshim_entry_read(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct pt_regs *regs = msrshim_saved_regs(fregs);

	if (msrshim_may_have_rule(regs->di))
		divert(regs, msrshim_answer_read(regs->di));
}

void msrshim_entry_read_safe(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *fregs)
{
	struct pt_regs *regs = msrshim_saved_regs(fregs);

	if (msrshim_may_have_rule(regs->di))
		divert(regs, msrshim_answer_read_safe(regs->di, (msr_safe_out_t *)regs->si));
}

#endif
