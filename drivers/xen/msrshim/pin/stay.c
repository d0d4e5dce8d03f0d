// SPDX-License-Identifier: GPL-2.0-only
/*
 * Run code on a pCPU for longer than dom0 can be paused. A pin moves the vCPU
 * there, and after the pin Xen has no reason to move it away soon. The vCPU's
 * runstate tells when it has.
 */
#include <asm/xen/hypercall.h>
#include <xen/interface/vcpu.h>
#include <xen/xen-ops.h>

#include "internal.h"

struct stay_request {
	unsigned int pcpu;
	void (*fn)(const struct msrshim_stay *stay, void *arg);
	void *arg;
};

static struct vcpu_runstate_info runstate(void)
{
	struct vcpu_runstate_info info = {};

	HYPERVISOR_vcpu_op(VCPUOP_get_runstate_info, xen_vcpu_nr(smp_processor_id()), &info);
	return info;
}

/* False once Xen has taken the vCPU off the pCPU, however briefly. */
bool msrshim_stay_unbroken(const struct msrshim_stay *stay)
{
	return runstate().state_entry_time == stay->since;
}

/* For how many nanoseconds in all Xen has kept this vCPU waiting for a pCPU. */
u64 msrshim_vcpu_waited(void)
{
	return runstate().time[RUNSTATE_runnable];
}

/*
 * Xen never sets a vCPU's times back, so a move leaves no mark while this pCPU's
 * clock is behind them. Then the vCPU's running time stands still as well.
 */
static bool move_would_show(u64 *since)
{
	struct vcpu_runstate_info first = runstate(), second = runstate();

	*since = first.state_entry_time;
	return second.time[RUNSTATE_running] > first.time[RUNSTATE_running];
}

static int run_pinned(void *data)
{
	struct msrshim_stay stay = { .waited_before = msrshim_vcpu_waited() };
	const struct stay_request *request = data;
	bool traceable;
	int err;

	err = msrshim_pin(request->pcpu);
	if (err)
		return err;
	traceable = move_would_show(&stay.since);
	err = msrshim_unpin();
	if (err)
		return err;

	/*
	 * Xen leaves the vCPU where it is, if its own affinity allows. Then dom0 can go on,
	 * unless that affinity is like a pin: under sched=credit, Xen can crash if it takes
	 * a pCPU offline while a vCPU that is bound to it runs.
	 */
	if (traceable && msrshim_stay_unbroken(&stay) &&
	    !msrshim_vcpu_is_bound(smp_processor_id())) {
		msrshim_pause_end();
		request->fn(&stay, request->arg);
		return 0;
	}

	err = msrshim_pin(request->pcpu);
	if (err)
		return err;
	stay.since = runstate().state_entry_time;
	stay.pauses_dom0 = true;
	request->fn(&stay, request->arg);
	return msrshim_unpin();
}

int msrshim_run_on_pcpu(unsigned int pcpu, void (*fn)(const struct msrshim_stay *stay, void *arg),
			void *arg, bool optional)
{
	struct stay_request request = { pcpu, fn, arg };

	return msrshim_pin_call(pcpu, run_pinned, &request, optional);
}
