/* SPDX-License-Identifier: GPL-2.0-only */
/* Hide how kernels differ in the names of the MSR helpers and in the paravirt read ops. */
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

/*
 * The read_msr_safe op has two results. Older kernels return the value and store the error
 * through a pointer, and newer ones do the opposite. msr_safe_ret_t is the type that is
 * returned, msr_safe_out_t is the type that is stored, and msr_safe_result() delivers both.
 */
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
