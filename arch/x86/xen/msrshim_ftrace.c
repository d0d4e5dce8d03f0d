// SPDX-License-Identifier: GPL-2.0-only
/*
 * As a module: the paravirt call sites are direct calls by now, so hook the
 * functions that they call.
 */
#include <linux/ftrace.h>
#include <asm/paravirt.h>
#include <xen/xen.h>

#include "msrshim_hook.h"

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS

#define saved(fregs)	(&arch_ftrace_regs(fregs)->regs)

#ifdef CONFIG_XEN_PV
struct msrshim_answer msrshim_answer_read(u32 msr)
{
	return msrshim_read(msr);
}

static __always_inline struct msrshim_answer as_safe(struct msrshim_answer answer,
						     msr_safe_out_t *out)
{
	if (answer.given)
		answer.value = msr_safe_success(answer.value, out);
	return answer;
}

/* Apart, so that the quick path needs no stack frame. */
static noinline struct msrshim_answer slow_safe(u32 msr, msr_safe_out_t *out,
						enum msrshim_action action, u64 value)
{
	return as_safe(msrshim_apply(msr, action, value), out);
}

struct msrshim_answer msrshim_answer_read_safe(u32 msr, msr_safe_out_t *out)
{
	u64 value = 0;
	enum msrshim_action action = msrshim_lookup(msr, &value);

	if (msrshim_quick_stub(action))
		return as_safe((struct msrshim_answer){ value, true }, out);
	return slow_safe(msr, out, action, value);
}

static struct ftrace_ops read_ops, read_safe_ops;

/* With no ops_func, ftrace keeps everyone else who would divert @function off it. */
static int __init attach(struct ftrace_ops *ops, const void *function, void (*entry)(void))
{
	int err = ftrace_set_filter_ip(ops, (unsigned long)function, 0, 0) ?:
		  ftrace_direct_register(ops, (unsigned long)entry);

	if (err)
		ftrace_free_filter(ops);
	return err;
}

/* ftrace waits until no task, preempted or not, is still in the trampoline. */
static void detach(struct ftrace_ops *ops, void (*entry)(void))
{
	WARN_ON(ftrace_direct_unregister(ops, (unsigned long)entry, false));
	ftrace_free_filter(ops);
}

static void __init hook_reads(void)
{
	msr_safe_ret_t (*read_safe)(u32 msr, msr_safe_out_t *out) = pv_ops.cpu.read_msr_safe;
	u64 (*read)(u32 msr) = pv_ops.cpu.read_msr;
	int err;

	/* Elsewhere the ops are the native ones, which can't be traced. */
	if (!xen_pv_domain())
		return;

	err = attach(&read_ops, read, msrshim_entry_read);
	if (!err) {
		err = attach(&read_safe_ops, read_safe, msrshim_entry_read_safe);
		if (err)
			detach(&read_ops, msrshim_entry_read);
	}
	if (err)
		pr_warn("cannot hook the paravirt read (%pe), so ruled reads still fault\n",
			ERR_PTR(err));
	else
		msrshim_hook = MSRSHIM_HOOK_FTRACE;
}

static void unhook_reads(void)
{
	if (msrshim_hook != MSRSHIM_HOOK_FTRACE)
		return;
	detach(&read_safe_ops, msrshim_entry_read_safe);
	detach(&read_ops, msrshim_entry_read);
	msrshim_hook = MSRSHIM_HOOK_NONE;
}
#else
static void __init hook_reads(void) {}
static void unhook_reads(void) {}
#endif

/* Runs in place of fixup_exception(). */
static int fixed_up(struct pt_regs *regs, int trapnr, unsigned long code, unsigned long address)
{
	return 1;
}

static void on_fixup(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		     struct ftrace_regs *fregs)
{
	if (msrshim_fixup((struct pt_regs *)saved(fregs)->di, saved(fregs)->si))
		saved(fregs)->ip = (unsigned long)fixed_up;
}

/*
 * IPMODIFY even where it only listens, unless a live patch holds that. Short of
 * memory, ftrace_set_filter() can succeed with an empty filter, which means every
 * function; this flag refuses that.
 */
static struct ftrace_ops fixup_ops = {
	.func = on_fixup,
	.flags = FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_PERMANENT,
};

static int __init hook_faults(void)
{
	unsigned char name[] = "fixup_exception";
	int err;

	err = ftrace_set_filter(&fixup_ops, name, sizeof(name) - 1, 0) ?:
	      register_ftrace_function(&fixup_ops);
	/* A live patch may have got there first. With the reads hooked, listening is enough. */
	if (err == -EBUSY && msrshim_hook == MSRSHIM_HOOK_FTRACE) {
		fixup_ops.flags &= ~FTRACE_OPS_FL_IPMODIFY;
		err = register_ftrace_function(&fixup_ops);
	}
	if (err)
		ftrace_free_filter(&fixup_ops);
	return err;
}

void __init msrshim_hooks_install(void)
{
	int err;

	hook_reads();
	err = hook_faults();
	if (err) {
		/* Only that hook can be permanent, and so proves that ftrace is and stays on. */
		unhook_reads();
		pr_warn("cannot use ftrace (%pe), so reads are neither answered nor audited\n",
			ERR_PTR(err));
		return;
	}
	msrshim_faults_hooked = true;
	if (msrshim_hook == MSRSHIM_HOOK_NONE)
		msrshim_hook = MSRSHIM_HOOK_FIXUP;
}

void msrshim_hooks_remove(void)
{
	if (!msrshim_faults_hooked)
		return;
	WARN_ON(unregister_ftrace_function(&fixup_ops));
	ftrace_free_filter(&fixup_ops);
	unhook_reads();
}

#else

void __init msrshim_hooks_install(void)
{
	pr_notice("this kernel has no dynamic ftrace, so reads are neither answered nor audited\n");
}

void msrshim_hooks_remove(void)
{
}

#endif
