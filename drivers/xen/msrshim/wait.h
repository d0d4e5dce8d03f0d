/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A lock whose wait ends. A real-time task can keep the owner of a lock from
 * running for good, and of the kernel's locks only a semaphore has a time-out.
 */
#ifndef MSRSHIM_WAIT_H
#define MSRSHIM_WAIT_H

#include <linux/jiffies.h>
#include <linux/sched/signal.h>
#include <linux/semaphore.h>

/* How long to go on trying while Xen or dom0 is busy. */
#define MSRSHIM_BUSY_TIMEOUT	(5 * HZ)
/* How long to wait for another's repair or measurement. */
#define MSRSHIM_TURN_TIMEOUT	(30 * HZ)

/* Returns 0; -EBUSY after @timeout jiffies; or -EINTR for a signal that would end @state. */
static inline int msrshim_lock(struct semaphore *lock, unsigned int state, unsigned long timeout)
{
	unsigned long deadline = jiffies + timeout;

	while (down_timeout(lock, min_t(unsigned long, timeout, HZ / 2))) {
		if (signal_pending_state(state, current))
			return -EINTR;
		if (time_after_eq(jiffies, deadline))
			return -EBUSY;
	}
	return 0;
}

#endif
