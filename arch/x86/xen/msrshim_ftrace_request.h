/* SPDX-License-Identifier: GPL-2.0-only */
/* A module's hook on requests, for msrshim_ftrace.c to attach. */
#ifndef MSRSHIM_FTRACE_REQUEST_H
#define MSRSHIM_FTRACE_REQUEST_H

#include "compat.h"

#ifdef MSRSHIM_CAN_TRACE_FAULTS
void msrshim_on_request(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs);
#endif

#endif
