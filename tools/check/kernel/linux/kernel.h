/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of Linux's header as the driver's pin/cycles.c and pin/chain.h need in user space. */
#ifndef CHECK_LINUX_KERNEL_H
#define CHECK_LINUX_KERNEL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h>

#define u32 uint32_t
#define u64 uint64_t

#define S32_MAX		INT32_MAX
#define U32_MAX		UINT32_MAX

#ifndef __always_inline
#define __always_inline inline
#endif

#define min			MIN
#define max			MAX
#define min_t(type, a, b)	MIN((type)(a), (type)(b))
#define DIV_ROUND_CLOSEST(a, b)	(((a) + (b) / 2) / (b))

#endif
