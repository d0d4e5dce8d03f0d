// SPDX-License-Identifier: GPL-2.0-only
/* Find out whether Xen refuses a read, by trying it past every hook. */
#include <asm/asm.h>
#include <asm/ptrace.h>

#include "shim.h"

/* In RDI, this marks a read of our own. It is odd, and only that bit is kept after a fault. */
#define OWN_READ	0x6d69687372736d01UL

bool msrshim_raw_read_faults(u32 msr)
{
	unsigned long mark = OWN_READ;

	asm volatile("1: rdmsr; xor %k[mark], %k[mark]\n"
		     "2:\n"
		     _ASM_EXTABLE(1b, 2b)
		     "and $1, %k[mark]"
		     : [mark] "+D" (mark) : "c" (msr) : "rax", "rdx", "cc");
	return mark;
}

bool msrshim_is_own_fault(const struct pt_regs *regs)
{
	return regs->di == OWN_READ;
}
