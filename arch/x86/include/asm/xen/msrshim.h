/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The hooks of CONFIG_XEN_MSRSHIM
 *
 * The hooks catch MSR reads, and MSR accesses that have faulted, and pass them to
 * the driver in drivers/xen/msrshim, which decides what to do. There are hooks in
 * three places:
 *
 * - the paravirt read ops, which see the kernel's reads before they fault;
 * - fixup_exception(), which sees each access that Xen has refused;
 * - rdmsr_safe_on_cpu() and related functions, which ask another CPU for an access.
 *
 * A built-in driver replaces the paravirt ops, and the other two places call the
 * xen_msrshim_*() functions below. A module reaches all three through ftrace.
 */
#ifndef _ASM_X86_XEN_MSRSHIM_H
#define _ASM_X86_XEN_MSRSHIM_H

#include <linux/jump_label.h>
#include <linux/kernel.h>
#include <linux/types.h>

struct pt_regs;

/*
 * Install the best hooks that this kernel and domain allow, and log any that cannot be
 * installed. A built-in driver must call this before the paravirt call sites are patched.
 */
void msrshim_hooks_install(void);

/* Remove the hooks, and wait until none is running. Only a module can do this. */
void msrshim_hooks_remove(void);

/*
 * Called for each exception in kernel mode, in any context. Returns true if the exception was
 * an MSR read that has now been answered in @regs, and so needs no further handling.
 */
bool msrshim_fixup(struct pt_regs *regs, int trapnr);

/* Pass this to xen_msrshim_note_sender() for a request that goes to several CPUs. */
#define XEN_MSRSHIM_ANY_CPU U32_MAX

#ifdef CONFIG_XEN_MSRSHIM
/* Enabled once the hooks are installed, which happens only under Xen. */
DECLARE_STATIC_KEY_FALSE(xen_msrshim_active);

void xen_msrshim_init_platform(void);
bool msrshim_answer_request(unsigned int cpu, u32 msr, u64 *value, int *err);
void msrshim_note_sender(u32 cpu, u32 msr, unsigned long return_address);

static __always_inline bool xen_msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	return static_branch_unlikely(&xen_msrshim_active) && msrshim_fixup(regs, trapnr);
}

/*
 * Returns true if the result of reading @msr on @cpu is known, so that @cpu need not be asked.
 * The result is then in @value and @err. @err may be NULL.
 */
static __always_inline bool xen_msrshim_answer(unsigned int cpu, u32 msr, u64 *value, int *err)
{
	return static_branch_unlikely(&xen_msrshim_active) &&
	       msrshim_answer_request(cpu, msr, value, err);
}

/* Tell the audit that the calling function is about to ask @cpu for an access to @msr. */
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

/* Like xen_msrshim_answer(), for a caller that wants the value in two halves. */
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
