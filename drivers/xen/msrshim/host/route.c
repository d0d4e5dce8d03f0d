// SPDX-License-Identifier: GPL-2.0-only
/* Choose the route for each access. */
#include <linux/cpufeature.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <xen/xen.h>

#include "internal.h"
#include "pin/pin.h"
#include "trace.h"

/* Xen lets a pinned PV dom0 write these two registers, on Intel. */
static int pin_serves(u32 msr, bool write)
{
	if (!write || (msr != MSR_IA32_THERM_CONTROL && msr != MSR_IA32_ENERGY_PERF_BIAS))
		return -EOPNOTSUPP;
	if (!xen_pv_domain() || boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return -EOPNOTSUPP;
	return msrshim_pin_check();
}

static const struct msrshim_route pin_route = {
	.description = "writes are blind, since this Xen has no XENPF_msr_op",
	.serves = pin_serves,
	.write = msrshim_pin_write,
};

/* The best comes first. */
static const struct msrshim_route * const routes[] = {
	&msrshim_op_route,
	&msrshim_resource_route,
	&pin_route,
};

static void (*subscriber)(void);

/* Advance @index to a route that serves the access. Returns 0, or why there is none. */
static int find_route(unsigned int *index, u32 msr, bool write)
{
	int err = -EOPNOTSUPP;

	for (; *index < ARRAY_SIZE(routes); ++*index) {
		err = routes[*index]->serves(msr, write);
		if (err == -ENXIO)
			return -EOPNOTSUPP;
		if (!err)
			return 0;
	}
	return err;
}

bool msrshim_host_can_read(u32 msr)
{
	unsigned int i = 0;

	return !find_route(&i, msr, false);
}

int msrshim_host_check_write(u32 msr)
{
	unsigned int i = 0;

	return find_route(&i, msr, true);
}

bool msrshim_host_can_time(void)
{
	return !pin_serves(MSR_IA32_THERM_CONTROL, true);
}

bool msrshim_host_lacks(u32 msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(routes); i++) {
		int err = routes[i]->serves(msr, false);

		if (!err || err == -ENXIO)
			return err;
	}
	/* Of the CPUID bits for our registers, Xen shows dom0 only this one. */
	return msr == MSR_IA32_THERM_CONTROL && !boot_cpu_has(X86_FEATURE_ACPI);
}

const char *msrshim_host_describe_route(void)
{
	unsigned int i = 0;

	if (msrshim_host_lacks(MSR_IA32_THERM_CONTROL))
		return "these CPUs have no clock modulation";
	if (!find_route(&i, MSR_IA32_THERM_CONTROL, true))
		return routes[i]->description;
	if (!xen_pv_domain())
		return "a PVH dom0 needs a Xen with XENPF_msr_op to reach them";
	if (boot_cpu_data.x86_vendor != X86_VENDOR_INTEL)
		return "only Intel CPUs can be reached without XENPF_msr_op";
	if (msrshim_pin_check() == -EPERM)
		return "with " MSRSHIM_PIN_BAN " dom0 needs a Xen with XENPF_msr_op to reach them";
	return "under this scheduler dom0 needs a Xen with XENPF_msr_op to reach them";
}

int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value)
{
	unsigned int i = 0;
	int err;

	do {
		err = find_route(&i, msr, false);
		if (err)
			return err;
		err = routes[i++]->read(pcpu, msr, value);
	} while (err == -ESTALE);
	return err;
}

int msrshim_host_write(unsigned int pcpu, u32 msr, u64 value)
{
	unsigned int i = 0;
	int err;

	do {
		err = find_route(&i, msr, true);
		if (err)
			return err;
		err = routes[i++]->write(pcpu, msr, value);
	} while (err == -ESTALE);
	trace_xen_msrshim_write(pcpu, msr, value, err);
	return err;
}

int msrshim_host_topology(struct msrshim_topology *topology, unsigned int nr_pcpus)
{
	int err = msrshim_op_topology(topology, nr_pcpus);

	return err == -ESTALE ? msrshim_mca_topology(topology, nr_pcpus) : err;
}

void __init msrshim_host_probe_early(void)
{
	msrshim_op_probe();
}

static void probe_and_tell(void)
{
	bool changed = msrshim_op_probe();

	if (msrshim_resource_probe() || changed)
		subscriber();
}

void msrshim_host_subscribe(void (*changed)(void))
{
	if (changed)
		subscriber = changed;
	msrshim_monitor_set(changed ? probe_and_tell : NULL);
}

int __init msrshim_host_init(void)
{
	int err;

	/* XENPF_msr_op was probed early, and FLASK logs each try of a call that it lacks. */
	msrshim_resource_probe();
	err = msrshim_monitor_init();
	if (err)
		return err;
	err = msrshim_pin_init();
	if (err)
		msrshim_monitor_exit();
	return err;
}

void msrshim_host_exit(void)
{
	msrshim_pin_exit();
	msrshim_monitor_exit();
}
