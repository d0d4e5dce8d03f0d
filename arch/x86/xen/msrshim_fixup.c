// SPDX-License-Identifier: GPL-2.0-only
/* An MSR instruction that faulted: count it, and answer it if no earlier hook could. */
#include <asm/traps.h>
#include <asm/xen/msrshim.h>

#include "audit/audit.h"
#include "shim/shim.h"

/* Their bytes, as a little-endian number. */
#define INSN_RDMSR	0x320f
#define INSN_WRMSR	0x300f
#define INSN_DS_WRMSR	0x300f3e
#define INSN_WRMSRNS	0xc6010f

/* Or 0, after a wild jump. copy_from_kernel_nofault() would add 2% to each fault. */
static u32 three_bytes_at(unsigned long ip)
{
	u32 bytes = 0;

	asm volatile("1: movl (%1), %0\n2:\n" _ASM_EXTABLE(1b, 2b) : "+r" (bytes) : "r" (ip));
	return bytes & 0xffffff;
}

bool msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	u32 insn = trapnr == X86_TRAP_GP ? three_bytes_at(regs->ip) : 0, msr = regs->cx;
	bool write = (u16)insn == INSN_WRMSR || insn == INSN_DS_WRMSR || insn == INSN_WRMSRNS;

	if ((!write && (u16)insn != INSN_RDMSR) || msrshim_is_own_fault(regs))
		return false;

	msrshim_count_refusal(regs, msr, write);
	if (msrshim_hook == MSRSHIM_HOOK_FIXUP && !write) {
		struct msrshim_answer answer = msrshim_read_after_fault(msr);

		/* The kernel's own handling of the fault is the failure that the rule asks for. */
		if (answer.err)
			return false;
		if (answer.given) {
			regs->ax = lower_32_bits(answer.value);
			regs->dx = upper_32_bits(answer.value);
			regs->ip += sizeof(u16);
			return true;
		}
	}

	if (READ_ONCE(msrshim_audit_enabled))
		msrshim_audit(regs, msr, write);
	return false;
}
