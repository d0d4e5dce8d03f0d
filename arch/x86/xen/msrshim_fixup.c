// SPDX-License-Identifier: GPL-2.0-only
/* An MSR instruction that faulted: answer it if no earlier hook could, or else audit it. */
#include <linux/uaccess.h>
#include <asm/asm.h>
#include <asm/ptrace.h>
#include <asm/trapnr.h>

#include "msrshim_hook.h"

#define INSN_RDMSR	"\x0f\x32"
#define INSN_WRMSR	"\x0f\x30"
#define INSN_DS_WRMSR	"\x3e\x0f\x30"
#define INSN_WRMSRNS	"\x0f\x01\xc6"

/* In RDI, it marks a read of our own. It is odd, and only that bit outlives a fault. */
#define OWN_READ	0x6d69687372736d01UL

/* Past every hook, and unseen by the audit. */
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

#define insn_is(bytes, insn) (!memcmp(bytes, insn, sizeof(insn) - 1))

/* True if @regs now hold the result, and the exception needs no more handling. */
bool msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	struct msrshim_answer answer = {};
	u32 msr = regs->cx;
	u8 insn[3];

	if (trapnr != X86_TRAP_GP || regs->di == OWN_READ ||
	    copy_from_kernel_nofault(insn, (const void *)regs->ip, sizeof(insn)))
		return false;

	if (insn_is(insn, INSN_RDMSR)) {
		if (msrshim_hook == MSRSHIM_HOOK_FIXUP)
			answer = msrshim_read(msr);
		if (answer.given) {
			regs->ax = lower_32_bits(answer.value);
			regs->dx = upper_32_bits(answer.value);
			regs->ip += sizeof(INSN_RDMSR) - 1;
			return true;
		}
		msrshim_audit(regs, msr, false);
	} else if (insn_is(insn, INSN_WRMSR) || insn_is(insn, INSN_DS_WRMSR) ||
		   insn_is(insn, INSN_WRMSRNS)) {
		msrshim_audit(regs, msr, true);
	}
	return false;
}
