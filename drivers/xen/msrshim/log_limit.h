/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keep something that happens again and again from filling the kernel log.
 *
 * Linux's pr_*_ratelimited() will not do for that. It allows ten lines every five seconds,
 * and follows them with a warning that names only a C function.
 */
#ifndef MSRSHIM_LOG_LIMIT_H
#define MSRSHIM_LOG_LIMIT_H

#include <linux/ratelimit.h>

#define MSRSHIM_LOG_INTERVAL	(600 * HZ)
#define MSRSHIM_LOG_LINES	10

/*
 * Initialize the struct ratelimit_state @name to allow @lines in each interval. The flag turns
 * off the warning about dropped lines. It is set here because, in recent kernels, a call of
 * ratelimit_set_flags() also starts a new interval.
 */
#define MSRSHIM_LOG_LIMIT(name, lines) \
	RATELIMIT_STATE_INIT_FLAGS(name, MSRSHIM_LOG_INTERVAL, lines, RATELIMIT_MSG_ON_RELEASE)

#endif
