/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of Linux's header as the driver's pin/chain.h needs in user space. */
#ifndef CHECK_ASM_TSC_H
#define CHECK_ASM_TSC_H

#include <linux/kernel.h>

/* The time stamp counter, read after all earlier instructions have finished. */
static __always_inline u64 rdtsc_ordered(void)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdtsc();
}

#endif
