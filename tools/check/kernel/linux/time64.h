/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of Linux's header as the driver's pin/chain.h needs in user space. */
#define NSEC_PER_MSEC 1000000L
