/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Return the shim's answer to a read in the way that the paravirt read ops do. If the shim has
 * no answer, @next is called to make the read. The fast path is inline and the slow path is
 * not, so that the fast path needs no stack frame.
 */
#ifndef MSRSHIM_OPS_H
#define MSRSHIM_OPS_H

#include "shim/shim.h"

typedef u64 msrshim_read_t(u32 msr);
typedef msr_safe_ret_t msrshim_read_safe_t(u32 msr, msr_safe_out_t *out);

#ifdef MODULE
/* These run instead of the ops. @rest is the code of the op that follows the ftrace call. */
u64 msrshim_op_read(u32 msr, msrshim_read_t *rest);
msr_safe_ret_t msrshim_op_read_safe(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *rest);
#endif

/* In a module, @next points into the middle of a function, so it has no type for CFI to check. */
static noinline __used __nocfi u64 msrshim_answer_slowly(u32 msr, msrshim_read_t *next)
{
	struct msrshim_answer answer = msrshim_read(msr);

	if (answer.given)
		return answer.value;
	return next(msr);
}

static noinline __used __nocfi msr_safe_ret_t
msrshim_answer_safe_slowly(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *next)
{
	struct msrshim_answer answer = msrshim_read(msr);

	if (answer.given)
		return msr_safe_result(answer.err, answer.value, out);
	return next(msr, out);
}

ANNOTATE_NOCFI_SYM(msrshim_answer_slowly);
ANNOTATE_NOCFI_SYM(msrshim_answer_safe_slowly);

static __always_inline u64 msrshim_answer(u32 msr, msrshim_read_t *next)
{
	struct msrshim_answer answer = msrshim_read_quickly(MSRSHIM_THIS_CPU, msr);

	if (answer.given)
		return answer.value;
	return msrshim_answer_slowly(msr, next);
}

static __always_inline msr_safe_ret_t
msrshim_answer_safe(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *next)
{
	struct msrshim_answer answer = msrshim_read_quickly(MSRSHIM_THIS_CPU, msr);

	/* Separate returns let the compiler use constants for the half that is always 0. */
	if (answer.err)
		return msr_safe_result(answer.err, 0, out);
	if (answer.given)
		return msr_safe_result(0, answer.value, out);
	return msrshim_answer_safe_slowly(msr, out, next);
}

#endif
