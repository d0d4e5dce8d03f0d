/* SPDX-License-Identifier: GPL-2.0-only */
/* What the audit's files share. */
#ifndef MSRSHIM_AUDIT_INTERNAL_H
#define MSRSHIM_AUDIT_INTERNAL_H

#include <linux/sched.h>

#include "audit.h"
#include "shim/shim.h"

struct msrshim_sender {
	u32 nr, cpu, msr;
	unsigned long return_address, when;
	char comm[TASK_COMM_LEN];
};

const struct msrshim_sender *msrshim_next_sender(u32 msr, unsigned int *age);
void msrshim_name_caller(const struct pt_regs *regs, u32 msr, char *name);

#endif
