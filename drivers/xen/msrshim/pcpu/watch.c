// SPDX-License-Identifier: GPL-2.0-only
/* The passes that nobody asks for: at the start, after a resume or a change, and by the timer. */
#include <linux/spinlock.h>
#include <linux/suspend.h>
#include <linux/workqueue.h>

#include "internal.h"

static void watch_fn(struct work_struct *work);

static DECLARE_DELAYED_WORK(watch_work, watch_fn);
static DEFINE_SPINLOCK(watch_lock);	/* covers running, and the arming of the timer */
static bool running;

void msrshim_watch_rearm(void)
{
	unsigned long seconds;

	spin_lock(&watch_lock);
	seconds = READ_ONCE(msrshim_settings.watch);

	/* With nothing to repair and no sensor, don't wake the machine at all. */
	if (msrshim_host_check_write(MSR_IA32_THERM_CONTROL) &&
	    !msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		seconds = 0;

	/* On a whole second, to share a wake-up. Not deferrable: an idle dom0 has busy guests. */
	if (running && seconds)
		mod_delayed_work(msrshim_wq, &watch_work, round_jiffies_relative(seconds * HZ));
	else
		cancel_delayed_work(&watch_work);
	spin_unlock(&watch_lock);
}

static void set_running(bool value)
{
	spin_lock(&watch_lock);
	running = value;
	spin_unlock(&watch_lock);
	msrshim_watch_rearm();
}

static void watch_fn(struct work_struct *work)
{
	/* What fails now is tried again next time. */
	msrshim_run_pass(MSRSHIM_WATCH, MSRSHIM_ALL_PCPUS, NULL);
	msrshim_watch_rearm();
}

void msrshim_pcpus_review(enum msrshim_event event, const char *occasion)
{
	int err;

	err = msrshim_run_pass(event, MSRSHIM_ALL_PCPUS, occasion);
	if (err)
		pr_err("%s: cannot examine the pCPUs: error %d\n", occasion, err);
	msrshim_watch_rearm();
}

static int on_pm_event(struct notifier_block *nb, unsigned long action, void *unused)
{
	if (action != PM_POST_SUSPEND && action != PM_POST_HIBERNATION)
		return NOTIFY_DONE;

	msrshim_pcpus_review(MSRSHIM_ARRIVAL, "resume");
	return NOTIFY_OK;
}

static struct notifier_block pm_notifier = { .notifier_call = on_pm_event };

int __init msrshim_pcpus_start(const struct msrshim_listener *listener, const char *occasion)
{
	int err;

	err = register_pm_notifier(&pm_notifier);
	if (err)
		return err;

	down(&msrshim_pcpu_lock);
	msrshim_listener = listener;
	msrshim_epb_start();
	up(&msrshim_pcpu_lock);

	err = msrshim_run_pass(MSRSHIM_ARRIVAL, MSRSHIM_ALL_PCPUS, occasion);
	if (err)
		msrshim_pcpus_stop();
	else
		set_running(true);
	return err;
}

void msrshim_pcpus_stop(void)
{
	unregister_pm_notifier(&pm_notifier);
	set_running(false);
	cancel_delayed_work_sync(&watch_work);

	/* A parameter can still be written. */
	down(&msrshim_pcpu_lock);
	msrshim_listener = NULL;
	up(&msrshim_pcpu_lock);
}
