// SPDX-License-Identifier: GPL-2.0-only
/* See fake-host.h. */
#include "fake-host.h"
#include "host/internal.h"

struct fake_host fake;
bool fake_cpu_modulates, fake_lockdown;
char fake_log[4096];

static bool believed;	/* that the hypercall is there */

static u64 *register_of(unsigned int nr, u32 msr)
{
	struct fake_pcpu *pcpu = &fake.pcpu[nr];

	if (msr == MSR_IA32_THERM_CONTROL)
		return &pcpu->modulation;
	if (msr == MSR_IA32_ENERGY_PERF_BIAS)
		return &pcpu->epb;
	return msr == MSR_IA32_TEMPERATURE_TARGET ? &pcpu->target : &pcpu->status;
}

static int store(unsigned int nr, u32 msr, u64 value)
{
	unsigned int *busy = msr == MSR_IA32_THERM_CONTROL ? &fake.busy : &fake.epb_busy;

	if (*busy) {
		--*busy;
		return -EBUSY;
	}
	fake.pcpu[nr].writes++;
	if (!fake.pcpu[nr].ignores_writes)
		*register_of(nr, msr) = value;
	return 0;
}

static bool op_probe(void)
{
	believed = fake.hypercall;
	return false;
}

static int op_serves(u32 msr, bool write)
{
	if (!believed)
		return -EOPNOTSUPP;
	return msr == MSR_IA32_THERM_CONTROL && !fake_cpu_modulates ? -ENXIO : 0;
}

static int op_reach(unsigned int nr)
{
	struct fake_pcpu *pcpu = &fake.pcpu[nr];

	believed = fake.hypercall;
	if (!believed)
		return -ESTALE;
	if (pcpu->offline)
		return -ENODEV;
	pcpu->offline = pcpu->stays_for && !--pcpu->stays_for;
	return 0;
}

static int op_read(unsigned int nr, u32 msr, u64 *value)
{
	int err = op_reach(nr);

	if (!err)
		*value = *register_of(nr, msr);
	return err;
}

static int op_write(unsigned int nr, u32 msr, u64 value, struct msrshim_observer *observer)
{
	int err = op_reach(nr);

	return err ? err : store(nr, msr, value);
}

static int pin_serves(u32 msr, bool write)
{
	if (!write)
		return -EOPNOTSUPP;
	return fake.can_pin ? 0 : -EPERM;
}

static int pin_write(unsigned int nr, u32 msr, u64 value, struct msrshim_observer *observer)
{
	if (fake.pcpu[nr].offline || fake.pcpu[nr].other_pool)
		return -EHOSTUNREACH;
	fake.pcpu[nr].pins++;
	return store(nr, msr, value);
}

static bool no_change(void)
{
	return false;
}

static int serves_nothing(u32 msr, bool write)
{
	return -EOPNOTSUPP;
}

const struct msrshim_route msrshim_op_route = {
	.probe = op_probe, .serves = op_serves, .read = op_read, .write = op_write,
};

const struct msrshim_route msrshim_resource_route = {
	.probe = no_change, .serves = serves_nothing,
};

const struct msrshim_route msrshim_pin_route = {
	.probe = no_change, .serves = pin_serves, .write = pin_write, .observable = true,
};

/* The reserved level runs at a quarter of the speed here, as in the rig. */
int msrshim_clear_timed(unsigned int nr, unsigned int *speedup)
{
	u64 old = fake.pcpu[nr].modulation;
	unsigned int level = !(old & 0x10) ? 16 : old == 0x10 ? 4 : old & 0xf;
	struct msrshim_observer observer = {};
	int err = msrshim_host_write(nr, MSR_IA32_THERM_CONTROL, 0, &observer);

	*speedup = err || fake.disturbed ? SPEEDUP_UNKNOWN : 1600 / level;
	return err;
}

int msrshim_host_identify(unsigned int nr, struct msrshim_identity *id, unsigned int *nr_pcpus)
{
	*id = (struct msrshim_identity){ true, !fake.pcpu[nr].offline, nr, nr };
	if (nr_pcpus)
		*nr_pcpus = NR_FAKES;
	return 0;
}

bool msrshim_acpi_limits(const struct msrshim_pcpu *pcpu)
{
	fake.pcpu[pcpu->nr].tpc_evaluations++;
	return fake.pcpu[pcpu->nr].tpc;
}

/* The code under test calls these, and the fake host needs nothing done for them. */
int msrshim_acpi_bind(struct list_head *pcpus) { return 0; }
const char *msrshim_pin_obstacle(void) { return ""; }
int msrshim_hold_init(void) { return 0; }
void msrshim_hold_exit(void) {}
void msrshim_op_confirm(void) {}
void msrshim_monitor_set(void (*fn)(void)) {}
void msrshim_monitor_kick(void) {}
int msrshim_monitor_wait(void) { return 0; }
