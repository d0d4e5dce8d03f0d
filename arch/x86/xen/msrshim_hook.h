/* SPDX-License-Identifier: GPL-2.0-only */
/* What the shim's ways in share. */
#ifndef MSRSHIM_HOOK_H
#define MSRSHIM_HOOK_H

#include <asm/xen/msrshim.h>

#include "read.h"

/* msrshim_entry.S, and what it calls in msrshim_ftrace.c */
void msrshim_entry_read(void);
void msrshim_entry_read_safe(void);
struct msrshim_answer msrshim_answer_read(u32 msr);
struct msrshim_answer msrshim_answer_read_safe(u32 msr, msr_safe_out_t *out);

#endif
