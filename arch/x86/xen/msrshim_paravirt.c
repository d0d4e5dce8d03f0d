// SPDX-License-Identifier: GPL-2.0-only
/* Built in: take the place of the paravirt read ops, before their call sites are patched. */
#include <linux/static_call.h>
#include <asm/paravirt.h>
#include <asm/xen/msrshim.h>

#include "audit/audit.h"
#include "shim/shim.h"

static_assert(XEN_MSRSHIM_ANY_CPU == MSRSHIM_ANY);

DEFINE_STATIC_KEY_FALSE(xen_msrshim_active);

#ifdef MSRSHIM_HAVE_PV_READ
DEFINE_STATIC_CALL(msrshim_next_read, native_read_msr);
DEFINE_STATIC_CALL(msrshim_next_read_safe, native_read_msr_safe);

static noinline u64 msrshim_op_read_ruled(u32 msr)
{
	struct msrshim_answer answer = msrshim_read(msr, false);

	return answer.given ? answer.value : static_call(msrshim_next_read)(msr);
}

static u64 msrshim_op_read(u32 msr)
{
	if (msrshim_may_have_rule(msr))
		return msrshim_op_read_ruled(msr);
	return static_call(msrshim_next_read)(msr);
}

/* This looks the rule up again. To pass it on would cost each stubbed read an instruction. */
static noinline msr_safe_ret_t msrshim_op_read_safe_slowly(u32 msr, msr_safe_out_t *out)
{
	struct msrshim_answer answer = msrshim_read(msr, false);

	if (answer.given)
		return msr_safe_result(answer.err, answer.value, out);
	return static_call(msrshim_next_read_safe)(msr, out);
}

static msr_safe_ret_t msrshim_op_read_safe(u32 msr, msr_safe_out_t *out)
{
	struct msrshim_answer answer;

	if (!msrshim_may_have_rule(msr))
		return static_call(msrshim_next_read_safe)(msr, out);
	answer = msrshim_read(msr, true);
	if (answer.err)
		return msr_safe_result(answer.err, 0, out);
	if (answer.given)
		return msr_safe_result(0, answer.value, out);
	return msrshim_op_read_safe_slowly(msr, out);
}

static enum msrshim_hook __init hook_reads(void)
{
	static_call_update(msrshim_next_read, msrshim_pv_ops.read_msr);
	static_call_update(msrshim_next_read_safe, msrshim_pv_ops.read_msr_safe);
	msrshim_pv_ops.read_msr = msrshim_op_read;
	msrshim_pv_ops.read_msr_safe = msrshim_op_read_safe;
	return MSRSHIM_HOOK_PARAVIRT;
}
#else
static enum msrshim_hook __init hook_reads(void)
{
	if (IS_ENABLED(CONFIG_PARAVIRT_XXL))
		pr_notice("built without a hook for this kernel's paravirt read, so ruled reads still fault\n");
	return MSRSHIM_HOOK_FIXUP;
}
#endif

void __init msrshim_hooks_install(void)
{
	msrshim_hook = hook_reads();
	static_branch_enable(&xen_msrshim_active);
}

/* The call sites have been patched, so built-in hooks stay. */
void msrshim_hooks_remove(void)
{
}
