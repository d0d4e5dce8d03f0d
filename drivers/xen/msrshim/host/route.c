// SPDX-License-Identifier: GPL-2.0-only
/* Choose the route for each access. */
#include <linux/cpufeature.h>
#include <linux/errno.h>
#include <linux/kernel.h>

#include "internal.h"
#include "trace.h"

/* The best comes first. */
static const struct msrshim_route * const routes[] = {
	&msrshim_op_route,
	&msrshim_resource_route,
	&msrshim_pin_route,
};

static void (*subscriber)(void);

/* Advance @index to a route that serves the access. Returns 0, or why there is none. */
static int find_route(unsigned int *index, u32 msr, bool write, bool observed)
{
	int err = -EOPNOTSUPP;

	for (; *index < ARRAY_SIZE(routes); ++*index) {
		if (observed && !routes[*index]->observable)
			continue;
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

	return !find_route(&i, msr, false, false);
}

int msrshim_host_check_write(u32 msr)
{
	unsigned int i = 0;

	return find_route(&i, msr, true, false);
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
	if (find_route(&i, MSR_IA32_THERM_CONTROL, true, false))
		return msrshim_pin_obstacle();
	return routes[i]->description;
}

int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value)
{
	unsigned int i = 0;
	int err;

	do {
		err = find_route(&i, msr, false, false);
		if (err)
			return err;
		err = routes[i++]->read(pcpu, msr, value);
	} while (err == -ESTALE);
	return err;
}

int msrshim_host_write(unsigned int pcpu, u32 msr, u64 value, struct msrshim_observer *observer)
{
	unsigned int i = 0;
	int err;

	do {
		err = find_route(&i, msr, true, observer);
		if (err)
			return err;
		err = routes[i++]->write(pcpu, msr, value, observer);
	} while (err == -ESTALE);

	/* With this error the observer put the write off. */
	if (err != -ECANCELED)
		trace_xen_msrshim_write(pcpu, msr, value, err);
	return err;
}

int msrshim_host_topology(struct msrshim_topology *topology, unsigned int nr_pcpus)
{
	unsigned int i;
	int err = -ESTALE;

	for (i = 0; i < ARRAY_SIZE(routes) && err == -ESTALE; i++)
		if (routes[i]->topology)
			err = routes[i]->topology(topology, nr_pcpus);
	return err == -ESTALE ? 0 : err;
}

void __init msrshim_host_probe_early(void)
{
	routes[0]->probe();
}

/* Returns whether anything has changed. */
static bool probe_routes(unsigned int first)
{
	bool changed = false;
	unsigned int i;

	for (i = first; i < ARRAY_SIZE(routes); i++)
		changed |= routes[i]->probe();
	return changed;
}

static void probe_and_tell(void)
{
	if (probe_routes(0))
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

	/* The first was probed early, and FLASK logs each try of a call that it doesn't know. */
	probe_routes(1);
	err = msrshim_monitor_init();
	if (err)
		return err;
	err = msrshim_pause_init();
	if (err)
		msrshim_monitor_exit();
	return err;
}

void msrshim_host_exit(void)
{
	msrshim_pause_exit();
	msrshim_monitor_exit();
}
