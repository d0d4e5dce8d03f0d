// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tests for the features of the target kernel. This file is never linked into the driver.
 *
 * For each PROBE_X below, in order, Kbuild compiles this file with -DPROBE_X. If that
 * succeeds, it defines MSRSHIM_HAVE_X in features.h and for the later tests. A version number
 * would not do, because distributions backport features.
 *
 * A test must fail with an error and not a warning, since a packager may turn warnings off.
 */
#include <linux/ftrace.h>
#include <linux/hrtimer.h>
#include <linux/kobject.h>
#include <linux/security.h>
#include <linux/syscore_ops.h>
#include <asm/msr.h>

/* Compiles only if @condition is true. */
#define HOLDS(condition) char holds[(condition) ? 1 : -1]
/* Compiles only if @thing is declared. */
#define HAS(thing) HOLDS(sizeof(typeof(thing) *))
/* True if @thing has this @type. */
#define IS(thing, type) __builtin_types_compatible_p(typeof(thing), type)

#ifdef MSRSHIM_HAVE_PV_CPU_OPS
#define PV_OPS pv_cpu_ops
#else
#define PV_OPS pv_ops.cpu
#endif
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs) (fregs)
#endif

#if defined(PROBE_PV_CPU_OPS)
HAS(pv_cpu_ops);
#elif defined(PROBE_PV_READ_RETURNS_VALUE)
HOLDS(IS(PV_OPS.read_msr, u64 (*)(u32)) && IS(PV_OPS.read_msr_safe, u64 (*)(u32, int *)));
#elif defined(PROBE_PV_READ_RETURNS_ERROR)
HOLDS(IS(PV_OPS.read_msr, u64 (*)(u32)) && IS(PV_OPS.read_msr_safe, int (*)(u32, u64 *)));
#elif defined(PROBE_WRMSRQ) && !defined(wrmsrq_safe)
HAS(wrmsrq_safe);
#elif defined(PROBE_ON_CPU_HALVES)
HAS(rdmsr_on_cpu);
#elif defined(PROBE_SAFE_ON_CPU_HALVES)
HAS(rdmsr_safe_on_cpu);
#elif defined(PROBE_DIRECT_BY_OPS)
HOLDS(IS(&unregister_ftrace_direct, int (*)(struct ftrace_ops *, unsigned long, bool)));
#elif defined(PROBE_DIRECT_MULTI)
HOLDS(IS(&register_ftrace_direct_multi, int (*)(struct ftrace_ops *, unsigned long)));
#elif defined(PROBE_DIRECT_BY_ADDRESS)
HOLDS(IS(&register_ftrace_direct, int (*)(unsigned long, unsigned long)));
#elif defined(PROBE_FTRACE_REGS)
HOLDS(IS(arch_ftrace_regs((struct ftrace_regs *)NULL)->regs, struct pt_regs));
#elif defined(PROBE_FTRACE_PT_REGS)
HOLDS(IS(ftrace_func_t,
	 void (*)(unsigned long, unsigned long, struct ftrace_ops *, struct pt_regs *)));
#elif defined(PROBE_FTRACE_PERMANENT)
HAS(FTRACE_OPS_FL_PERMANENT);
#elif defined(PROBE_HRTIMER_SETUP)
HAS(hrtimer_setup);
#elif defined(PROBE_LOCKDOWN)
HAS(security_locked_down);
#elif defined(PROBE_SCHED_EXPEDITED)
HAS(synchronize_sched_expedited);
#elif defined(PROBE_SYSFS_EMIT)
HAS(sysfs_emit);
#elif defined(PROBE_SYSCORE)
HAS(register_syscore);
#endif
