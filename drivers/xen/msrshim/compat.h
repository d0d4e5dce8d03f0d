/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between kernels, from Linux 4.19 on. The driver is written
 * for the newest, and compat/probe.c finds out what this one has.
 */
#ifndef MSRSHIM_COMPAT_H
#define MSRSHIM_COMPAT_H

#include "features.h"

#if defined(MSRSHIM_HAVE_PV_READ_RETURNS_VALUE) || defined(MSRSHIM_HAVE_PV_READ_RETURNS_ERROR)
#define MSRSHIM_HAVE_PV_READ
#endif

/* A module sees faults through ftrace. */
#if !defined(MSRSHIM_FTRACE_CRASHES) && \
	((defined(MSRSHIM_HAVE_FTRACE_REGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)) || \
	 (defined(MSRSHIM_HAVE_FTRACE_PT_REGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)))
#define MSRSHIM_CAN_TRACE_FAULTS
#endif

/* It sees reads before they fault by a direct call, or else by a slower callback. */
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
/* Mitigations that older kernels lack. The annotation matters only with IBT. */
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
