// SPDX-License-Identifier: GPL-2.0-only
/* Run one sweep: refresh the list, do each pCPU's pending work, and report the outcomes. */
#include "internal.h"

msrshim_report_t *msrshim_report;

/*
 * The work that each event adds for the pCPUs that it sweeps. A rescan only retries
 * deferred work, since a change of route is no reason to undo a level that someone set.
 */
static const int pending_after[] = {
	[MSRSHIM_QUERY] = 0,
	[MSRSHIM_WATCH] = 0,
	[MSRSHIM_ARRIVAL] = PENDING_ON_ARRIVAL,
	[MSRSHIM_SETTING] = PENDING_REPAIR | PENDING_EPB,
	[MSRSHIM_RESCAN] = PENDING_RETRY,
	[MSRSHIM_REQUEST] = PENDING_REQUEST | PENDING_REPAIR | PENDING_EPB,
};

/*
 * Do the pending work for @pcpu, and keep any that could not be done. Return false if
 * the pCPU is online and may still be throttled, unless ACPI asks for the throttling.
 *
 * Work is kept in two places. After a temporary failure it goes back to pcpu->pending, which
 * the next sweep of any kind takes up. The repair of an unreachable pCPU goes to
 * pcpu->deferred, which only a rescan takes up, so that the watch does not keep retrying it.
 */
static bool sweep_pcpu(struct msrshim_pcpu *pcpu, struct msrshim_sweep *sweep)
{
	int pending = atomic_xchg(&pcpu->pending, 0);
	int err;

	/* Even a routine sweep logs its summary if it finds that a pCPU has come online. */
	if ((pending & PENDING_RESET) && !sweep->occasion)
		sweep->occasion = "pCPU arrival";

	pending |= pending_after[sweep->event];
	if (pending & PENDING_RETRY)
		pending |= pcpu->deferred;
	pcpu->deferred &= ~pending;
	if (pending & PENDING_RESET)
		pcpu->epb_applied = MSRSHIM_NO_EPB;

	err = msrshim_repair(pcpu, sweep->event, pending);
	if (err == -EAGAIN) {
		atomic_or(pending, &pcpu->pending);
		return false;
	}
	if (!pcpu->id.online)
		return true;

	if (pcpu->state == MSRSHIM_UNREACHABLE)
		pcpu->deferred |= pending & PENDING_REPAIR;
	if (pending & PENDING_EPB)
		msrshim_epb_restore(pcpu);
	return pcpu->state == MSRSHIM_HELD || msrshim_status_of(pcpu->state) != MSRSHIM_DEGRADED;
}

