/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the rest of the kernel calls a built-in CONFIG_XEN_MSRSHIM. */
#ifndef _ASM_X86_XEN_MSRSHIM_H
#define _ASM_X86_XEN_MSRSHIM_H

#include <linux/jump_label.h>
#include <linux/types.h>

struct pt_regs;

bool msrshim_fixup(struct pt_regs *regs, int trapnr);

#ifdef CONFIG_XEN_MSRSHIM
DECLARE_STATIC_KEY_FALSE(xen_msrshim_active);

void xen_msrshim_init_platform(void);

static __always_inline bool xen_msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	return static_branch_unlikely(&xen_msrshim_active) && msrshim_fixup(regs, trapnr);
}
#else
static inline void xen_msrshim_init_platform(void) {}
static inline bool xen_msrshim_fixup(struct pt_regs *regs, int trapnr) { return false; }
#endif

#endif
