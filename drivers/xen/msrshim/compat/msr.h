/* SPDX-License-Identifier: GPL-2.0-only */
/* The MSR helpers' names, and the place and shape of the paravirt read ops. */
#include <asm/msr.h>

#ifndef MSRSHIM_HAVE_WRMSRQ
#define rdmsrq_safe rdmsrl_safe
#define wrmsrq_safe wrmsrl_safe
#define rdmsrq_on_cpu rdmsrl_on_cpu
#define rdmsrq_safe_on_cpu rdmsrl_safe_on_cpu
#endif

#ifdef MSRSHIM_HAVE_PV_CPU_OPS
#define msrshim_pv_ops pv_cpu_ops
#else
#define msrshim_pv_ops pv_ops.cpu
#endif

/* The safe paravirt read returns one of its value and its error, and stores the other. */
#ifdef MSRSHIM_HAVE_PV_READ_RETURNS_VALUE
typedef u64 msr_safe_ret_t;
typedef s32 msr_safe_out_t;

static __always_inline u64 msr_safe_result(int err, u64 value, int *out)
{
	*out = err;
	return value;
}
#else
typedef s32 msr_safe_ret_t;
typedef u64 msr_safe_out_t;

static __always_inline int msr_safe_result(int err, u64 value, u64 *out)
{
	*out = value;
	return err;
}
#endif
