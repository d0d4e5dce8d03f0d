// SPDX-License-Identifier: GPL-2.0-only
/*
 * The functions that a module runs instead of the paravirt read ops, for an MSR whose bit
 * in msrshim_filter is set. The trampolines in msrshim_entry.S redirect the ops to them.
 */
#include "compat.h"

#ifdef MSRSHIM_CAN_TRACE_READS
#include "msrshim_ops.h"

u64 msrshim_op_read(u32 msr, msrshim_read_t *rest)
{
	return msrshim_answer(msr, rest);
}

msr_safe_ret_t msrshim_op_read_safe(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *rest)
{
	return msrshim_answer_safe(msr, out, rest);
}

#ifdef MSRSHIM_READS_BY_CALLBACK
/*
 * Where ftrace has no direct calls, these two callbacks do the job of msrshim_entry.S. Each
 * redirects its op, and passes the address of the rest of the op as one more argument.
 */
void msrshim_entry_read(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct pt_regs *regs = msrshim_saved_regs(fregs);

	if (msrshim_may_answer(regs->di)) {
		regs->si = ip + MCOUNT_INSN_SIZE;
		regs->ip = (unsigned long)msrshim_op_read;
	}
}

void msrshim_entry_read_safe(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *fregs)
{
	struct pt_regs *regs = msrshim_saved_regs(fregs);

	if (msrshim_may_answer(regs->di)) {
		regs->dx = ip + MCOUNT_INSN_SIZE;
		regs->ip = (unsigned long)msrshim_op_read_safe;
	}
}
#endif
#endif
