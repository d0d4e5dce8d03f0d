// SPDX-License-Identifier: GPL-2.0-only
/* An MSR instruction that faulted: answer it if no earlier hook could, or else audit it. */
#include <linux/uaccess.h>
#include <asm/ptrace.h>
#include <asm/traps.h>
#include <asm/xen/msrshim.h>

#include "audit/audit.h"
#include "shim/shim.h"

#define INSN_RDMSR	"\x0f\x32"
#define INSN_WRMSR	"\x0f\x30"
#define INSN_DS_WRMSR	"\x3e\x0f\x30"
#define INSN_WRMSRNS	"\x0f\x01\xc6"

#define insn_is(bytes, insn) (!memcmp(bytes, insn, sizeof(insn) - 1))

bool msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	bool answering = msrshim_hook == MSRSHIM_HOOK_FIXUP;
	bool auditing = IS_ENABLED(CONFIG_XEN_MSRSHIM_AUDIT) && READ_ONCE(msrshim_audit_enabled);
	u32 msr = regs->cx;
	u8 insn[4];
	bool write;

	if (trapnr != X86_TRAP_GP || (!answering && !auditing) || msrshim_is_own_fault(regs) ||
	    copy_from_kernel_nofault(insn, (const void *)regs->ip, sizeof(insn)))
		return false;

	write = !insn_is(insn, INSN_RDMSR);
	if (write && !insn_is(insn, INSN_WRMSR) && !insn_is(insn, INSN_DS_WRMSR) &&
	    !insn_is(insn, INSN_WRMSRNS))
		return false;

	if (answering && !write) {
		struct msrshim_answer answer = msrshim_read(msr, false);

		/* The kernel's own handling of the fault is the failure that the rule asks for. */
		if (answer.err)
			return false;
		if (answer.given) {
			regs->ax = lower_32_bits(answer.value);
			regs->dx = upper_32_bits(answer.value);
			regs->ip += sizeof(INSN_RDMSR) - 1;
			return true;
		}
	}

	if (auditing)
		msrshim_audit(regs, msr, write);
	return false;
}
