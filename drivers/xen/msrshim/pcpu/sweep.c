// SPDX-License-Identifier: GPL-2.0-only
/* One sweep through the pCPUs. */
#include "internal.h"

msrshim_report_t *msrshim_report;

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
	if (due & DUE_FORGET)
		pcpu->epb_in_force = MSRSHIM_NO_EPB;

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

/* Stock Xen tells where a pCPU is only while dom0 is paused, so something must need to know. */
static bool topology_is_worth_a_pause(enum msrshim_event event)
{
	const struct msrshim_pcpu *pcpu;

	/* A timing counts for all threads of a core. */
	for_each_pcpu(pcpu)
		if (pcpu->outcome.written)
			return true;
	/* The timer pauses dom0 only along with a write. */
	if (event == MSRSHIM_WATCH)
		return false;
	/* Sensors are named by their core. */
	if (msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		return true;
	if (msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return false;
	/* An offline thread may be parked, and slow its core. */
	for_each_pcpu(pcpu)
		if (pcpu->id.present && !pcpu->id.online)
			return true;
	return false;
}

/* The cure itself needs no topology, so this may fail. */
static void locate(enum msrshim_event event)
{
	struct msrshim_pcpu *pcpu;
	bool no_route = false;

	for_each_pcpu(pcpu)
		if (pcpu->id.online && !pcpu->topology.threads)
			no_route |= msrshim_op_topology(pcpu->nr, &pcpu->topology) == -EOPNOTSUPP;
	if (no_route && msrshim_blind && !msrshim_pause_failed && topology_is_worth_a_pause(event))
		msrshim_pause_failed = msrshim_blind->locate() == -EBUSY;
}

/* Returns whether an online pCPU was missed. */
static bool go_through(struct msrshim_sweep *sweep, unsigned int which)
{
	int due_for_all = atomic_xchg(&msrshim_due_for_all, 0);
	struct msrshim_pcpu *pcpu;
	bool missed = false;

	msrshim_pause_failed = false;
	for_each_pcpu(pcpu) {
		pcpu->outcome = (struct msrshim_outcome){};
		atomic_or(due_for_all, &pcpu->due);
	}
	for_each_pcpu(pcpu)
		if (which == MSRSHIM_ALL_PCPUS || which == pcpu->nr)
			missed |= do_what_is_due(pcpu, sweep);

	locate(sweep->event);
	if (msrshim_blind)
		msrshim_blind->conclude(!msrshim_pause_failed);
	for_each_pcpu(pcpu)
		msrshim_conclude_repair(pcpu);
	if (sweep->event == MSRSHIM_WATCH)
		msrshim_look_for_limits();
	msrshim_drop_readings();
	msrshim_update_stubs();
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
	if (which != MSRSHIM_ALL_PCPUS && !msrshim_pcpu_find(which)) {
		msrshim_update_stubs();
		return -ENODEV;
	}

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

	if (event == MSRSHIM_ARRIVAL)
		msrshim_reset_stubs();
	err = msrshim_lock(&msrshim_pcpu_lock, MSRSHIM_TURN_TIMEOUT);
	/* A sweep that we waited for knew nothing of the arrival, and has set the stubs again. */
	if (event == MSRSHIM_ARRIVAL)
		msrshim_reset_stubs();
	if (err)
		return postpone(&sweep, which, err);
	if (msrshim_report)
		err = sweep_locked(&sweep, which);
	msrshim_unlock(&msrshim_pcpu_lock);
	return err;
}
