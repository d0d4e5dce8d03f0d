/* SPDX-License-Identifier: GPL-2.0-only */
/* The driver's workqueue, mutex locking with a timeout, and alarms. */
#ifndef MSRSHIM_WORK_H
#define MSRSHIM_WORK_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

/* How long to retry while Xen or dom0 is busy. */
#define MSRSHIM_BUSY_TIMEOUT	(5 * HZ)
/* How long to wait for another task's repair or measurement. */
#define MSRSHIM_TURN_TIMEOUT	(30 * HZ)

/**
 * struct msrshim_alarm - work that can be requested from any context, even in early boot
 * @irq_work: queues @work, since the context that raises the alarm may not be allowed to
 * @work: runs the function that was given to msrshim_alarm_start()
 * @started: @irq_work and @work are initialized and may be queued
 * @raised: the alarm has been raised at least once; never cleared
 *
 * A lower layer raises an alarm without knowing which function of a higher layer will run.
 */
struct msrshim_alarm {
	struct irq_work irq_work;
	struct work_struct work;
	bool started;
	bool raised;
};

/* Unbound and freezable. main.c creates and destroys it. */
extern struct workqueue_struct *msrshim_wq;

int msrshim_lock(struct mutex *lock, unsigned long timeout);
void msrshim_unlock(struct mutex *lock);

void msrshim_alarm_start(struct msrshim_alarm *alarm, work_func_t fn);
void msrshim_alarm_raise(struct msrshim_alarm *alarm);
void msrshim_alarm_stop(struct msrshim_alarm *alarm);

#endif
