// SPDX-License-Identifier: GPL-2.0-only
/* Waits that end, and work that any context can ask for. */
#include <linux/sched/signal.h>
#include <linux/wait.h>

#include "compat.h"
#include "work.h"

struct workqueue_struct *msrshim_wq;

static DECLARE_WAIT_QUEUE_HEAD(lock_waiters);

/*
 * A real-time task can keep the owner of @lock from running for good, so give up
 * with -EBUSY after @timeout jiffies. A signal gives -EINTR.
 */
int msrshim_lock(struct mutex *lock, unsigned long timeout)
{
	long left;

	/* lockdep learns no order from a trylock. */
	might_lock(lock);
	left = wait_event_interruptible_timeout(lock_waiters, mutex_trylock(lock), timeout);
	if (left < 0)
		return -EINTR;
	return left ? 0 : -EBUSY;
}

void msrshim_unlock(struct mutex *lock)
{
	mutex_unlock(lock);
	wake_up_all(&lock_waiters);
}

static void queue_alarm(struct irq_work *irq_work)
{
	queue_work(msrshim_wq, &container_of(irq_work, struct msrshim_alarm, irq_work)->work);
}

/* @fn also runs if the alarm was raised before this. */
void __init msrshim_alarm_start(struct msrshim_alarm *alarm, work_func_t fn)
{
	INIT_WORK(&alarm->work, fn);
	init_irq_work(&alarm->irq_work, queue_alarm);
	xchg(&alarm->started, true);
	if (READ_ONCE(alarm->raised))
		queue_alarm(&alarm->irq_work);
}

/* For any context. An NMI may queue nothing but irq_work. */
void msrshim_alarm_raise(struct msrshim_alarm *alarm)
{
	preempt_disable_notrace();
	xchg(&alarm->raised, true);
	if (READ_ONCE(alarm->started))
		irq_work_queue(&alarm->irq_work);
	preempt_enable_notrace();
}

void msrshim_alarm_stop(struct msrshim_alarm *alarm)
{
	WRITE_ONCE(alarm->started, false);
	synchronize_rcu_expedited();	/* a real-time task can stall the plain kind */
	irq_work_sync(&alarm->irq_work);
	cancel_work_sync(&alarm->work);
}
