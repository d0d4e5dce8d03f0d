// SPDX-License-Identifier: GPL-2.0-only
/*
 * Install and remove a module's hooks, which use ftrace. asm/xen/msrshim.h lists the three
 * places that are hooked. compat.h decides which of them this kernel allows.
 */
#include <linux/ftrace.h>
#include <asm/xen/msrshim.h>
#include <xen/xen.h>

#include "msrshim_ftrace_request.h"
#include "shim/shim.h"

#ifdef MSRSHIM_CAN_TRACE_READS
/*
 * By the time a module loads, the paravirt call sites have been patched into direct calls.
 * Changing pv_ops would have no effect, so hook the functions that pv_ops points to.
 */
static struct ftrace_ops read_ops, read_safe_ops;

/*
 * Have @entry called at the start of @function. @ops has no ops_func, so ftrace will refuse
 * any other user who wants to redirect @function, such as a live patch.
 */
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

/* ftrace waits for each task that is in @entry or in code that it led to, even if preempted. */
static void detach(struct ftrace_ops *ops, msrshim_entry_t *entry)
{
	int err = unregister_ftrace_direct(ops, (unsigned long)entry, false);

	WARN_ON(err);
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
static int attach_reads(void)
{
	return -EOPNOTSUPP;
}

static void detach_reads(void)
{
}
#endif

#ifdef MSRSHIM_CAN_TRACE_FAULTS
static bool requests_hooked;

/* Runs instead of fixup_exception(), and tells its caller that the exception was handled. */
static int fixed_up(struct pt_regs *regs, int trapnr, unsigned long code, unsigned long address)
{
	return 1;
}

/* Called at the start of fixup_exception(), whose first arguments are regs and trapnr. */
static void on_fixup(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		     struct ftrace_regs *fregs)
{
	struct pt_regs *args = msrshim_saved_regs(fregs);

	if (msrshim_fixup((struct pt_regs *)args->di, args->si))
		args->ip = (unsigned long)fixed_up;
}

/*
 * Both ops ask for FTRACE_OPS_FL_IPMODIFY, even if they will never redirect a function.
 * When memory is short, ftrace_set_filter() can succeed and yet leave the filter empty,
 * which would hook every function in the kernel. ftrace refuses an empty filter if this
 * flag is set.
 */
static struct ftrace_ops fixup_ops = {
	.func = on_fixup,
	.flags = MSRSHIM_DIVERTS | FTRACE_OPS_FL_PERMANENT,
};

static struct ftrace_ops request_ops = {
	.func = msrshim_on_request,
	.flags = MSRSHIM_DIVERTS,
};

/* What to do if another user of ftrace, such as a live patch, already redirects a function. */
enum on_conflict {
	FAIL_ON_CONFLICT,
	LISTEN_ON_CONFLICT,	/* attach without FTRACE_OPS_FL_IPMODIFY */
};

/* Hook the functions that match the glob @pattern. ftrace overwrites @pattern as it parses it. */
static int __init attach_by_name(struct ftrace_ops *ops, char *pattern,
				 enum on_conflict on_conflict)
{
	int err;

	err = ftrace_set_filter(ops, (unsigned char *)pattern, strlen(pattern), 0);
	if (!err)
		err = register_ftrace_function(ops);
	if (err == -EBUSY && on_conflict == LISTEN_ON_CONFLICT) {
		ops->flags &= ~FTRACE_OPS_FL_IPMODIFY;
		err = register_ftrace_function(ops);
	}
	if (err)
		msrshim_free_filter(ops);
	return err;
}

static void detach_by_name(struct ftrace_ops *ops)
{
	int err = unregister_ftrace_function(ops);

	WARN_ON(err);
	msrshim_free_filter(ops);
}

static void __init hook_requests(void)
{
	char pattern[] = "[rw][dr]msr*_on_cpu*";
	int err;

	/* Without CONFIG_SMP these functions are inline, and send no request. */
	if (!IS_ENABLED(CONFIG_SMP))
		return;

	/* Even a hook that only listens tells the audit who sent a request. */
	err = attach_by_name(&request_ops, pattern, LISTEN_ON_CONFLICT);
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

	/* Any other kind of domain uses the native read ops, which cannot be traced. */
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

static int __init hook_faults(void)
{
	char name[] = "fixup_exception";

	/* If reads are answered before they fault, this hook only counts and never redirects. */
	if (msrshim_hook == MSRSHIM_HOOK_FTRACE)
		return attach_by_name(&fixup_ops, name, LISTEN_ON_CONFLICT);
	return attach_by_name(&fixup_ops, name, FAIL_ON_CONFLICT);
}

void __init msrshim_hooks_install(void)
{
	int err;

	hook_reads();
	err = hook_faults();
	if (err) {
		/*
		 * Do not keep the read hooks alone. Only fixup_ops is permanent, so only its
		 * registration proves that ftrace is enabled and keeps it so.
		 */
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
#else /* !MSRSHIM_CAN_TRACE_FAULTS */
void __init msrshim_hooks_install(void)
{
	pr_notice("this kernel has no dynamic ftrace that the driver can use, so MSR reads are not answered and their faults are not listed\n");
}

void msrshim_hooks_remove(void)
{
}
#endif
