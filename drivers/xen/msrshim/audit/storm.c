// SPDX-License-Identifier: GPL-2.0-only
/* Notice an access that faults again and again, and log the rule that would end that. */
#include <linux/irq_work.h>
#include <linux/jiffies.h>
#include <linux/workqueue.h>

#include "internal.h"

#define STORM_RATE	200		/* in one second */
#define STORM_QUIET	(600 * HZ)	/* between two lines about one storm */

static struct msrshim_refusal storm;
static bool can_report;			/* started, and @storm is free */

static void report_storm(struct work_struct *work)
{
	const struct msrshim_rule fail = { storm.msr, MSRSHIM_FAIL };
	char advice[128] = "no rule can stop that";

	if (!storm.write && storm.by_read_op && msrshim_hook != MSRSHIM_HOOK_FIXUP &&
	    msrshim_rule_is_allowed(&fail))
		snprintf(advice, sizeof(advice),
			 "to stop that, write +0x%x=fail to /sys/module/xen_msrshim/parameters/rules",
			 storm.msr);
	pr_warn_ratelimited("%s of MSR 0x%x by %s fault over %d times a second; %s\n",
			    storm.write ? "writes" : "reads", storm.msr, storm.caller.text,
			    STORM_RATE, advice);
	/* Pairs with msrshim_meter_refusal(), which may now overwrite @storm. */
	smp_store_release(&can_report, true);
}

static DECLARE_WORK(storm_work, report_storm);

/* The fault may have come in an NMI, or under a lock that workqueues need. */
static void queue_report(struct irq_work *work)
{
	queue_work(system_dfl_wq, &storm_work);
}

static DEFINE_IRQ_WORK(storm_irq_work, queue_report);

void msrshim_meter_refusal(struct msrshim_meter *meter, const struct msrshim_refusal *refusal)
{
	unsigned long now = jiffies;

	if (now - meter->since > HZ) {
		meter->since = now;
		meter->count = 0;
	}
	if (++meter->count <= STORM_RATE || (meter->warned && now - meter->warned < STORM_QUIET))
		return;
	/* Pairs with report_storm(). */
	if (!smp_load_acquire(&can_report))
		return;

	WRITE_ONCE(can_report, false);
	meter->warned = now ? now : -1UL;
	storm = *refusal;
	irq_work_queue(&storm_irq_work);
}

void __init msrshim_storms_start(void)
{
	WRITE_ONCE(can_report, true);
}

void msrshim_storms_stop(void)
{
	irq_work_sync(&storm_irq_work);
	flush_work(&storm_work);
}
