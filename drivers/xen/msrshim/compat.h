/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Support for kernels from Linux 4.19 on.
 *
 * The driver is written for the newest kernel, and the headers in compat/ supply what older
 * ones lack. Kbuild compiles compat/probe.c to find out what the target kernel has, and
 * writes the results to features.h as MSRSHIM_HAVE_* macros.
 */
#ifndef MSRSHIM_COMPAT_H
#define MSRSHIM_COMPAT_H

#include "features.h"

/* The kernel has paravirt read ops, with one of the two signatures that the driver knows. */
#if defined(MSRSHIM_HAVE_PV_READ_RETURNS_VALUE) || defined(MSRSHIM_HAVE_PV_READ_RETURNS_ERROR)
#define MSRSHIM_HAVE_PV_READ
#endif

/* A module can hook fixup_exception() if ftrace gives callbacks the arguments of a function. */
#if !defined(MSRSHIM_FTRACE_CRASHES) && \
	((defined(MSRSHIM_HAVE_FTRACE_REGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)) || \
	 (defined(MSRSHIM_HAVE_FTRACE_PT_REGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)))
#define MSRSHIM_CAN_TRACE_FAULTS
#endif

/* A module hooks the paravirt read ops with ftrace's direct calls, or with slower callbacks. */
#if defined(MSRSHIM_CAN_TRACE_FAULTS) && defined(CONFIG_XEN_PV) && defined(MSRSHIM_HAVE_PV_READ)
#define MSRSHIM_CAN_TRACE_READS
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && (defined(MSRSHIM_HAVE_DIRECT_BY_OPS) || \
	defined(MSRSHIM_HAVE_DIRECT_MULTI) || defined(MSRSHIM_HAVE_DIRECT_BY_ADDRESS))
#define MSRSHIM_READS_BY_DIRECT_CALL
#else
#define MSRSHIM_READS_BY_CALLBACK
#endif
#endif

#ifdef __ASSEMBLY__
/* Older kernels lack these two macros. ANNOTATE_NOENDBR is needed only with IBT. */
#ifndef CALL_DEPTH_ACCOUNT
#define CALL_DEPTH_ACCOUNT
#endif
#ifndef CONFIG_X86_KERNEL_IBT
#undef ANNOTATE_NOENDBR
#define ANNOTATE_NOENDBR
#endif
#else
#include "compat/kernel.h"
#include "compat/ftrace.h"
#include "compat/msr.h"
#endif

#endif
