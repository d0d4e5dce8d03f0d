// SPDX-License-Identifier: GPL-2.0-only
/* The driver's workqueue, mutex locking with a timeout, and alarms. */
#include <linux/sched/signal.h>
#include <linux/wait.h>

#include "compat.h"
#include "work.h"

struct workqueue_struct *msrshim_wq;

static DECLARE_WAIT_QUEUE_HEAD(lock_waiters);

/*
 * Take @lock, and return 0. Returns -EBUSY after @timeout jiffies, or -EINTR after a signal.
 * The timeout is needed because a real-time task can keep the lock's owner from running for
 * ever. Release the lock with msrshim_unlock(), which wakes the waiters.
 */
int msrshim_lock(struct mutex *lock, unsigned long timeout)
{
	long left;

	/* lockdep does not check the order of a trylock, so tell it that this call may wait. */
	might_lock(lock);
	left = wait_event_interruptible_timeout(lock_waiters, mutex_trylock(lock), timeout);
	if (left < 0)
		return -EINTR;
	if (!left)
		return -EBUSY;
	return 0;
}

void msrshim_unlock(struct mutex *lock)
{
	mutex_unlock(lock);
	wake_up_all(&lock_waiters);
}

static void queue_alarm(struct irq_work *irq_work)
{
	struct msrshim_alarm *alarm = container_of(irq_work, struct msrshim_alarm, irq_work);

	queue_work(msrshim_wq, &alarm->work);
}

/* Have @fn run each time @alarm is raised. If it has been raised already, @fn is queued now. */
void __init msrshim_alarm_start(struct msrshim_alarm *alarm, work_func_t fn)
{
	INIT_WORK(&alarm->work, fn);
	init_irq_work(&alarm->irq_work, queue_alarm);

	/*
	 * xchg() is a full barrier. It publishes the initialization above. It also orders this
	 * store of "started" before the load of "raised", as msrshim_alarm_raise() does the other
	 * way round. So if the two race, at least one sees the other's store and queues the work.
	 */
	xchg(&alarm->started, true);
	if (READ_ONCE(alarm->raised))
		queue_alarm(&alarm->irq_work);
}

/* Works in any context. An NMI must not call queue_work(), so this goes through an irq_work. */
void msrshim_alarm_raise(struct msrshim_alarm *alarm)
{
	/* This is the RCU read-side section that msrshim_alarm_stop() waits for. */
	preempt_disable_notrace();
	/* xchg() is a full barrier, which pairs with the one in msrshim_alarm_start(). */
	xchg(&alarm->raised, true);
	if (READ_ONCE(alarm->started))
		irq_work_queue(&alarm->irq_work);
	preempt_enable_notrace();
}

/* Once this returns, the work is not running and will not run again. */
void msrshim_alarm_stop(struct msrshim_alarm *alarm)
{
	WRITE_ONCE(alarm->started, false);
	/*
	 * Wait for each msrshim_alarm_raise() that may have seen "started" as true. The grace
	 * period is expedited because a real-time task can stall a normal one.
	 */
	synchronize_rcu_expedited();
	irq_work_sync(&alarm->irq_work);
	cancel_work_sync(&alarm->work);
}
