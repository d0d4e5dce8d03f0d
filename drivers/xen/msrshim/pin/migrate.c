// SPDX-License-Identifier: GPL-2.0-only
/*
 * Move a vCPU to a pCPU and run code there, if possible without keeping dom0 paused.
 *
 * A pin moves the vCPU. When the pin ends, Xen usually has no reason to move the vCPU
 * away soon, so the pause can end and the code can run for as long as it likes. The
 * vCPU's runstate, which Xen keeps, shows when Xen has taken the vCPU off the pCPU.
 * Where that method is unsafe or unreliable, the code runs pinned, with dom0 paused.
 */
#include <asm/xen/hypercall.h>
#include <xen/interface/vcpu.h>
#include <xen/xen-ops.h>

#include "internal.h"

struct run_request {
	unsigned int pcpu;
	void (*fn)(const struct msrshim_run *run, void *arg);
	void *arg;
};

/* The calling vCPU's runstate. Preemption must be off. */
static struct vcpu_runstate_info runstate(void)
{
	struct vcpu_runstate_info info = {};

	HYPERVISOR_vcpu_op(VCPUOP_get_runstate_info, xen_vcpu_nr(smp_processor_id()), &info);
	return info;
}

/* False once Xen has taken the vCPU off the pCPU, however briefly. Preemption must be off. */
bool msrshim_run_uninterrupted(const struct msrshim_run *run)
{
	return runstate().state_entry_time == run->since;
}

/* The total time in ns that Xen has kept this vCPU waiting for a pCPU. Preemption must be off. */
u64 msrshim_vcpu_waited(void)
{
	return runstate().time[RUNSTATE_runnable];
}

/*
 * Whether the runstate would reveal a move to another pCPU. Xen never sets a vCPU's times
 * back, so while this pCPU's clock is behind those times, a move leaves state_entry_time
 * unchanged. The vCPU's running time then stands still too, which is what this tests.
 * @since gets the current state_entry_time.
 */
static bool move_would_show(u64 *since)
{
	struct vcpu_runstate_info first = runstate();
	struct vcpu_runstate_info second = runstate();

	*since = first.state_entry_time;
	return second.time[RUNSTATE_running] > first.time[RUNSTATE_running];
}

/* Called with dom0 paused. */
static int move_and_run(void *data)
{
	struct msrshim_run run = { .waited_before = msrshim_vcpu_waited() };
	const struct run_request *request = data;
	bool detectable;
	int err;

	err = msrshim_pin(request->pcpu);
	if (err)
		return err;
	detectable = move_would_show(&run.since);
	err = msrshim_unpin();
	if (err)
		return err;

	/*
	 * Xen leaves the vCPU on the pCPU if the vCPU's own affinity allows that, and the
	 * pause can then end. The exception is an affinity of a single pCPU: with
	 * sched=credit, Xen can crash if it takes a pCPU offline while a vCPU that is
	 * bound to that pCPU is running.
	 */
	if (detectable && msrshim_run_uninterrupted(&run) &&
	    !msrshim_vcpu_is_bound(smp_processor_id())) {
		msrshim_pause_end();
		request->fn(&run, request->arg);
		return 0;
	}

	/* Pin again, and keep dom0 paused while the code runs. */
	err = msrshim_pin(request->pcpu);
	if (err)
		return err;
	run.since = runstate().state_entry_time;
	run.pauses_dom0 = true;
	request->fn(&run, request->arg);
	return msrshim_unpin();
}

/*
 * Call @fn on @pcpu, and return 0 or an error. After each piece of work, @fn must check
 * with msrshim_run_uninterrupted() that it was still on @pcpu.
 */
int msrshim_run_on_pcpu(unsigned int pcpu, void (*fn)(const struct msrshim_run *run, void *arg),
			void *arg, enum pause_need need)
{
	struct run_request request = { .pcpu = pcpu, .fn = fn, .arg = arg };

	return msrshim_pin_call(pcpu, move_and_run, &request, need);
}
