// SPDX-License-Identifier: GPL-2.0-only
/* When to sweep: at the start, after a resume or a change of route, and by the timer. */
#include <linux/suspend.h>

#include "internal.h"
#include "shim/shim.h"

static void watch_fn(struct work_struct *work);

static DECLARE_DELAYED_WORK(watch_work, watch_fn);
static DEFINE_SPINLOCK(watch_lock);	/* so that the timer follows the last change */
static bool running;

void msrshim_watch_rearm(void)
{
	unsigned long seconds;

	spin_lock(&watch_lock);
	seconds = READ_ONCE(msrshim_settings.watch);

	/* With nothing to repair and no sensor, don't wake the machine at all. */
	if (msrshim_check_write(MSR_IA32_THERM_CONTROL) &&
	    !msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		seconds = 0;

	/* On a whole second, to share a wake-up. Not deferrable: an idle dom0 has busy guests. */
	if (READ_ONCE(running) && seconds)
		mod_delayed_work(msrshim_wq, &watch_work, round_jiffies_relative(seconds * HZ));
	else
		cancel_delayed_work(&watch_work);
	spin_unlock(&watch_lock);
}

static void watch_fn(struct work_struct *work)
{
	/* What fails now is tried again next time. */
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
	if (action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE)
		msrshim_suspend_stubs(true);
	if (action == PM_POST_SUSPEND || action == PM_POST_HIBERNATION) {
		msrshim_suspend_stubs(false);
		msrshim_sweep(MSRSHIM_ARRIVAL, MSRSHIM_ALL_PCPUS, "resume");
	}
	return NOTIFY_OK;
}

static struct notifier_block pm_notifier = { .notifier_call = on_pm_event };

int __init msrshim_pcpus_start(msrshim_report_t *report, const struct msrshim_blind_ops *blind,
			       const char *occasion)
{
	int err;

	msrshim_resource_probe();
	mutex_lock(&msrshim_pcpu_lock);
	msrshim_blind = blind;
	msrshim_report = report;
	msrshim_epb_start();
	msrshim_unlock(&msrshim_pcpu_lock);

	err = register_pm_notifier(&pm_notifier) ?:
	      msrshim_sweep(MSRSHIM_ARRIVAL, MSRSHIM_ALL_PCPUS, occasion);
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

	/* A parameter can still be written. */
	mutex_lock(&msrshim_pcpu_lock);
	msrshim_report = NULL;
	msrshim_unlock(&msrshim_pcpu_lock);
}
