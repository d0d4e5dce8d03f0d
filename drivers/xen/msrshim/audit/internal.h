/* SPDX-License-Identifier: GPL-2.0-only */
/* What the audit's files share. */
#ifndef MSRSHIM_AUDIT_INTERNAL_H
#define MSRSHIM_AUDIT_INTERNAL_H

#include <linux/sched.h>

#include "audit.h"
#include "shim/shim.h"

/* A note of who asked @cpu for an access to @msr. */
struct msrshim_sender {
	u32 nr;				/* counts all notes */
	u32 cpu, msr;			/* either may be MSRSHIM_ANY */
	unsigned long return_address;	/* in the function that asked */
	unsigned long when;		/* in jiffies */
	char comm[TASK_COMM_LEN];
};

/* What a function has to do with an MSR access. */
enum msrshim_role {
	MSRSHIM_ROLE_CALLER,	/* it wants the access */
	MSRSHIM_ROLE_HELPER,	/* it makes the access for its caller */
	MSRSHIM_ROLE_REQUEST,	/* it makes the access for whoever sent a request */
	MSRSHIM_ROLE_DEVICE,	/* /dev/cpu/N/msr, which makes it for a program */
};

struct msrshim_function {
	enum msrshim_role role;
	u32 hash;		/* of @name */
	char name[MSRSHIM_CALLER_LEN];
};

/* Who made an access. This is valid only until the audit's lock is dropped. */
struct msrshim_caller {
	u64 id;			/* stands for the name, and is quicker to compare */
	const char *function;	/* NULL for a program */
	const char *comm;	/* a program's name, as the program chose it */
};

/* sender.c */
const struct msrshim_sender *msrshim_next_sender(u32 msr, unsigned int *age);

/* The rest needs the audit's lock. */

/* site.c: these return NULL if too many new places have faulted in this second. */
const struct msrshim_function *msrshim_function_behind(struct pt_regs *regs);
const struct msrshim_function *msrshim_function_at(unsigned long address);

/* caller.c */
bool msrshim_find_caller(struct pt_regs *regs, u32 msr, struct msrshim_caller *caller);
void msrshim_name_caller(const struct msrshim_caller *caller, char *name);

#endif
