/* SPDX-License-Identifier: GPL-2.0-only */
/* The ftrace callback for rdmsr_safe_on_cpu() and related functions. */
#ifndef MSRSHIM_FTRACE_REQUEST_H
#define MSRSHIM_FTRACE_REQUEST_H

#include "compat.h"

#ifdef MSRSHIM_CAN_TRACE_FAULTS
void msrshim_on_request(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs);
#endif

#endif
