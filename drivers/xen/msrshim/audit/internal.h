/* SPDX-License-Identifier: GPL-2.0-only */
/* What the audit's files share. */
#ifndef MSRSHIM_AUDIT_INTERNAL_H
#define MSRSHIM_AUDIT_INTERNAL_H

#include <linux/sched.h>

#include "audit.h"
#include "shim/shim.h"

/* What a function on the stack has to do with an MSR access. */
enum msrshim_role {
	ROLE_CALLER,		/* it wants the access */
	ROLE_HELPER,		/* it makes the access for its caller */
	ROLE_READ_OP,		/* a helper, and one that only a paravirt read goes through */
	ROLE_DISPATCHER,	/* it runs the access for another CPU */
	ROLE_DEVICE,		/* /dev/cpu/N/msr, which makes it for a program */
};

/* Padded with NULs, so that it can be compared a word at a time. */
union msrshim_name {
	char text[MSRSHIM_CALLER_LEN];
	u64 words[MSRSHIM_CALLER_LEN / sizeof(u64)];
};

struct msrshim_symbol {
	unsigned long address, looked_up;
	enum msrshim_role role;
	union msrshim_name name;
};

struct msrshim_sender {
	u32 cpu, msr;
	unsigned long return_address, when;
	char comm[TASK_COMM_LEN];
};

struct msrshim_refusal {
	u32 msr;
	bool write;
	bool by_read_op;	/* so a rule would have seen it before the fault */
	union msrshim_name caller;
};

struct msrshim_meter {
	unsigned long since, warned;
	unsigned int count;
};

/* All of these need the audit's lock. */

/* symbol.c */
const struct msrshim_symbol *msrshim_symbol_at(unsigned long address);

/* sender.c */
bool msrshim_find_sender(u32 msr, struct msrshim_sender *sender);

/* caller.c */
void msrshim_name_caller(struct pt_regs *regs, struct msrshim_refusal *refusal);

/* storm.c */
void msrshim_meter_refusal(struct msrshim_meter *meter, const struct msrshim_refusal *refusal);

#endif
