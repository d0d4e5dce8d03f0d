/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of a module's hooks share. */
#ifndef MSRSHIM_FTRACE_H
#define MSRSHIM_FTRACE_H

#include <asm/xen/msrshim.h>

#include "shim/shim.h"

/* What a paravirt read op returns, if @given. The trampoline gets it in RAX and DL. */
struct msrshim_op_result {
	u64 returned;
	bool given;
};

/* msrshim_ftrace_reads.c */
#ifdef MSRSHIM_CAN_TRACE_READS
int msrshim_hook_reads(void);
void msrshim_unhook_reads(void);
#else
static inline int msrshim_hook_reads(void) { return -EOPNOTSUPP; }
static inline void msrshim_unhook_reads(void) {}
#endif

/* msrshim_entry.S, or msrshim_ftrace_callback.c */
msrshim_entry_t msrshim_entry_read, msrshim_entry_read_safe;

/* msrshim_answer.c */
struct msrshim_op_result msrshim_answer_read(u32 msr);
struct msrshim_op_result msrshim_answer_read_safe(u32 msr, msr_safe_out_t *out);

#endif
