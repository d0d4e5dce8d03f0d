// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each part compiles only if the kernel has the feature that it is named for.
 * Kbuild tries them in order, and writes the results to features.h. A part sees
 * the earlier results. Distributions backport, so a version number would not tell.
 * A part must fail by an error: a packager may switch all warnings off.
 */
#include <linux/types.h>

#include "assert.h"

#define HAS(thing) static_assert(sizeof(typeof(thing) *))
#define HAS_TYPE(thing, type) static_assert(__builtin_types_compatible_p(typeof(thing), type))

#ifdef MSRSHIM_HAVE_PV_CPU_OPS
#define PV_OPS pv_cpu_ops
#else
#define PV_OPS pv_ops.cpu
#endif

#ifdef PROBE_PV_CPU_OPS
#include <asm/paravirt.h>
HAS(pv_cpu_ops);
#endif

#ifdef PROBE_PV_READ_RETURNS_VALUE
#include <asm/paravirt.h>
HAS_TYPE(PV_OPS.read_msr, u64 (*)(u32));
HAS_TYPE(PV_OPS.read_msr_safe, u64 (*)(u32, int *));
#endif

#ifdef PROBE_PV_READ_RETURNS_ERROR
#include <asm/paravirt.h>
HAS_TYPE(PV_OPS.read_msr, u64 (*)(u32));
HAS_TYPE(PV_OPS.read_msr_safe, int (*)(u32, u64 *));
#endif

#ifdef PROBE_WRMSRQ
#include <asm/msr.h>
#ifndef wrmsrq_safe
HAS(wrmsrq_safe);
#endif
#endif

#ifdef PROBE_DIRECT_BY_OPS
#include <linux/ftrace.h>
HAS_TYPE(&register_ftrace_direct, int (*)(struct ftrace_ops *, unsigned long));
HAS_TYPE(&unregister_ftrace_direct, int (*)(struct ftrace_ops *, unsigned long, bool));
#endif

#ifdef PROBE_DIRECT_MULTI
#include <linux/ftrace.h>
HAS_TYPE(&register_ftrace_direct_multi, int (*)(struct ftrace_ops *, unsigned long));
#endif

#ifdef PROBE_DIRECT_BY_ADDRESS
#include <linux/ftrace.h>
HAS_TYPE(&register_ftrace_direct, int (*)(unsigned long, unsigned long));
#endif

#ifdef PROBE_FTRACE_REGS
#include <linux/ftrace.h>
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs) (fregs)
#endif
HAS_TYPE(arch_ftrace_regs((struct ftrace_regs *)NULL)->regs, struct pt_regs);
#endif

#ifdef PROBE_FTRACE_PT_REGS
#include <linux/ftrace.h>
HAS_TYPE(ftrace_func_t,
	 void (*)(unsigned long, unsigned long, struct ftrace_ops *, struct pt_regs *));
#endif

#ifdef PROBE_FTRACE_PERMANENT
#include <linux/ftrace.h>
HAS(FTRACE_OPS_FL_PERMANENT);
#endif

#ifdef PROBE_HRTIMER_SETUP
#include <linux/hrtimer.h>
HAS(hrtimer_setup);
#endif

#ifdef PROBE_LOCKDOWN
#include <linux/security.h>
HAS(security_locked_down);
#endif

#ifdef PROBE_NOFAULT_COPY
#include <linux/uaccess.h>
HAS(copy_from_kernel_nofault);
#endif

#ifdef PROBE_SCHED_EXPEDITED
#include <linux/rcupdate.h>
HAS(synchronize_sched_expedited);
#endif

#ifdef PROBE_SYSFS_EMIT
#include <linux/sysfs.h>
HAS(sysfs_emit);
#endif

#ifdef PROBE_DFL_WQ
#include <linux/workqueue.h>
HAS(system_dfl_wq);
#endif
