// SPDX-License-Identifier: GPL-2.0-only
/* For a module's read hook: the shim's answer, as each paravirt op returns it. */
#include "msrshim_ftrace.h"

#ifdef MSRSHIM_CAN_TRACE_READS

struct msrshim_op_result msrshim_answer_read(u32 msr)
{
	struct msrshim_answer answer = msrshim_read(msr);

	return (struct msrshim_op_result){ answer.value, answer.given };
}

/* This stands apart, so that a stubbed read needs no stack frame. */
static noinline struct msrshim_op_result apply_safe(u32 msr, msr_safe_out_t *out,
						    enum msrshim_action action, u64 value)
{
	struct msrshim_answer answer = msrshim_apply(msr, action, value);

	if (!answer.given)
		return (struct msrshim_op_result){};
	return msrshim_safe_value(answer.value, out);
}

struct msrshim_op_result msrshim_answer_read_safe(u32 msr, msr_safe_out_t *out)
{
	u64 value = 0;
	enum msrshim_action action = msrshim_lookup(msr, &value);

	if (msrshim_take_stub(action))
		return msrshim_safe_value(value, out);
	if (msrshim_take_failure(action))
		return (struct msrshim_op_result){ msr_safe_result(-EIO, 0, out), true };
	return apply_safe(msr, out, action, value);
}

#endif
