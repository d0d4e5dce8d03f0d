/* SPDX-License-Identifier: GPL-2.0-only */
/* Waits that end, and work that any context can ask for. */
#ifndef MSRSHIM_WORK_H
#define MSRSHIM_WORK_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

/* How long to go on trying while Xen or dom0 is busy. */
#define MSRSHIM_BUSY_TIMEOUT	(5 * HZ)
/* How long to wait for another task's repair or measurement. */
#define MSRSHIM_TURN_TIMEOUT	(30 * HZ)

/* One layer raises an alarm, and a higher one has chosen the work that then runs. */
struct msrshim_alarm {
	struct irq_work irq_work;
	struct work_struct work;
	bool started, raised;
};

extern struct workqueue_struct *msrshim_wq;

int msrshim_lock(struct mutex *lock, unsigned long timeout);
void msrshim_unlock(struct mutex *lock);

void msrshim_alarm_start(struct msrshim_alarm *alarm, work_func_t fn);
void msrshim_alarm_raise(struct msrshim_alarm *alarm);
void msrshim_alarm_stop(struct msrshim_alarm *alarm);

#endif
