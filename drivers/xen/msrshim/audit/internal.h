/* SPDX-License-Identifier: GPL-2.0-only */
/* What the audit's files share. */
#ifndef MSRSHIM_AUDIT_INTERNAL_H
#define MSRSHIM_AUDIT_INTERNAL_H

#include <linux/sched.h>

#include "audit.h"
#include "shim/shim.h"

/**
 * struct msrshim_sender - a note of who asked another CPU for an MSR access
 * @nr: the serial number of the note; it is stored last, once the note is complete
 * @cpu: the CPU that was asked, or MSRSHIM_ANY
 * @msr: the register, or MSRSHIM_ANY
 * @return_address: an address in the function that asked
 * @when: the time of the request, in jiffies
 * @comm: the name of the task that asked
 */
struct msrshim_sender {
	u32 nr;
	u32 cpu;
	u32 msr;
	unsigned long return_address;
	unsigned long when;
	char comm[TASK_COMM_LEN];
};

/* The part that a function on the stack plays in an MSR access. */
enum msrshim_role {
	MSRSHIM_ROLE_CALLER,	/* wants the access, and is named in the audit */
	MSRSHIM_ROLE_HELPER,	/* makes the access for its caller, like rdmsrq_safe() */
	MSRSHIM_ROLE_REQUEST,	/* makes the access for the sender of a request */
	MSRSHIM_ROLE_DEVICE,	/* serves /dev/cpu/N/msr, and so acts for a program */
};

struct msrshim_function {
	enum msrshim_role role;
	u32 hash;		/* of @name */
	char name[MSRSHIM_CALLER_LEN];	/* as %ps prints it, with the module */
};

/* Who wanted an access. The pointers are valid only until audit_lock is dropped. */
struct msrshim_caller {
	u64 id;			/* a hash of the name, which is quicker to compare */
	const char *function;	/* the name of a kernel function, or NULL for a program */
	const char *comm;	/* the name of a program, which may hold any bytes */
};

/* sender.c */
const struct msrshim_sender *msrshim_next_sender(u32 msr, unsigned int *age);

/* All functions below must be called with audit_lock held, which records.c takes. */

/*
 * site.c. The result is valid until the next call of either function. It is NULL if too many
 * new sites have been looked up in this second.
 */
const struct msrshim_function *msrshim_function_behind(struct pt_regs *regs);
const struct msrshim_function *msrshim_function_at(unsigned long address);

/* caller.c */
bool msrshim_find_caller(struct pt_regs *regs, u32 msr, struct msrshim_caller *caller);
void msrshim_name_caller(const struct msrshim_caller *caller, char *name);

#endif