/* Without XENPF_msr_op, reading the topology pauses dom0, so do it only if there is a need. */
static bool topology_is_worth_a_pause(enum msrshim_event event)
{
	const struct msrshim_pcpu *pcpu;

	/* To interpret the timing of a write, the driver must know the core's other threads. */
	for_each_pcpu(pcpu)
		if (pcpu->outcome.written)
			return true;
	/* The watch pauses dom0 only in a sweep in which it also writes. */
	if (event == MSRSHIM_WATCH)
		return false;
	/* hwmon names each sensor after its core. */
	if (msrshim_host_can_read(MSR_IA32_THERM_STATUS))
		return true;
	if (msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return false;
	/* An offline pCPU may be a parked thread, which can slow its core. */
	for_each_pcpu(pcpu)
		if (pcpu->id.present && !pcpu->id.online)
			return true;
	return false;
}

/* Fill in any missing topology. A repair needs no topology, so errors are ignored. */
static void update_topology(enum msrshim_event event)
{
	struct msrshim_pcpu *pcpu;
	bool no_route = false;
	int err;

	for_each_pcpu(pcpu) {
		/* A thread count of 0 means that the topology is not known yet. */
		if (!pcpu->id.online || pcpu->topology.threads)
			continue;
		err = msrshim_op_topology(pcpu->nr, &pcpu->topology);
		if (err == -EOPNOTSUPP)
			no_route = true;
	}

	if (!no_route || !msrshim_pin_ops || msrshim_pause_failed)
		return;
	if (!topology_is_worth_a_pause(event))
		return;
	err = msrshim_pin_ops->locate();
	if (err == -EBUSY)
		msrshim_pause_failed = true;
}

/* Return false if sweep_pcpu() did so for any pCPU. */
static bool sweep_pcpus(struct msrshim_sweep *sweep, unsigned int which)
{
	int pending_for_all = atomic_xchg(&msrshim_pending_for_all, 0);
	struct msrshim_pcpu *pcpu;
	bool complete = true;

	msrshim_pause_failed = false;
	for_each_pcpu(pcpu) {
		pcpu->outcome = (struct msrshim_outcome){};
		atomic_or(pending_for_all, &pcpu->pending);
	}

	for_each_pcpu(pcpu) {
		if (which != MSRSHIM_ALL_PCPUS && which != pcpu->nr)
			continue;
		if (!sweep_pcpu(pcpu, sweep))
			complete = false;
	}

	/* A core speeds up only when its last thread is repaired, so judge the gains now. */
	update_topology(sweep->event);
	if (msrshim_pin_ops)
		msrshim_pin_ops->conclude(!msrshim_pause_failed);
	for_each_pcpu(pcpu)
		msrshim_conclude_repair(pcpu);

	if (sweep->event == MSRSHIM_WATCH)
		msrshim_check_limits();
	msrshim_invalidate_readings();
	msrshim_update_stubs();
	msrshim_report(sweep);
	return complete;
}

/*
 * Leave the work of a sweep that could not start pending, so that the watch does it.
 *
 * The caller may not hold the sweep lock. A module parameter can start a sweep of all
 * pCPUs while the unload is freeing the list, so that case must not walk the list. Only
 * sysfs asks for a single pCPU, and its files are removed before the list is freed.
 */
static void postpone_sweep(const struct msrshim_sweep *sweep, unsigned int which, int err)
{
	int pending = pending_after[sweep->event];

	if (which == MSRSHIM_ALL_PCPUS) {
		atomic_or(pending, &msrshim_pending_for_all);
	} else {
		struct msrshim_pcpu *pcpu = msrshim_pcpu_find(which);

		if (pcpu)
			atomic_or(pending, &pcpu->pending);
	}

	if (sweep->occasion && err != -EINTR)
		pr_notice("%s: cannot examine the pCPUs: error %d\n", sweep->occasion, err);
}

static int sweep_locked(struct msrshim_sweep *sweep, unsigned int which)
{
	static bool had_op;	/* Xen offered XENPF_msr_op at the previous sweep */
	bool has_op = msrshim_op_version();
	bool complete;
	int err;

	err = msrshim_pcpus_scan();
	if (err) {
		postpone_sweep(sweep, which, err);
		return err;
	}
	if (which != MSRSHIM_ALL_PCPUS && !msrshim_pcpu_find(which)) {
		/* msrshim_sweep() may have reset the stubs for a pCPU that does not exist. */
		msrshim_update_stubs();
		return -ENODEV;
	}

	if (has_op != had_op && !sweep->occasion) {
		if (has_op)
			sweep->occasion = "Xen now offers XENPF_msr_op";
		else
			sweep->occasion = "Xen does not offer XENPF_msr_op any more";
	}
	had_op = has_op;

	complete = sweep_pcpus(sweep, which);
	if (!complete && sweep->event == MSRSHIM_REQUEST)
		return -EIO;
	return 0;
}

int msrshim_sweep(enum msrshim_event event, unsigned int which, const char *occasion)
{
	struct msrshim_sweep sweep = { .event = event, .occasion = occasion };
	int err;

	/*
	 * The stubs are the fixed values that shim/ returns for reads of 0x19a and of the
	 * energy bias, see stubs.c. After an arrival, firmware may have changed the real
	 * values. Reset the stubs before waiting for the lock, and again afterwards: the sweep
	 * that held the lock knew nothing of the arrival, and has set the stubs at its end.
	 */
	if (event == MSRSHIM_ARRIVAL)
		msrshim_reset_stubs();
	err = msrshim_lock(&msrshim_pcpu_lock, MSRSHIM_TURN_TIMEOUT);
	if (event == MSRSHIM_ARRIVAL)
		msrshim_reset_stubs();
	if (err) {
		postpone_sweep(&sweep, which, err);
		return err;
	}

	/* msrshim_report is NULL before msrshim_pcpus_start() and after msrshim_pcpus_stop(). */
	if (msrshim_report)
		err = sweep_locked(&sweep, which);
	msrshim_unlock(&msrshim_pcpu_lock);
	return err;
}
