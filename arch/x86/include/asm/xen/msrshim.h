/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The hooks of CONFIG_XEN_MSRSHIM
 *
 * A hook brings MSR reads, and MSR accesses that faulted, to the shim in
 * drivers/xen/msrshim. It has no policy. Built in, the shim takes the place of
 * the paravirt read ops, and the kernel calls the xen_msrshim_ functions below.
 * A module gets at the same places through ftrace.
 */
#ifndef _ASM_X86_XEN_MSRSHIM_H
#define _ASM_X86_XEN_MSRSHIM_H

#include <linux/jump_label.h>
#include <linux/kernel.h>
#include <linux/types.h>

struct pt_regs;

/* The best that this kernel and domain allow. Built in, before the call sites are patched. */
void msrshim_hooks_install(void);

/* Remove a module's hooks, and wait until none is running. */
void msrshim_hooks_remove(void);

/* For each exception in the kernel. True if it was a read whose result @regs now hold. */
bool msrshim_fixup(struct pt_regs *regs, int trapnr);

/* For xen_msrshim_note_sender(), where a request is for several CPUs. */
#define XEN_MSRSHIM_ANY_CPU U32_MAX

#ifdef CONFIG_XEN_MSRSHIM
DECLARE_STATIC_KEY_FALSE(xen_msrshim_active);

void xen_msrshim_init_platform(void);
bool msrshim_answer_request(unsigned int cpu, u32 msr, u64 *value, int *err);
void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address);

static __always_inline bool xen_msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	return static_branch_unlikely(&xen_msrshim_active) && msrshim_fixup(regs, trapnr);
}

/*
 * True if the result of reading @msr on @cpu is known, so that @cpu need not be asked.
 * The result is then in @value and, unless that is NULL, in @err.
 */
static __always_inline bool xen_msrshim_answer(unsigned int cpu, u32 msr, u64 *value, int *err)
{
	return static_branch_unlikely(&xen_msrshim_active) &&
	       msrshim_answer_request(cpu, msr, value, err);
}

/* The function that calls this is about to ask @cpu for an access to @msr. */
static __always_inline void xen_msrshim_note_sender(u32 cpu, u32 msr)
{
	if (IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT) && static_branch_unlikely(&xen_msrshim_active))
		msrshim_note_sender(cpu, msr, _RET_IP_);
}
#else
static inline void xen_msrshim_init_platform(void) {}
static inline bool xen_msrshim_fixup(struct pt_regs *regs, int trapnr) { return false; }
static inline void xen_msrshim_note_sender(u32 cpu, u32 msr) {}

static inline bool xen_msrshim_answer(unsigned int cpu, u32 msr, u64 *value, int *err)
{
	return false;
}
#endif

/* As xen_msrshim_answer(), for a caller that wants the value in two halves. */
static __always_inline bool xen_msrshim_answer_halves(unsigned int cpu, u32 msr, u32 *low,
						      u32 *high, int *err)
{
	u64 value;

	if (!xen_msrshim_answer(cpu, msr, &value, err))
		return false;
	*low = lower_32_bits(value);
	*high = upper_32_bits(value);
	return true;
}

#endif
