/* SPDX-License-Identifier: GPL-2.0-only */
/* What the host layer's files share. */
#ifndef MSRSHIM_HOST_INTERNAL_H
#define MSRSHIM_HOST_INTERNAL_H

#include "host.h"

/* How long to go on trying while Xen or dom0 is busy. */
#define MSRSHIM_BUSY_TIMEOUT	(5 * HZ)

struct xen_platform_op;

/**
 * struct msrshim_route - a way to a pCPU's registers
 * @description: how a repair by this route works, for a person
 * @probe: asks Xen what it offers; true if that has changed
 * @serves: 0 if the route can make the access now. -ENXIO if it knows that the
 *	CPUs lack the register, which ends the search. Otherwise the error to
 *	give if no later route can.
 * @read: for what @serves agreed to
 * @write: likewise
 * @observable: @write can run an observer
 * @topology: optional; -ESTALE if the route is not there
 *
 * An access that finds its route gone returns -ESTALE, and the next is tried.
 */
struct msrshim_route {
	const char *description;
	bool (*probe)(void);
	int (*serves)(u32 msr, bool write);
	int (*read)(unsigned int pcpu, u32 msr, u64 *value);
	int (*write)(unsigned int pcpu, u32 msr, u64 value, struct msrshim_observer *observer);
	bool observable;
	int (*topology)(struct msrshim_topology *topology, unsigned int nr_pcpus);
};

/* op.c */
extern const struct msrshim_route msrshim_op_route;

/* resource.c */
extern const struct msrshim_route msrshim_resource_route;

/* pin.c */
extern const struct msrshim_route msrshim_pin_route;
const char *msrshim_pin_obstacle(void);
int msrshim_pin_call(unsigned int pcpu, int (*fn)(void *arg), void *arg, bool optional);
bool msrshim_vcpu_is_bound(unsigned int cpu);
int msrshim_pin(unsigned int pcpu);
int msrshim_unpin(void);

/* pause.c */
int msrshim_pause_init(void);
void msrshim_pause_exit(void);
int msrshim_pause_call(unsigned int cpu, int (*fn)(void *arg), void *arg, unsigned long timeout);
bool msrshim_pause_end(void);

/* mca.c */
int msrshim_mca_topology(struct msrshim_topology *topology, unsigned int nr_pcpus);

/* monitor.c */
int msrshim_monitor_init(void);
void msrshim_monitor_exit(void);
void msrshim_monitor_set(void (*fn)(void));
void msrshim_monitor_kick(void);

/* platform.c */
int msrshim_platform_op(struct xen_platform_op *op);

/* scheduler.c */
bool msrshim_scheduler_can_pin(const char *cmdline);

#endif
