/* SPDX-License-Identifier: GPL-2.0-only */
/* Give older kernels the newest kernel's interface to ftrace callbacks and direct calls. */
#include <linux/ftrace.h>

/*
 * msrshim_saved_regs() gives a callback the registers of the hooked function. In older kernels
 * a callback gets a struct pt_regs, and only if it asks with a flag. It also needs a flag there
 * to do without ftrace's guard against recursion, which newer kernels leave out by default.
 */
#ifdef MSRSHIM_HAVE_FTRACE_PT_REGS
#define ftrace_regs pt_regs
#define msrshim_saved_regs(fregs) (fregs)
#define MSRSHIM_CALLBACK_FLAGS (FTRACE_OPS_FL_SAVE_REGS | FTRACE_OPS_FL_RECURSION_SAFE)
#else
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs) (fregs)
#endif
#define msrshim_saved_regs(fregs) (&arch_ftrace_regs(fregs)->regs)
#define MSRSHIM_CALLBACK_FLAGS 0
#endif

/* The flags for a callback that may run another function instead of the hooked one. */
#define MSRSHIM_DIVERTS (MSRSHIM_CALLBACK_FLAGS | FTRACE_OPS_FL_IPMODIFY)

/* Older kernels do not export ftrace_free_filter(). Emptying the filter also frees its memory. */
static inline void msrshim_free_filter(struct ftrace_ops *ops)
{
	ftrace_set_filter(ops, NULL, 0, 1);
}

/* Where this flag is missing, kernel.ftrace_enabled=0 disables the hooks and reads fault again. */
#ifndef MSRSHIM_HAVE_FTRACE_PERMANENT
#define FTRACE_OPS_FL_PERMANENT 0
#endif

/* The entry points that ftrace calls at the start of the paravirt read ops. */
#ifdef MSRSHIM_READS_BY_CALLBACK
typedef void msrshim_entry_t(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *fregs);
#else
typedef void msrshim_entry_t(void);
#endif
msrshim_entry_t msrshim_entry_read, msrshim_entry_read_safe;

#ifdef MSRSHIM_READS_BY_CALLBACK
/* This kernel has no direct calls, so register the entry point as an ordinary callback. */
static inline int msrshim_register_callback(struct ftrace_ops *ops, unsigned long entry)
{
	ops->func = (ftrace_func_t)entry;
	ops->flags |= MSRSHIM_DIVERTS;
	return register_ftrace_function(ops);
}

#define register_ftrace_direct msrshim_register_callback
#define unregister_ftrace_direct(ops, ...) unregister_ftrace_function(ops)
#elif defined(MSRSHIM_HAVE_DIRECT_MULTI)
/* In these kernels, the functions that take an ftrace_ops still have the suffix "_multi". */
#define register_ftrace_direct register_ftrace_direct_multi
#define unregister_ftrace_direct(ops, addr, ...) unregister_ftrace_direct_multi(ops, addr)
#elif defined(MSRSHIM_HAVE_DIRECT_BY_ADDRESS) && defined(MSRSHIM_READS_BY_DIRECT_CALL)
/*
 * In these kernels, direct calls are registered by the address of the hooked function and not
 * with an ftrace_ops. So use the ftrace_ops only to hold that address.
 */
static inline int msrshim_remember_ip(struct ftrace_ops *ops, unsigned long ip)
{
	ops->private = (void *)ip;
	return 0;
}

#define ftrace_set_filter_ip(ops, ip, ...) msrshim_remember_ip(ops, ip)
#define register_ftrace_direct(ops, addr) \
	register_ftrace_direct((unsigned long)(ops)->private, addr)
#define unregister_ftrace_direct(ops, addr, ...) \
	unregister_ftrace_direct((unsigned long)(ops)->private, addr)
#endif
