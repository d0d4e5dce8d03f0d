// SPDX-License-Identifier: GPL-2.0-only
/* One pass through the pCPUs. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "internal.h"

/* A change of route brings nothing: it is no reason to undo a level that someone has set. */
static int due_after(enum msrshim_event event)
{
	switch (event) {
	case MSRSHIM_ARRIVAL:
		return DUE_ON_ARRIVAL;
	case MSRSHIM_SETTING:
		return DUE_REPAIR | DUE_EPB;
	case MSRSHIM_REQUEST:
		return DUE_REQUEST | DUE_REPAIR | DUE_EPB;
	default:
		return 0;
	}
}

static bool is_selected(const struct msrshim_pcpu *pcpu, unsigned int which)
{
	return which == MSRSHIM_ALL_PCPUS || which == pcpu->nr;
}

/* Do what is due for @pcpu, and keep what could not be done. Returns whether it was missed. */
static bool do_what_is_due(struct msrshim_pcpu *pcpu, struct msrshim_pass *pass)
{
	int due = atomic_xchg(&pcpu->due, 0);

	if ((due & DUE_FORGET) && !pass->occasion)
		pass->occasion = "pCPU arrival";
	due |= due_after(pass->event);
	if (pass->event == MSRSHIM_RESCAN)
		due |= pcpu->stranded;
	pcpu->stranded &= ~due;

	if (msrshim_repair(pcpu, pass, due) == -EAGAIN) {
		atomic_or(due, &pcpu->due);
		return true;
	}
	if (!pcpu->id.online)
		return false;

	if (pcpu->state == MSRSHIM_HELD)
		atomic_or(DUE_REPAIR, &pcpu->due);
	if (pcpu->state == MSRSHIM_UNREACHABLE)
		pcpu->stranded |= due & DUE_REPAIR;
	if (due & DUE_EPB)
		msrshim_epb_restore(pcpu);
	return msrshim_status_of(pcpu->state) == MSRSHIM_DEGRADED && pcpu->state != MSRSHIM_HELD;
}

/* In rounds, so that all pCPUs share the rests. */
static void take_later_samples(void)
{
	struct msrshim_pcpu *pcpu;
	unsigned int round;

	for (round = 0; round < MSRSHIM_LATER_SAMPLES; round++) {
		bool rested = false;

		for_each_pcpu(pcpu)
			rested |= msrshim_resample(pcpu->nr, &pcpu->timing, !rested);
	}
}

/* Returns 0, or -EIO if an online pCPU was missed. */
static int go_through(struct msrshim_pass *pass, unsigned int which)
{
	struct msrshim_pcpu *pcpu;
	bool missed = false;

	for_each_pcpu(pcpu) {
		pcpu->outcome = (struct msrshim_outcome){};
		pcpu->written = false;
		pcpu->timing = (struct msrshim_timing){};
		if (is_selected(pcpu, which))
			missed |= do_what_is_due(pcpu, pass);
	}

	msrshim_pcpus_locate(pass->event == MSRSHIM_ARRIVAL || pass->event == MSRSHIM_RESCAN);
	take_later_samples();
	for_each_pcpu(pcpu) {
		msrshim_conclude_repair(pcpu);
		if (pass->event == MSRSHIM_WATCH)
			msrshim_look_for_limit(pcpu);
		pass->tally.in_state[pcpu->state]++;
		pass->tally.status = max(pass->tally.status, msrshim_status_of(pcpu->state));
	}
	msrshim_listener->pass_done(pass);
	return missed && pass->event == MSRSHIM_REQUEST ? -EIO : 0;
}

/* Leave a pass that cannot begin to the watch. This needs no lock. */
static int postpone(enum msrshim_event event, unsigned int which, int err)
{
	struct msrshim_pcpu *pcpu;

	for_each_pcpu(pcpu)
		if (is_selected(pcpu, which))
			atomic_or(due_after(event), &pcpu->due);
	if (event == MSRSHIM_RESCAN)
		for_each_pcpu(pcpu)
			atomic_or(READ_ONCE(pcpu->stranded), &pcpu->due);
	return err;
}

static int run_pass_locked(struct msrshim_pass *pass, unsigned int which)
{
	int err;

	err = msrshim_pcpus_scan();
	if (err)
		return postpone(pass->event, which, err);
	if (which != MSRSHIM_ALL_PCPUS && !msrshim_pcpu_find(which))
		return -ENODEV;
	return go_through(pass, which);
}

int msrshim_run_pass(enum msrshim_event event, unsigned int which, const char *occasion)
{
	struct msrshim_pass pass = { .event = event, .occasion = occasion, .may_time = true };
	int err;

	err = msrshim_lock(&msrshim_pcpu_lock,
			   event == MSRSHIM_REQUEST ? TASK_INTERRUPTIBLE : TASK_KILLABLE,
			   MSRSHIM_TURN_TIMEOUT);
	if (err)
		return postpone(event, which, err);
	if (msrshim_listener)
		err = run_pass_locked(&pass, which);
	up(&msrshim_pcpu_lock);
	return err;
}
