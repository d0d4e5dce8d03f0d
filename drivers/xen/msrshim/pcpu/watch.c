// SPDX-License-Identifier: GPL-2.0-only
/* Start sweeps: at load, after a resume, after a change of route, and periodically. */
#include <linux/suspend.h>

#include "internal.h"
#include "shim/shim.h"

static void watch_fn(struct work_struct *work);

static DECLARE_DELAYED_WORK(watch_work, watch_fn);

/*
 * Whoever changes @running or the interval then calls msrshim_watch_rearm(). That reads
 * both and sets the timer under this lock, so the timer always follows the last change.
 */
static DEFINE_SPINLOCK(watch_lock);
static bool running;	/* from a successful start until the stop */

void msrshim_watch_rearm(void)
{
	unsigned long seconds;

	spin_lock(&watch_lock);
	seconds = READ_ONCE(msrshim_settings.watch);

	/* With nothing to repair and no sensor, don't wake the machine at all. */
	if (msrshim_check_write(MSR_IA32_THERM_CONTROL) &&
	    !msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		seconds = 0;

	/*
	 * Round to a whole second, to share a wake-up with other timers. The timer is not
	 * deferrable, because the guests can be busy while dom0 is idle.
	 */
	if (READ_ONCE(running) && seconds)
		mod_delayed_work(msrshim_wq, &watch_work, round_jiffies_relative(seconds * HZ));
	else
		cancel_delayed_work(&watch_work);
	spin_unlock(&watch_lock);
}

static void watch_fn(struct work_struct *work)
{
	/* Ignore errors, since unfinished work remains pending for the next tick. */
	msrshim_sweep(MSRSHIM_WATCH, MSRSHIM_ALL_PCPUS, NULL);
	msrshim_watch_rearm();
}

int msrshim_rescan(void)
{
	int err;

	msrshim_op_probe();
	msrshim_resource_probe();
	msrshim_rules_refresh();
	err = msrshim_sweep(MSRSHIM_RESCAN, MSRSHIM_ALL_PCPUS, NULL);
	msrshim_watch_rearm();
	return err;
}

static void on_route_lost(struct work_struct *work)
{
	msrshim_rescan();
}

static int on_pm_event(struct notifier_block *nb, unsigned long action, void *unused)
{
	switch (action) {
	case PM_SUSPEND_PREPARE:
	case PM_HIBERNATION_PREPARE:
		msrshim_suspend_stubs();
		break;
	case PM_POST_SUSPEND:
	case PM_POST_HIBERNATION:
		msrshim_resume_stubs();
		msrshim_sweep(MSRSHIM_ARRIVAL, MSRSHIM_ALL_PCPUS, "resume");
		break;
	}
	return NOTIFY_OK;
}

static struct notifier_block pm_notifier = { .notifier_call = on_pm_event };

int __init msrshim_pcpus_start(msrshim_report_t *report, const struct msrshim_pin_ops *pin_ops,
			       const char *occasion)
{
	int err;

	msrshim_resource_probe();
	mutex_lock(&msrshim_pcpu_lock);
	msrshim_pin_ops = pin_ops;
	msrshim_report = report;
	msrshim_epb_start();
	msrshim_unlock(&msrshim_pcpu_lock);

	err = register_pm_notifier(&pm_notifier);
	if (!err)
		err = msrshim_sweep(MSRSHIM_ARRIVAL, MSRSHIM_ALL_PCPUS, occasion);
	msrshim_alarm_start(&msrshim_route_lost, on_route_lost);
	WRITE_ONCE(running, !err);
	msrshim_watch_rearm();
	return err;
}

void msrshim_pcpus_stop(void)
{
	msrshim_alarm_stop(&msrshim_route_lost);
	unregister_pm_notifier(&pm_notifier);
	WRITE_ONCE(running, false);
	msrshim_watch_rearm();
	cancel_delayed_work_sync(&watch_work);

	/* A write to a module parameter can still call msrshim_sweep(). Make that do nothing. */
	mutex_lock(&msrshim_pcpu_lock);
	msrshim_report = NULL;
	msrshim_unlock(&msrshim_pcpu_lock);
}
