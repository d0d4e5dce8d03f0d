/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A speedup is a CPU's speed without throttling, as a percentage of its speed with throttling.
 * A CPU that runs twice as fast after a repair has a speedup of 200.
 */
#ifndef MSRSHIM_SPEEDUP_H
#define MSRSHIM_SPEEDUP_H

#define SPEEDUP_UNKNOWN		0	/* it was not measured, or the measurement failed */
#define SPEEDUP_NONE		100	/* the CPU is as fast as before */

#endif
