// SPDX-License-Identifier: GPL-2.0-only
/* For a module's read hook: the shim's answer, as each paravirt op returns it. */
#include "msrshim_ftrace.h"

#ifdef MSRSHIM_CAN_TRACE_READS

struct msrshim_op_result msrshim_answer_read(u32 msr)
{
	struct msrshim_answer answer = msrshim_read(msr, false);

	return (struct msrshim_op_result){ answer.value, answer.given };
}

static noinline struct msrshim_op_result answer_slowly(u32 msr, msr_safe_out_t *out, u8 action,
						       u64 value)
{
	struct msrshim_answer answer = msrshim_apply(msr, action, value);

	if (!answer.given)
		return (struct msrshim_op_result){};
	return (struct msrshim_op_result){ msr_safe_result(0, answer.value, out), true };
}

struct msrshim_op_result msrshim_answer_read_safe(u32 msr, msr_safe_out_t *out)
{
	struct msrshim_answer answer = msrshim_read(msr, true);

	if (!answer.given)
		return answer_slowly(msr, out, answer.action, answer.value);
	return (struct msrshim_op_result){ msr_safe_result(answer.err, answer.value, out), true };
}

#endif
