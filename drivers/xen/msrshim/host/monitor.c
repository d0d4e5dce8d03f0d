// SPDX-License-Identifier: GPL-2.0-only
/*
 * Get from "the routes may have changed" to a context that can sleep. A forwarded
 * read can find its route gone in an NMI, where only irq_work may be queued.
 */
#include <linux/irq_work.h>
#include <linux/rcupdate.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "internal.h"

struct workqueue_struct *msrshim_wq;

static void (*handler)(void);
static atomic_t nr_kicks;
static int nr_handled;
static DECLARE_WAIT_QUEUE_HEAD(waiters);

static void run_handler(struct work_struct *work)
{
	typeof(handler) fn = READ_ONCE(handler);
	int kicks = atomic_read(&nr_kicks);

	if (!fn || kicks == nr_handled)
		return;
	fn();
	WRITE_ONCE(nr_handled, kicks);
	wake_up_all(&waiters);
}

static DECLARE_WORK(monitor_work, run_handler);

static void queue_handler(struct irq_work *work)
{
	queue_work(msrshim_wq, &monitor_work);
}

static DEFINE_IRQ_WORK(monitor_irq_work, queue_handler);

/* Any context. A kick that comes before there is a handler waits for one. */
void msrshim_monitor_kick(void)
{
	preempt_disable_notrace();
	atomic_inc_return(&nr_kicks);
	if (READ_ONCE(handler))
		irq_work_queue(&monitor_irq_work);
	preempt_enable_notrace();
}

int msrshim_host_rescan(void)
{
	long left;
	int kicks;

	msrshim_monitor_kick();
	kicks = atomic_read(&nr_kicks);
	left = wait_event_interruptible_timeout(waiters, !READ_ONCE(handler) ||
						READ_ONCE(nr_handled) - kicks >= 0,
						MSRSHIM_TURN_TIMEOUT);
	return left ? min(left, 0L) : -EBUSY;
}

/* After NULL, the earlier handler is not running and nothing is queued. */
void msrshim_monitor_set(void (*fn)(void))
{
	xchg(&handler, fn);
	if (fn) {
		queue_handler(NULL);
	} else {
		synchronize_rcu_expedited();	/* a real-time task can stall the plain kind */
		irq_work_sync(&monitor_irq_work);
		wake_up_all(&waiters);
	}
	flush_work(&monitor_work);
}

/* The kernel's freezable queues are per CPU, where a real-time task can stop work for good. */
int __init msrshim_monitor_init(void)
{
	msrshim_wq = alloc_workqueue("msrshim", WQ_UNBOUND | WQ_FREEZABLE, 0);
	return msrshim_wq ? 0 : -ENOMEM;
}

void msrshim_monitor_exit(void)
{
	destroy_workqueue(msrshim_wq);
}
