// SPDX-License-Identifier: GPL-2.0-only
/*
 * The hook on the exception handler. It counts each MSR access that has faulted. Where there
 * is no hook on the paravirt read ops, it also applies the rules to reads that have faulted.
 */
#include <asm/traps.h>
#include <asm/xen/msrshim.h>

#include "audit/audit.h"
#include "shim/shim.h"

/* The bytes of each instruction, as a little-endian number. */
#define INSN_RDMSR	0x320f
#define INSN_WRMSR	0x300f
#define INSN_DS_WRMSR	0x300f3e	/* with a DS prefix, to pad it to the length of WRMSRNS */
#define INSN_WRMSRNS	0xc6010f

#define RDMSR_LENGTH	2

/*
 * Returns 0 if @ip cannot be read, as after a wild jump. copy_from_kernel_nofault() would do
 * the same, but adds 2% to the cost of each fault.
 */
static u32 three_bytes_at(unsigned long ip)
{
	u32 bytes = 0;

	asm volatile("1: movl (%[ip]), %[bytes]\n"
		     "2:\n"
		     _ASM_EXTABLE(1b, 2b)
		     : [bytes] "+r" (bytes)
		     : [ip] "r" (ip));
	return bytes & 0xffffff;
}

static bool is_msr_read(u32 insn)
{
	return (u16)insn == INSN_RDMSR;
}

static bool is_msr_write(u32 insn)
{
	return (u16)insn == INSN_WRMSR || insn == INSN_DS_WRMSR || insn == INSN_WRMSRNS;
}

/* Make it look as if the RDMSR that faulted had returned @value. */
static void complete_read(struct pt_regs *regs, u64 value)
{
	regs->ax = lower_32_bits(value);
	regs->dx = upper_32_bits(value);
	regs->ip += RDMSR_LENGTH;
}

bool msrshim_fixup(struct pt_regs *regs, int trapnr)
{
	u32 insn, msr;
	bool write;

	if (trapnr != X86_TRAP_GP)
		return false;
	insn = three_bytes_at(regs->ip);
	msr = regs->cx;
	write = is_msr_write(insn);
	if (!write && !is_msr_read(insn))
		return false;
	if (msrshim_is_own_fault(regs))
		return false;

	msrshim_count_refusal(regs, msr, write);
	if (msrshim_hook == MSRSHIM_HOOK_FIXUP && !write) {
		struct msrshim_answer answer = msrshim_read_after_fault(msr);

		/* For a fail rule, the kernel's own handling of the fault gives the failure. */
		if (answer.err)
			return false;
		if (answer.given) {
			complete_read(regs, answer.value);
			return true;
		}
	}

	if (READ_ONCE(msrshim_audit_enabled))
		msrshim_audit(regs, msr, write);
	return false;
}
