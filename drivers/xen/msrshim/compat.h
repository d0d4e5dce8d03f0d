/* SPDX-License-Identifier: GPL-2.0-only */
/* Every difference between kernels. Distributions backport, so no test is of a version. */
#ifndef MSRSHIM_COMPAT_H
#define MSRSHIM_COMPAT_H

#ifdef __ASSEMBLY__

/* Call depth tracking is newer than some kernels. */
#ifndef CALL_DEPTH_ACCOUNT
#define CALL_DEPTH_ACCOUNT
#endif

#else

#include <linux/ftrace.h>
#include <linux/module.h>
#include <asm/msr.h>

/* struct ftrace_regs became opaque. */
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs) (fregs)
#endif

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
/* The _multi functions took over the names of older ones, whose type tells which is which. */
#define FTRACE_DIRECT_IS_MULTI \
	__same_type(&register_ftrace_direct, int (*)(unsigned long, unsigned long))

int register_ftrace_direct_multi(struct ftrace_ops *ops, unsigned long addr);
int unregister_ftrace_direct_multi(struct ftrace_ops *ops, unsigned long addr);

static inline int unregister_multi(struct ftrace_ops *ops, unsigned long addr, bool unused)
{
	return unregister_ftrace_direct_multi(ops, addr);
}

#define ftrace_direct_register \
	__builtin_choose_expr(FTRACE_DIRECT_IS_MULTI, register_ftrace_direct_multi, \
			      register_ftrace_direct)
#define ftrace_direct_unregister \
	__builtin_choose_expr(FTRACE_DIRECT_IS_MULTI, unregister_multi, unregister_ftrace_direct)
#endif

/*
 * The safe read swapped its result and its pointer in the series that renamed
 * rdmsrl. A wrong guess fails to compile where the op is assigned.
 */
#ifdef rdmsrq
typedef s32 msr_safe_ret_t;
typedef u64 msr_safe_out_t;

static __always_inline int msr_safe_success(u64 value, u64 *out)
{
	*out = value;
	return 0;
}
#else
typedef u64 msr_safe_ret_t;
typedef s32 msr_safe_out_t;

static __always_inline u64 msr_safe_success(u64 value, int *out)
{
	*out = 0;
	return value;
}

#define rdmsrq		rdmsrl
#define rdmsrq_safe	rdmsrl_safe
#define wrmsrq_safe	wrmsrl_safe
#endif

/* Opts a variable out of automatic zeroing. */
#ifndef __uninitialized
#if __has_attribute(__uninitialized__)
#define __uninitialized __attribute__((__uninitialized__))
#else
#define __uninitialized
#endif
#endif

#endif /* __ASSEMBLY__ */
#endif
