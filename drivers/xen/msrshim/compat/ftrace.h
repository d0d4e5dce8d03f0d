/* SPDX-License-Identifier: GPL-2.0-only */
/* ftrace's callbacks and direct calls, as the newest kernel has them. */
#include <linux/ftrace.h>

/* A callback once had to ask for its registers, and to decline the guard against recursion. */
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

/* The flags of a callback that may send its function's caller elsewhere. */
#define MSRSHIM_DIVERTS (MSRSHIM_CALLBACK_FLAGS | FTRACE_OPS_FL_IPMODIFY)

/* Older kernels don't export ftrace_free_filter(), but an empty filter takes no memory. */
static inline void msrshim_free_filter(struct ftrace_ops *ops)
{
	ftrace_set_filter(ops, NULL, 0, 1);
}

/* Without this flag, kernel.ftrace_enabled=0 switches our hooks off. Reads then fault again. */
#ifndef MSRSHIM_HAVE_FTRACE_PERMANENT
#define FTRACE_OPS_FL_PERMANENT 0
#endif

/* What ftrace calls at the start of a paravirt read op. */
#ifdef MSRSHIM_READS_BY_CALLBACK
typedef void msrshim_entry_t(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *fregs);
#else
typedef void msrshim_entry_t(void);
#endif
msrshim_entry_t msrshim_entry_read, msrshim_entry_read_safe;

#ifdef MSRSHIM_READS_BY_CALLBACK
/* With no direct calls, the entry is an ordinary callback. */
static inline int msrshim_register_callback(struct ftrace_ops *ops, unsigned long entry)
{
	ops->func = (ftrace_func_t)entry;
	ops->flags |= MSRSHIM_DIVERTS;
	return register_ftrace_function(ops);
}

#define register_ftrace_direct msrshim_register_callback
#define unregister_ftrace_direct(ops, ...) unregister_ftrace_function(ops)
#elif defined(MSRSHIM_HAVE_DIRECT_MULTI)
/* These later took over the names of the older ones below. */
#define register_ftrace_direct register_ftrace_direct_multi
#define unregister_ftrace_direct(ops, addr, ...) unregister_ftrace_direct_multi(ops, addr)
#elif defined(MSRSHIM_HAVE_DIRECT_BY_ADDRESS) && defined(MSRSHIM_READS_BY_DIRECT_CALL)
/* These take the function's address, so the ops only remember that. */
#define ftrace_set_filter_ip(ops, ip, ...) ((ops)->private = (void *)(ip), 0)
#define register_ftrace_direct(ops, addr) \
	register_ftrace_direct((unsigned long)(ops)->private, addr)
#define unregister_ftrace_direct(ops, addr, ...) \
	unregister_ftrace_direct((unsigned long)(ops)->private, addr)
#endif
