// SPDX-License-Identifier: GPL-2.0-only
/*
 * The hooks of the built-in driver. It replaces the paravirt read ops before their call
 * sites are patched. It also enables the calls that fixup_exception(), rdmsr_safe_on_cpu()
 * and related functions make through asm/xen/msrshim.h.
 */
#include <linux/static_call.h>
#include <asm/paravirt.h>
#include <asm/xen/msrshim.h>

#include "audit/audit.h"
#include "shim/shim.h"

static_assert(XEN_MSRSHIM_ANY_CPU == MSRSHIM_ANY);

DEFINE_STATIC_KEY_FALSE(xen_msrshim_active);

#ifdef MSRSHIM_HAVE_PV_READ
#include "msrshim_ops.h"

/* The ops that were replaced. They make each read that the shim does not answer. */
DEFINE_STATIC_CALL(msrshim_next_read, native_read_msr);
DEFINE_STATIC_CALL(msrshim_next_read_safe, native_read_msr_safe);

static u64 msrshim_plain_read(u32 msr)
{
	return static_call(msrshim_next_read)(msr);
}

static msr_safe_ret_t msrshim_plain_read_safe(u32 msr, msr_safe_out_t *out)
{
	return static_call(msrshim_next_read_safe)(msr, out);
}

static u64 msrshim_op_read(u32 msr)
{
	if (!msrshim_may_answer(msr))
		return msrshim_plain_read(msr);
	return msrshim_answer(msr, msrshim_plain_read);
}

static msr_safe_ret_t msrshim_op_read_safe(u32 msr, msr_safe_out_t *out)
{
	if (!msrshim_may_answer(msr))
		return msrshim_plain_read_safe(msr, out);
	return msrshim_answer_safe(msr, out, msrshim_plain_read_safe);
}
#endif

/* See xen_msrshim_answer(). */
bool msrshim_answer_request(unsigned int cpu, u32 msr, u64 *value, int *err)
{
	struct msrshim_answer answer;

	if (!msrshim_may_answer(msr))
		return false;
	answer = msrshim_read_for(cpu, msr);
	if (!answer.given)
		return false;

	*value = answer.value;
	if (err)
		*err = answer.err;
	return true;
}

void __init msrshim_hooks_install(void)
{
#ifdef MSRSHIM_HAVE_PV_READ
	static_call_update(msrshim_next_read, msrshim_pv_ops.read_msr);
	static_call_update(msrshim_next_read_safe, msrshim_pv_ops.read_msr_safe);
	msrshim_pv_ops.read_msr = msrshim_op_read;
	msrshim_pv_ops.read_msr_safe = msrshim_op_read_safe;
	msrshim_hook = MSRSHIM_HOOK_PARAVIRT;
#else
	if (IS_ENABLED(CONFIG_PARAVIRT_XXL))
		pr_notice("built without a hook for this kernel's paravirt read, so rules answer a read only after it has faulted\n");
	msrshim_hook = MSRSHIM_HOOK_FIXUP;
#endif
	/* Without CONFIG_SMP, rdmsr_safe_on_cpu() is inline and sends no request. */
	msrshim_answers_requests = IS_ENABLED(CONFIG_SMP);
	static_branch_enable(&xen_msrshim_active);
}
