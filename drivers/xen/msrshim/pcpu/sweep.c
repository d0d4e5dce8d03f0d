// SPDX-License-Identifier: GPL-2.0-only
/* One sweep through the pCPUs. */
#include "internal.h"

msrshim_report_t *msrshim_report;
atomic_t msrshim_due_for_all;

/* A change of route is no reason to undo a level that someone has set. */
static const int due_after[] = {
	[MSRSHIM_ARRIVAL] = DUE_ON_ARRIVAL,
	[MSRSHIM_SETTING] = DUE_REPAIR | DUE_EPB,
	[MSRSHIM_RESCAN] = DUE_STRANDED,
	[MSRSHIM_REQUEST] = DUE_REQUEST | DUE_REPAIR | DUE_EPB,
};

/* Do what is due for @pcpu, and keep what could not be done. Returns whether it was missed. */
static bool do_what_is_due(struct msrshim_pcpu *pcpu, struct msrshim_sweep *sweep)
{
	int due = atomic_xchg(&pcpu->due, 0);

	if ((due & DUE_FORGET) && !sweep->occasion)
		sweep->occasion = "pCPU arrival";
	due |= due_after[sweep->event];
	if (due & DUE_STRANDED)
		due |= pcpu->stranded;
	pcpu->stranded &= ~due;

	if (msrshim_repair(pcpu, sweep->event, due) == -EAGAIN) {
		atomic_or(due, &pcpu->due);
		return true;
	}
	if (!pcpu->id.online)
		return false;

	if (pcpu->state == MSRSHIM_UNREACHABLE)
		pcpu->stranded |= due & DUE_REPAIR;
	if (due & DUE_EPB)
		msrshim_epb_restore(pcpu);
	return msrshim_status_of(pcpu->state) == MSRSHIM_DEGRADED && pcpu->state != MSRSHIM_HELD;
}

/* The cure needs no topology, so this may fail. The timer must not pause dom0 for it. */
static void locate(enum msrshim_event event)
{
	struct msrshim_pcpu *pcpu;
	bool no_route = false;

	for_each_pcpu(pcpu)
		if (pcpu->id.online && !pcpu->topology.threads)
			no_route |= msrshim_op_topology(pcpu->nr, &pcpu->topology) == -EOPNOTSUPP;
	if (no_route && msrshim_blind && event != MSRSHIM_WATCH)
		msrshim_blind->locate();
}

/* Returns whether an online pCPU was missed. */
static bool go_through(struct msrshim_sweep *sweep, unsigned int which)
{
	int due_for_all = atomic_xchg(&msrshim_due_for_all, 0);
	struct msrshim_pcpu *pcpu;
	bool missed = false;

	for_each_pcpu(pcpu) {
		pcpu->outcome = (struct msrshim_outcome){};
		atomic_or(due_for_all, &pcpu->due);
	}
	for_each_pcpu(pcpu)
		if (which == MSRSHIM_ALL_PCPUS || which == pcpu->nr)
			missed |= do_what_is_due(pcpu, sweep);

	locate(sweep->event);
	if (msrshim_blind)
		msrshim_blind->conclude();
	for_each_pcpu(pcpu)
		msrshim_conclude_repair(pcpu);
	if (sweep->event == MSRSHIM_WATCH)
		msrshim_look_for_limits();
	msrshim_drop_readings();
	msrshim_report(sweep);
	return missed;
}

/*
 * Leave a sweep that cannot begin to the watch. A parameter can be written during the
 * unload, so a sweep of all pCPUs must not walk their list without the lock. Only sysfs
 * names a single one, and its files are gone before the list is freed.
 */
static int postpone(const struct msrshim_sweep *sweep, unsigned int which, int err)
{
	struct msrshim_pcpu *pcpu = which == MSRSHIM_ALL_PCPUS ? NULL : msrshim_pcpu_find(which);

	if (which == MSRSHIM_ALL_PCPUS || pcpu)
		atomic_or(due_after[sweep->event], pcpu ? &pcpu->due : &msrshim_due_for_all);
	if (sweep->occasion && err != -EINTR)
		pr_notice("%s: cannot examine the pCPUs: error %d\n", sweep->occasion, err);
	return err;
}

static int sweep_locked(struct msrshim_sweep *sweep, unsigned int which)
{
	static bool had_op;
	bool has_op = msrshim_op_version();
	int err;

	err = msrshim_pcpus_scan();
	if (err)
		return postpone(sweep, which, err);
	if (which != MSRSHIM_ALL_PCPUS && !msrshim_pcpu_find(which))
		return -ENODEV;

	if (has_op != had_op && !sweep->occasion)
		sweep->occasion = has_op ? "Xen now offers XENPF_msr_op" :
					   "Xen does not offer XENPF_msr_op any more";
	had_op = has_op;
	return go_through(sweep, which) && sweep->event == MSRSHIM_REQUEST ? -EIO : 0;
}

int msrshim_sweep(enum msrshim_event event, unsigned int which, const char *occasion)
{
	struct msrshim_sweep sweep = { event, occasion };
	int err;

	err = msrshim_lock(&msrshim_pcpu_lock, MSRSHIM_TURN_TIMEOUT);
	if (err)
		return postpone(&sweep, which, err);
	if (msrshim_report)
		err = sweep_locked(&sweep, which);
	msrshim_unlock(&msrshim_pcpu_lock);
	return err;
}
