// SPDX-License-Identifier: GPL-2.0-only
/* The route that stock Xen has: move vCPU 0 to the pCPU for a moment. */
#include <linux/delay.h>
#include <linux/smp.h>
#include <linux/stop_machine.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/sched.h>
#include <xen/interface/vcpu.h>
#include <xen/interface/version.h>
#include <xen/xen-ops.h>

#include "host.h"

#define BUSY_TRIES	10
#define BUSY_WAIT_MS	10

struct visit {
	unsigned int pcpu;
	void (*fn)(void *arg, u64 since);
	void *arg;
};

struct pinned_write {
	unsigned int pcpu;
	u32 msr;
	u64 value;
	int err;
};

static bool allowed __ro_after_init;

void __init msrshim_pin_probe(void)
{
	static struct xen_commandline cmdline __initdata;

	if (HYPERVISOR_xen_version(XENVER_commandline, &cmdline))
		return;
	cmdline.buf[sizeof(cmdline.buf) - 1] = '\0';
	allowed = msrshim_scheduler_can_pin(cmdline.buf);
}

bool msrshim_pin_allowed(void)
{
	return allowed;
}

/* xen_pin_vcpu() is not exported, and hides errors. */
static int pin_override(int pcpu)
{
	struct sched_pin_override arg = { .pcpu = pcpu };

	return HYPERVISOR_sched_op(SCHEDOP_pin_override, &arg);
}

/*
 * Pins are made on vCPU 0, since under core scheduling an odd vCPU would land on
 * the sibling. A pin is the vCPU's, so preemption must be off while it lasts.
 */
static int pin(unsigned int pcpu)
{
	int err = pin_override(pcpu);

	return err && err != -EBUSY ? -EHOSTUNREACH : err;
}

static void unpin(void)
{
	WARN_ON_ONCE(pin_override(-1));
}

/* After EBUSY, which is another driver's pin. */
static bool try_again(int err, unsigned int *tries)
{
	if (err != -EBUSY || ++*tries == BUSY_TRIES)
		return false;
	msleep(BUSY_WAIT_MS);
	return true;
}

static int write_there(void *data)
{
	struct pinned_write *write = data;

	write->err = pin(write->pcpu);
	if (!write->err) {
		write->err = wrmsrq_safe(write->msr, write->value) ? -EIO : 0;
		unpin();
	}
	return 0;
}

/*
 * Unpinned, Xen would report success and drop the write.
 *
 * During any pin Xen refuses to take a pCPU offline, and in backing out it frees
 * scheduler data that is in use. So no other vCPU may run and ask for that.
 */
int msrshim_pin_write(unsigned int pcpu, u32 msr, u64 value)
{
	struct pinned_write write = { .pcpu = pcpu, .msr = msr, .value = value, .err = -ENXIO };
	unsigned int tries = 0;

	do
		stop_machine(write_there, &write, cpumask_of(0));
	while (try_again(write.err, &tries));
	return write.err;
}

static struct vcpu_runstate_info runstate(void)
{
	struct vcpu_runstate_info info = {};

	HYPERVISOR_vcpu_op(VCPUOP_get_runstate_info, xen_vcpu_nr(smp_processor_id()), &info);
	return info;
}

/* When Xen last put this vCPU on a pCPU. If it has changed, the vCPU was off in between. */
u64 msrshim_host_scheduled_at(void)
{
	return runstate().state_entry_time;
}

/*
 * Xen never sets that time back, so a move leaves no mark while this pCPU's clock
 * is behind it. Then the vCPU's running time stands still as well.
 */
static bool move_would_show(u64 *since)
{
	struct vcpu_runstate_info first = runstate(), second = runstate();

	*since = first.state_entry_time;
	return second.time[RUNSTATE_running] > first.time[RUNSTATE_running];
}

static int visit_pcpu(void *data)
{
	const struct visit *visit = data;
	bool traceable;
	u64 since;
	int err;

	preempt_disable();
	err = pin(visit->pcpu);
	if (err)
		goto out;
	traceable = move_would_show(&since);
	unpin();

	if (traceable && msrshim_host_scheduled_at() == since) {
		visit->fn(visit->arg, since);
		goto out;
	}

	/* Xen took the vCPU away at once, since its own affinity lacks that pCPU; or may have. */
	err = pin(visit->pcpu);
	if (!err) {
		visit->fn(visit->arg, msrshim_host_scheduled_at());
		unpin();
	}
out:
	preempt_enable();
	return err;
}

/*
 * Call @fn with preemption off. It is on @pcpu for as long as
 * msrshim_host_scheduled_at() gives @since. Visits are too many and too long to
 * stop dom0 for, as a write does, so the pin is lifted as early as it can be.
 */
int msrshim_host_visit(unsigned int pcpu, void (*fn)(void *arg, u64 since), void *arg)
{
	struct visit visit = { .pcpu = pcpu, .fn = fn, .arg = arg };
	unsigned int tries = 0;
	int err;

	if (!allowed)
		return -EOPNOTSUPP;

	do
		err = smp_call_on_cpu(0, visit_pcpu, &visit, false);
	while (try_again(err, &tries));
	return err;
}
