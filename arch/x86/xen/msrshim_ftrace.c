// SPDX-License-Identifier: GPL-2.0-only
/* A module's hooks: on the paravirt read ops, the fault handler and cross-CPU requests. */
#include <linux/ftrace.h>
#include <asm/xen/msrshim.h>
#include <xen/xen.h>

#include "msrshim_ftrace_request.h"
#include "shim/shim.h"

#ifdef MSRSHIM_CAN_TRACE_READS
/* The paravirt call sites are direct calls by now, so hook the functions that they call. */
static struct ftrace_ops read_ops, read_safe_ops;

/* With no ops_func, ftrace keeps everyone else who would divert @function off it. */
static int __init attach(struct ftrace_ops *ops, const void *function, msrshim_entry_t *entry)
{
	int err;

	err = ftrace_set_filter_ip(ops, (unsigned long)function, 0, 0);
	if (!err)
		err = register_ftrace_direct(ops, (unsigned long)entry);
	if (err)
		msrshim_free_filter(ops);
	return err;
}

/* ftrace waits until no task, preempted or not, is still in the trampoline or what it ran. */
static void detach(struct ftrace_ops *ops, msrshim_entry_t *entry)
{
	WARN_ON(unregister_ftrace_direct(ops, (unsigned long)entry, false));
	msrshim_free_filter(ops);
}

static int __init attach_reads(void)
{
	int err;

	err = attach(&read_ops, msrshim_pv_ops.read_msr, msrshim_entry_read);
	if (err)
		return err;
	err = attach(&read_safe_ops, msrshim_pv_ops.read_msr_safe, msrshim_entry_read_safe);
	if (err)
		detach(&read_ops, msrshim_entry_read);
	return err;
}

static void detach_reads(void)
{
	detach(&read_safe_ops, msrshim_entry_read_safe);
	detach(&read_ops, msrshim_entry_read);
}
#elif defined(MSRSHIM_CAN_TRACE_FAULTS)
static int attach_reads(void) { return -EOPNOTSUPP; }
static void detach_reads(void) {}
#endif

#ifdef MSRSHIM_CAN_TRACE_FAULTS
static bool requests_hooked;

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

/*
 * Both start with IPMODIFY, even where listening would do. Short of memory,
 * ftrace_set_filter() can succeed with an empty filter, which means every
 * function. With this flag, ftrace refuses such a filter.
 */
static struct ftrace_ops fixup_ops = {
	.func = on_fixup,
	.flags = MSRSHIM_DIVERTS | FTRACE_OPS_FL_PERMANENT,
};

static struct ftrace_ops request_ops = {
	.func = msrshim_on_request,
	.flags = MSRSHIM_DIVERTS,
};

/*
 * Hook the functions that match @pattern. If another user of ftrace, such as a live
 * patch, diverts one of them, and @may_just_listen, then drop IPMODIFY from @ops.
 */
static int __init attach_by_name(struct ftrace_ops *ops, const char *pattern, bool may_just_listen)
{
	unsigned char copy[32];	/* ftrace writes into it */
	int err;

	strscpy((char *)copy, pattern, sizeof(copy));
	err = ftrace_set_filter(ops, copy, strlen(pattern), 0);
	if (!err)
		err = register_ftrace_function(ops);
	if (err == -EBUSY && may_just_listen) {
		ops->flags &= ~FTRACE_OPS_FL_IPMODIFY;
		err = register_ftrace_function(ops);
	}
	if (err)
		msrshim_free_filter(ops);
	return err;
}

static void detach_by_name(struct ftrace_ops *ops)
{
	WARN_ON(unregister_ftrace_function(ops));
	msrshim_free_filter(ops);
}

static void __init hook_requests(void)
{
	int err;

	/* With one CPU these functions are inline, and send no request. */
	if (!IS_ENABLED(CONFIG_SMP))
		return;

	/* Even a hook that only listens tells the audit who sent a request. */
	err = attach_by_name(&request_ops, "[rw][dr]msr*_on_cpu*", true);
	if (err) {
		pr_warn("cannot hook rdmsr_safe_on_cpu() (error %d), so each read of /dev/cpu/N/msr still interrupts vCPU N\n",
			err);
		return;
	}
	requests_hooked = true;
	if (request_ops.flags & FTRACE_OPS_FL_IPMODIFY)
		WRITE_ONCE(msrshim_answers_requests, true);
	else
		pr_notice("a live patch or a BPF program has rdmsr_safe_on_cpu() or a related function hooked already, so each read of /dev/cpu/N/msr still interrupts vCPU N\n");
}

static void __init hook_reads(void)
{
	int err;

	/* Elsewhere the ops are the native ones, which can't be traced. */
	if (!xen_pv_domain())
		return;

	err = attach_reads();
	if (err == -EOPNOTSUPP)
		pr_notice("built without a hook for this kernel's paravirt read, so rules answer a read only after it has faulted\n");
	else if (err)
		pr_warn("cannot hook the paravirt read (error %d), so rules answer a read only after it has faulted\n",
			err);
	else
		msrshim_hook = MSRSHIM_HOOK_FTRACE;
}

void __init msrshim_hooks_install(void)
{
	int err;

	hook_reads();
	/* With the reads hooked, it is enough to listen to the fault handler. */
	err = attach_by_name(&fixup_ops, "fixup_exception", msrshim_hook == MSRSHIM_HOOK_FTRACE);
	if (err) {
		/* Only that hook can be permanent, and so proves that ftrace is and stays on. */
		if (msrshim_hook == MSRSHIM_HOOK_FTRACE)
			detach_reads();
		msrshim_hook = MSRSHIM_HOOK_NONE;
		pr_warn("cannot use ftrace (error %d), so MSR reads are not answered and their faults are not listed\n",
			err);
		return;
	}
	if (msrshim_hook == MSRSHIM_HOOK_NONE)
		msrshim_hook = MSRSHIM_HOOK_FIXUP;
	hook_requests();
}

void msrshim_hooks_remove(void)
{
	if (msrshim_hook == MSRSHIM_HOOK_NONE)
		return;

	if (requests_hooked)
		detach_by_name(&request_ops);
	detach_by_name(&fixup_ops);
	if (msrshim_hook == MSRSHIM_HOOK_FTRACE)
		detach_reads();
}
#else
void __init msrshim_hooks_install(void)
{
	pr_notice("this kernel has no dynamic ftrace that the driver can use, so MSR reads are not answered and their faults are not listed\n");
}

void msrshim_hooks_remove(void) {}
#endif
