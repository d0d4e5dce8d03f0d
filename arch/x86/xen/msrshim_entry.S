/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A module's hooks on the paravirt read ops, as ftrace direct trampolines.
 *
 * These run for every MSR read in the kernel. ftrace's common trampoline would
 * save registers each time, whereas most reads need only one bit to be tested.
 */
#include <linux/linkage.h>
#include <asm/nospec-branch.h>

#include "compat.h"

#ifdef MSRSHIM_READS_BY_DIRECT_CALL

	.text

/*
 * Define the trampoline @name. ftrace calls it at the start of a read op, so the
 * op's arguments are in their registers, and the return address points to the
 * rest of the op.
 *
 * If the MSR's bit in msrshim_filter is clear, just return and let the op run.
 * Otherwise return to the C function @answer instead, as ftrace_caller does for
 * a live patch. @answer gets the op's arguments, followed by the address of the
 * rest of the op in the register @next, and returns to the op's caller.
 */
.macro TRAMPOLINE name answer next
SYM_FUNC_START(\name)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	movzwl	%di, %eax		/* the low 16 bits of the MSR number */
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
