// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find out whether Xen refuses a read, by executing RDMSR directly.
 *
 * That bypasses the hooks on the paravirt ops, but not the hook on the fault handler. So
 * the read carries a mark in RDI, which tells that hook to neither answer nor count it.
 */
#include <asm/asm.h>
#include <asm/ptrace.h>

#include "shim.h"

/* An arbitrary number that other code is unlikely to have in RDI. Bit 0 must be set. */
#define OWN_READ	0x6d69687372736d01UL

bool msrshim_raw_read_faults(u32 msr)
{
	unsigned long mark = OWN_READ;

	/*
	 * A read that succeeds goes on to the XOR, which zeroes the mark. A fault skips the
	 * XOR. The AND then leaves 1 after a fault and 0 otherwise. Either way the mark is
	 * gone from RDI, where it could hide a later fault in other code.
	 */
	asm volatile("1: rdmsr\n"
		     "   xor %k[mark], %k[mark]\n"
		     "2: and $1, %k[mark]\n"
		     _ASM_EXTABLE(1b, 2b)
		     : [mark] "+D" (mark)
		     : "c" (msr)
		     : "rax", "rdx", "cc");
	return mark;
}

bool msrshim_is_own_fault(const struct pt_regs *regs)
{
	return regs->di == OWN_READ;
}
