// SPDX-License-Identifier: GPL-2.0-only
/* See fake-host.h. */
#include "fake-host.h"
#include "host/internal.h"
#include "pin/internal.h"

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
	if (msr == MSR_IA32_PACKAGE_THERM_STATUS)
		return &pcpu->package_status;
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

bool msrshim_op_probe(void)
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

static int op_write(unsigned int nr, u32 msr, u64 value)
{
	int err = op_reach(nr);

	return err ? err : store(nr, msr, value);
}

int msrshim_pin_check(void)
{
	return fake.can_pin ? 0 : -EPERM;
}

int msrshim_pin_write(unsigned int nr, u32 msr, u64 value)
{
	if (fake.pcpu[nr].offline || fake.pcpu[nr].other_pool)
		return -EHOSTUNREACH;
	fake.pcpu[nr].pins++;
	return store(nr, msr, value);
}

bool msrshim_resource_probe(void)
{
	return false;
}

static int serves_nothing(u32 msr, bool write)
{
	return -EOPNOTSUPP;
}

const struct msrshim_route msrshim_op_route = {
	.serves = op_serves, .read = op_read, .write = op_write,
};

static unsigned int duty_of(unsigned int nr)
{
	u64 value = fake.pcpu[nr].modulation;

	/* The reserved level runs at a quarter of the speed here. */
	return !(value & 0x10) ? 16 : value == 0x10 ? 4 : value & 0xf;
}

static struct msrshim_sample sample_of(unsigned int nr)
{
	unsigned int duty = min(duty_of(nr), fake.threads ? duty_of(nr ^ 1) : 16);
	u32 piece = 100 * (fake.gapless ? 16 : duty) / duty / (fake.pcpu[nr].sped_up ? 2 : 1);

	if (fake.disturbed)
		return (struct msrshim_sample){};
	if (fake.pcpu[nr].hot)
		duty = 8;
	return (struct msrshim_sample){ fake.gapless ? SPEEDUP_NONE : 1600 / duty, piece, piece };
}

int msrshim_clear_timed(unsigned int nr, struct msrshim_timing *timing)
{
	struct fake_pcpu *pcpu = &fake.pcpu[nr];
	int err;

	fake.pauses_tried++;
	if (fake.cannot_pause)
		return -EBUSY;
	timing->before = sample_of(nr);
	err = msrshim_pin_write(nr, MSR_IA32_THERM_CONTROL, 0);
	pcpu->sped_up = pcpu->governor_steps;
	timing->after = sample_of(nr);
	pcpu->sped_up = false;
	if (pcpu->disturbed_after)
		timing->after.gaps = SPEEDUP_UNKNOWN;
	return err;
}

int msrshim_take_sample(unsigned int nr, bool optional, struct msrshim_sample *sample)
{
	*sample = sample_of(nr);
	return 0;
}

int msrshim_measure_mhz(unsigned int nr)
{
	fake.pcpu[nr].measurements++;
	return fake.can_pin ? fake.pcpu[nr].mhz : -EPERM;
}

int msrshim_mca_topology(struct msrshim_topology *topology, unsigned int nr_pcpus)
{
	for (unsigned int nr = 0; nr < nr_pcpus; nr++)
		topology[nr].threads = fake.threads ? 2 : 1;
	return 0;
}

const struct msrshim_route msrshim_resource_route = { .serves = serves_nothing };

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
int msrshim_op_topology(struct msrshim_topology *topology, unsigned int nr) { return -ESTALE; }
int msrshim_pin_init(void) { return 0; }
void msrshim_pin_exit(void) {}
void msrshim_host_confirm(void) {}
int msrshim_monitor_init(void) { return 0; }
void msrshim_monitor_exit(void) {}
void msrshim_monitor_set(void (*fn)(void)) {}
