/* SPDX-License-Identifier: GPL-2.0-only */
/* The shim's answers, in the shape of the paravirt read ops. Without one, @next makes the read. */
#ifndef MSRSHIM_OPS_H
#define MSRSHIM_OPS_H

#include "shim/shim.h"

typedef u64 msrshim_read_t(u32 msr);
typedef msr_safe_ret_t msrshim_read_safe_t(u32 msr, msr_safe_out_t *out);

#ifdef MODULE
/* msrshim_entry.S runs these in the place of the ops, whose @rest they may call. */
u64 msrshim_op_read(u32 msr, msrshim_read_t *rest);
msr_safe_ret_t msrshim_op_read_safe(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *rest);
#endif

/* For a module, @next is not the start of a function, and so has no type for CFI to check. */
static noinline __used __nocfi u64 msrshim_answer_slowly(u32 msr, msrshim_read_t *next)
{
	struct msrshim_answer answer = msrshim_read(msr);

	return answer.given ? answer.value : next(msr);
}

static noinline __used __nocfi msr_safe_ret_t
msrshim_answer_safe_slowly(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *next)
{
	struct msrshim_answer answer = msrshim_read(msr);

	return answer.given ? msr_safe_result(answer.err, answer.value, out) : next(msr, out);
}

ANNOTATE_NOCFI_SYM(msrshim_answer_slowly);
ANNOTATE_NOCFI_SYM(msrshim_answer_safe_slowly);

static __always_inline u64 msrshim_answer(u32 msr, msrshim_read_t *next)
{
	struct msrshim_answer answer = msrshim_read_quickly(MSRSHIM_THIS_CPU, msr);

	return answer.given ? answer.value : msrshim_answer_slowly(msr, next);
}

static __always_inline msr_safe_ret_t
msrshim_answer_safe(u32 msr, msr_safe_out_t *out, msrshim_read_safe_t *next)
{
	struct msrshim_answer answer = msrshim_read_quickly(MSRSHIM_THIS_CPU, msr);

	if (answer.err)
		return msr_safe_result(answer.err, 0, out);
	if (answer.given)
		return msr_safe_result(0, answer.value, out);
	return msrshim_answer_safe_slowly(msr, out, next);
}

#endif
