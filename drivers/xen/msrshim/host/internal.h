/* SPDX-License-Identifier: GPL-2.0-only */
/* What the host layer's files share. */
#ifndef MSRSHIM_HOST_INTERNAL_H
#define MSRSHIM_HOST_INTERNAL_H

#include "host.h"
#include "wait.h"

struct xen_platform_op;

/**
 * struct msrshim_route - a way to a pCPU's registers
 * @description: how a repair by this route works, for a person
 * @serves: 0 if the route can make the access now. -ENXIO if it knows that the
 *	CPUs lack the register, which ends the search. Otherwise the error to
 *	give if no later route can.
 * @read: for what @serves agreed to
 * @write: likewise
 *
 * An access that finds its route gone returns -ESTALE, and the next is tried.
 */
struct msrshim_route {
	const char *description;
	int (*serves)(u32 msr, bool write);
	int (*read)(unsigned int pcpu, u32 msr, u64 *value);
	int (*write)(unsigned int pcpu, u32 msr, u64 value);
};

/* op.c and resource.c. A probe asks Xen what it offers, and is true if that has changed. */
extern const struct msrshim_route msrshim_op_route, msrshim_resource_route;
bool msrshim_op_probe(void);
bool msrshim_resource_probe(void);
int msrshim_op_topology(struct msrshim_topology *topology, unsigned int nr_pcpus);

/* monitor.c */
int msrshim_monitor_init(void);
void msrshim_monitor_exit(void);
void msrshim_monitor_set(void (*fn)(void));
void msrshim_monitor_kick(void);

/* platform.c */
int msrshim_platform_op(struct xen_platform_op *op);

#endif
