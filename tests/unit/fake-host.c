// SPDX-License-Identifier: GPL-2.0-only
/* See fake-host.h. */
#include "fake-host.h"
#include "pin/internal.h"

struct fake_host fake;
bool fake_lockdown;
unsigned long jiffies;
char fake_log[4096];

static bool believed;	/* the driver believes that Xen has the hypercall */

static u64 *register_of(unsigned int nr, u32 msr)
{
	struct fake_pcpu *pcpu = &fake.pcpu[nr];

	if (msr == MSR_IA32_THERM_CONTROL)
		return &pcpu->modulation;
	if (msr == MSR_IA32_ENERGY_PERF_BIAS)
		return &pcpu->epb;
	if (msr == MSR_IA32_PERF_STATUS)
		return &pcpu->perf_status;
	if (msr == MSR_IA32_PACKAGE_THERM_STATUS)
		return &pcpu->package_status;
	return msr == MSR_IA32_TEMPERATURE_TARGET ? &pcpu->target : &pcpu->status;
}

static int store(unsigned int nr, u32 msr, u64 value)
{
	unsigned int *busy = msr == MSR_IA32_THERM_CONTROL ? &fake.busy : &fake.epb_busy;

	if (*busy) {
		*busy -= 1;
		return -EBUSY;
	}
	fake.pcpu[nr].writes++;
	if (!fake.pcpu[nr].ignores_writes)
		*register_of(nr, msr) = value;
	return 0;
}

void msrshim_op_probe(void)
{
	believed = fake.hypercall;
}

unsigned int msrshim_op_version(void)
{
	believed &= fake.hypercall;
	return believed;
}

bool msrshim_host_lacks(u32 msr)
{
	return msr == MSR_IA32_THERM_CONTROL && fake.lacks_modulation;
}

bool msrshim_op_can_write(u32 msr)
{
	return believed && !msrshim_host_lacks(msr);
}

static int op_reach(unsigned int nr)
{
	struct fake_pcpu *pcpu = &fake.pcpu[nr];

	if (!msrshim_op_version())
		return -EOPNOTSUPP;
	if (pcpu->offline)
		return -ENODEV;
	if (pcpu->calls_until_offline) {
		pcpu->calls_until_offline--;
		pcpu->offline = !pcpu->calls_until_offline;
	}
	return 0;
}

static bool has_sensor(u32 msr)
{
	return fake.has_sensors &&
	       (msr == MSR_IA32_THERM_STATUS || msr == MSR_IA32_PACKAGE_THERM_STATUS);
}

bool msrshim_host_can_read(u32 msr)
{
	return believed || has_sensor(msr);
}

int msrshim_host_read(unsigned int nr, u32 msr, u64 *value)
{
	int err = has_sensor(msr) ? 0 : op_reach(nr);

	if (msr == MSR_IA32_PERF_STATUS && fake.hides_ratio)
		return -EOPNOTSUPP;
	if (err)
		return err;
	fake.pcpu[nr].reads++;
	*value = *register_of(nr, msr);
	return 0;
}

int msrshim_op_write(unsigned int nr, u32 msr, u64 value)
{
	int err = op_reach(nr);

	if (err)
		return err;
	return store(nr, msr, value);
}

int msrshim_pin_check(void)
{
	return fake.can_pin ? 0 : -EPERM;
}

static int pin(unsigned int nr)
{
	if (!fake.can_pin)
		return -EPERM;
	fake.pauses_tried++;
	if (fake.cannot_pause)
		return -EBUSY;
	return fake.pcpu[nr].offline || fake.pcpu[nr].other_pool ? -EHOSTUNREACH : 0;
}

static unsigned int duty_of(unsigned int nr)
{
	u64 value = fake.pcpu[nr].modulation;

	if (!(value & MODULATION_ON))
		return 16;
	/* The reserved level runs at a quarter of the speed here. */
	if (value == MODULATION_ON)
		return 4;
	return value & MODULATION_LEVEL;
}

static struct msrshim_sample sample_of(unsigned int nr)
{
	unsigned int duty = min(duty_of(nr), fake.threads ? duty_of(nr ^ 1) : 16);
	u32 piece = fake.gapless ? 1600 / duty : 100;

	if (fake.disturbed)
		return (struct msrshim_sample){};
	if (fake.pcpu[nr].sped_up)
		piece /= 2;
	if (fake.pcpu[nr].hot)
		duty = 8;
	return (struct msrshim_sample){
		.gaps = fake.gapless ? SPEEDUP_NONE : 1600 / duty,
		.fastest = piece,
		.slowest = piece,
	};
}

static int write_by_pin(struct msrshim_pcpu *real, u32 msr, u64 value)
{
	struct fake_pcpu *pcpu = &fake.pcpu[real->nr];
	struct msrshim_sample before = sample_of(real->nr), after;
	int err = pin(real->nr);

	if (err)
		return err;
	pcpu->pins++;
	err = fake.drops_pinned_writes ? 0 : store(real->nr, msr, value);
	if (err || msr != MSR_IA32_THERM_CONTROL)
		return err;

	pcpu->sped_up = pcpu->governor_steps;
	after = sample_of(real->nr);
	pcpu->sped_up = false;
	if (pcpu->disturbed_after)
		after.gaps = SPEEDUP_UNKNOWN;
	msrshim_record_timing(real, before, after, PAUSE_REQUIRED);
	return 0;
}

/* The fake pCPUs stop modulating at once. */
void msrshim_wait_for_lag(void)
{
}

int msrshim_take_sample(unsigned int nr, enum pause_need need, struct msrshim_sample *sample)
{
	int err = pin(nr);

	if (!err)
		*sample = sample_of(nr);
	return err;
}

int msrshim_op_topology(unsigned int nr, struct msrshim_topology *topology)
{
	if (!believed)
		return -EOPNOTSUPP;
	topology->threads = fake.threads ? 2 : 1;
	return 0;
}

static int locate(void)
{
	struct msrshim_pcpu *pcpu;

	fake.pauses_tried++;
	if (fake.cannot_pause)
		return -EBUSY;
	for_each_pcpu(pcpu)
		if (pcpu->id.online)
			pcpu->topology.threads = fake.threads ? 2 : 1;
	return 0;
}

const struct msrshim_pin_ops fake_pin_ops = {
	.check = msrshim_pin_check,
	.write = write_by_pin,
	.before_write = msrshim_before_write,
	.after_write = msrshim_after_write,
	.conclude = msrshim_conclude_timings,
	.locate = locate,
};

int msrshim_host_identify(unsigned int nr, struct msrshim_identity *id, unsigned int *nr_pcpus)
{
	*id = (struct msrshim_identity){
		.present = true,
		.online = !fake.pcpu[nr].offline,
		.apic_id = nr,
		.acpi_id = nr,
	};
	if (nr_pcpus)
		*nr_pcpus = NR_FAKES;
	return 0;
}

bool msrshim_acpi_holds(const struct msrshim_pcpu *pcpu)
{
	fake.pcpu[pcpu->nr].tpc_evaluations++;
	return fake.pcpu[pcpu->nr].tpc;
}

bool msrshim_acpi_manages(const struct msrshim_pcpu *pcpu)
{
	return !fake.pcpu[pcpu->nr].no_acpi_objects;
}

void msrshim_rules_follow_host(bool clear, int epb)
{
	fake.stub_is_zero = clear;
	fake.stub_epb = epb;
}

/* The fake pCPUs need no ACPI handles. */
int msrshim_acpi_bind(struct list_head *pcpus) { return 0; }
