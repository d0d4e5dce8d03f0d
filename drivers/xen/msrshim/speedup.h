/* SPDX-License-Identifier: GPL-2.0-only */
/* A speedup is a CPU's speed without its throttling, in percent of the speed with it. */
#ifndef MSRSHIM_SPEEDUP_H
#define MSRSHIM_SPEEDUP_H

#define SPEEDUP_UNKNOWN		0
#define SPEEDUP_NONE		100

#endif
