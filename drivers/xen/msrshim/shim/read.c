// SPDX-License-Identifier: GPL-2.0-only
/* The slow path of a read, which all hooks share. The fast path is inline, in shim.h. */
#include "host/host.h"
#include "shim.h"

static const struct msrshim_answer no_answer;

static struct msrshim_answer give_value(enum msrshim_kind kind, u32 msr, u64 value)
{
	trace_xen_msrshim_read(msr, value, kind == MSRSHIM_FORWARDED);
	return msrshim_give(kind, value);
}

static bool is_forward(enum msrshim_action action)
{
	return action == MSRSHIM_FORWARD || action == MSRSHIM_FORWARD_OR_STUB;
}

/* Answer a read of @msr on this CPU by a rule that has this @action and @value. */
static struct msrshim_answer apply_rule(u32 msr, enum msrshim_action action, u64 value)
{
	if (IS_ENABLED(CONFIG_XEN_DOM0) && is_forward(action)) {
		/* If the hypercall fails, @value still holds the rule's stub. */
		int err = msrshim_op_read_here(msr, &value);

		if (!err)
			return give_value(MSRSHIM_FORWARDED, msr, value);
	}
	if (action == MSRSHIM_STUB || action == MSRSHIM_FORWARD_OR_STUB)
		return give_value(MSRSHIM_STUBBED, msr, value);
	if (action == MSRSHIM_FAIL)
		return msrshim_give(MSRSHIM_FAILED, 0);
	return no_answer;
}

struct msrshim_answer msrshim_read(u32 msr)
{
	enum msrshim_action action;
	u64 value;

	action = msrshim_look_up(msr, &value);
	if (action == MSRSHIM_NO_RULE)
		return msrshim_read_in_storm(msr);
	return apply_rule(msr, action, value);
}

struct msrshim_answer msrshim_read_after_fault(u32 msr)
{
	enum msrshim_action action;
	u64 value;

	action = msrshim_look_up(msr, &value);
	return apply_rule(msr, action, value);
}

/* This is not inlined, so that the fast path of msrshim_read_for() needs no stack frame. */
static noinline struct msrshim_answer read_slowly_for(unsigned int cpu, u32 msr)
{
	enum msrshim_action action;
	u64 value;

	action = msrshim_look_up(msr, &value);
	if (action == MSRSHIM_NO_RULE && msrshim_use_refusal(cpu, msr))
		return msrshim_give(MSRSHIM_SPARED, 0);

	/* The host's value depends on the pCPU that @cpu runs on, so @cpu must fetch it itself. */
	if (is_forward(action))
		return no_answer;
	return apply_rule(msr, action, value);
}

struct msrshim_answer msrshim_read_for(unsigned int cpu, u32 msr)
{
	struct msrshim_answer answer;

	/* Leave a request for a missing or offline CPU to the kernel, which fails it with ENXIO. */
	if (cpu >= nr_cpu_ids || !cpu_online(cpu))
		return no_answer;

	answer = msrshim_read_quickly(cpu, msr);
	if (answer.given)
		return answer;
	return read_slowly_for(cpu, msr);
}
