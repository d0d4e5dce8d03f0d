/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * ftrace's direct trampolines for the paravirt read ops. Each is called from
 * the first instruction of its op, so a plain return lets the read go on.
 */
#include <linux/linkage.h>
#include <asm/nospec-branch.h>

#include "compat.h"

#ifdef MSRSHIM_READS_BY_DIRECT_CALL

	.text

/*
 * The return address is the rest of the op. Pass it in @next to @answer, and
 * return to that instead, the way that ftrace_caller does for a live patch.
 */
.macro TRAMPOLINE name answer next
SYM_FUNC_START(\name)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	movzwl	%di, %eax
	btl	%eax, msrshim_filter(%rip)
	jnc	1f
	movq	(%rsp), \next
	movq	$\answer, (%rsp)
1:
	RET
SYM_FUNC_END(\name)
.endm

TRAMPOLINE msrshim_entry_read, msrshim_op_read, %rsi
TRAMPOLINE msrshim_entry_read_safe, msrshim_op_read_safe, %rdx

#endif
