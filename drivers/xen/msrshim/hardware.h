/* SPDX-License-Identifier: GPL-2.0-only */
/* What several layers know of the CPUs. */
#ifndef MSRSHIM_HARDWARE_H
#define MSRSHIM_HARDWARE_H

#include <linux/types.h>
#include <asm/msr-index.h>

#define MSRSHIM_EPB_MAX		15

/* A speedup is the speed after a write in percent of before, or 0 if that is not known. */
#define SPEEDUP_UNKNOWN		0
#define SPEEDUP_NONE		100

/* Where a pCPU is. @threads is how many a core has, or 0 if none of this is known. */
struct msrshim_topology {
	u32 package, core, threads;
};

#endif
