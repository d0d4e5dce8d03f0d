// SPDX-License-Identifier: GPL-2.0-only
/* A module's hooks: which it gets, and those on the fault handler and on cross-CPU requests. */
#include <linux/ftrace.h>
#include <xen/xen.h>

#include "audit/audit.h"
#include "msrshim_ftrace.h"

#ifdef MSRSHIM_CAN_TRACE_FAULTS

static bool senders_hooked;

/* Runs in place of fixup_exception(). */
static int fixed_up(struct pt_regs *regs, int trapnr, unsigned long code, unsigned long address)
{
	return 1;
}

static void on_fixup(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		     struct ftrace_regs *fregs)
{
	struct pt_regs *args = msrshim_saved_regs(fregs);

	if (msrshim_fixup((struct pt_regs *)args->di, args->si))
		args->ip = (unsigned long)fixed_up;
}

/* These functions take a CPU and an MSR, or a pointer in the place of one of them. */
static u32 number_or_any(unsigned long argument)
{
	return argument >= PAGE_OFFSET ? MSRSHIM_ANY : argument;
}

static void on_request(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	const struct pt_regs *args = msrshim_saved_regs(fregs);

	if (IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT))
		msrshim_note_sender(number_or_any(args->di), number_or_any(args->si), parent_ip);
}

/*
 * IPMODIFY even where it only listens, unless a live patch has that. Short of
 * memory, ftrace_set_filter() can succeed with an empty filter, which means every
 * function; this flag refuses that.
 */
static struct ftrace_ops fixup_ops = {
	.func = on_fixup,
	.flags = MSRSHIM_DIVERTS | FTRACE_OPS_FL_PERMANENT,
};

/* The same guard, at the price that it keeps live patches off these functions. */
static struct ftrace_ops request_ops = {
	.func = on_request,
	.flags = MSRSHIM_DIVERTS,
};

static int __init attach_by_name(struct ftrace_ops *ops, const char *pattern)
{
	unsigned char copy[32];	/* ftrace writes into it */
	int err;

	strscpy((char *)copy, pattern, sizeof(copy));
	err = ftrace_set_filter(ops, copy, strlen(pattern), 1);
	if (!err)
		err = register_ftrace_function(ops);
	return err;
}

static int __init hook_faults(void)
{
	int err;

	err = attach_by_name(&fixup_ops, "fixup_exception");
	/* A live patch may have got there first. With the reads hooked, listening is enough. */
	if (err == -EBUSY && msrshim_hook == MSRSHIM_HOOK_FTRACE) {
		fixup_ops.flags &= ~FTRACE_OPS_FL_IPMODIFY;
		err = register_ftrace_function(&fixup_ops);
	}
	if (err)
		msrshim_free_filter(&fixup_ops);
	return err;
}

static void __init hook_reads(void)
{
	int err;

	/* Elsewhere the ops are the native ones, which can't be traced. */
	if (!xen_pv_domain())
		return;

	err = msrshim_hook_reads();
	if (err == -EOPNOTSUPP)
		pr_notice("built without a hook for this kernel's paravirt read, so ruled reads still fault\n");
	else if (err)
		pr_warn("cannot hook the paravirt read (error %d), so ruled reads still fault\n",
			err);
	else
		msrshim_hook = MSRSHIM_HOOK_FTRACE;
}

void __init msrshim_hooks_install(void)
{
	int err;

	hook_reads();
	err = hook_faults();
	if (err) {
		/* Only that hook can be permanent, and so proves that ftrace is and stays on. */
		if (msrshim_hook == MSRSHIM_HOOK_FTRACE)
			msrshim_unhook_reads();
		msrshim_hook = MSRSHIM_HOOK_NONE;
		pr_warn("cannot use ftrace (error %d), so reads are neither answered nor audited\n",
			err);
		return;
	}
	if (msrshim_hook == MSRSHIM_HOOK_NONE)
		msrshim_hook = MSRSHIM_HOOK_FIXUP;

	/* Without this one the audit only lacks some names. */
	if (IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT))
		senders_hooked = !attach_by_name(&request_ops, "[rw][dr]msr*_on_cpu*");
}

void msrshim_hooks_remove(void)
{
	if (msrshim_hook == MSRSHIM_HOOK_NONE)
		return;

	if (senders_hooked)
		WARN_ON(unregister_ftrace_function(&request_ops));
	msrshim_free_filter(&request_ops);
	WARN_ON(unregister_ftrace_function(&fixup_ops));
	msrshim_free_filter(&fixup_ops);
	if (msrshim_hook == MSRSHIM_HOOK_FTRACE)
		msrshim_unhook_reads();
}

#else

void __init msrshim_hooks_install(void)
{
	pr_notice("this kernel has no dynamic ftrace that we can use, so reads are neither answered nor audited\n");
}

void msrshim_hooks_remove(void)
{
}

#endif
