/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: Xen's hypercalls about physical CPUs
 *
 * This layer asks Xen which physical CPUs (pCPUs) the host has, and reads and
 * writes their MSRs. It holds no policy. A pCPU is named by Xen's number for it.
 *
 * A route is a hypercall that reaches a pCPU's register. There are two.
 * XENPF_msr_op (op.c) reads and writes a few registers, but needs a patched Xen.
 * XENPF_resource_op (resource.c) reads the temperature registers on some other
 * Xens. A live patch of Xen can add or remove a route at any time. The driver
 * learns of a new route by probing, and of a lost route when a call fails.
 *
 * Functions that take a pCPU may sleep. Their errors are:
 *
 * * -EOPNOTSUPP - there is no route to this register
 * * -ENODEV     - the pCPU is offline
 * * -EBUSY      - Xen stayed busy, and nothing was done
 * * -EINTR      - the caller was killed while it waited
 * * -EIO        - the CPU refused the access
 */
#ifndef MSRSHIM_HOST_H
#define MSRSHIM_HOST_H

#include <asm/msr-index.h>

#include "compat.h"
#include "work.h"

struct xen_platform_op;

/* What Xen says of a pCPU, online or not. */
struct msrshim_identity {
	bool present;	/* the host has a pCPU with this number */
	bool online;
	u32 apic_id;	/* this and @acpi_id are valid only if @present */
	u32 acpi_id;
};

/* Where a pCPU is. */
struct msrshim_topology {
	u32 package;
	u32 core;	/* within the package */
	u32 threads;	/* per core, online or not; 0 if the topology is unknown */
};

/* Raised when a call finds that XENPF_msr_op has gone. */
extern struct msrshim_alarm msrshim_route_lost;

/* Ask Xen whether it offers each route. Probe seldom: FLASK logs each call that it doesn't know. */
void msrshim_op_probe(void);
void msrshim_resource_probe(void);

/*
 * Return the version of XENPF_msr_op, or 0 if Xen lacks it. This notices if the call has
 * gone, but does not look for a new one, so any user may trigger it without filling Xen's log.
 */
unsigned int msrshim_op_version(void);

/* These four make no hypercall, and answer from the last probe. */
bool msrshim_op_can_read(u32 msr);
bool msrshim_op_can_write(u32 msr);
bool msrshim_host_can_read(u32 msr);	/* by either route */
bool msrshim_host_lacks(u32 msr);	/* true only if the CPUs are known not to have @msr */

/* Read @msr on the pCPU that the caller is on, in any context. An error leaves @value alone. */
int msrshim_op_read_here(u32 msr, u64 *value);

/* Read @msr on @pcpu, by either route. An error leaves @value alone. */
int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value);

/* These two need XENPF_msr_op. */
int msrshim_op_write(unsigned int pcpu, u32 msr, u64 value);
int msrshim_op_topology(unsigned int pcpu, struct msrshim_topology *topology);

/* This works on every Xen. @nr_pcpus, unless NULL, gets the highest pCPU number plus one. */
int msrshim_host_identify(unsigned int pcpu, struct msrshim_identity *id, unsigned int *nr_pcpus);

/* These three are private to host/. */
int msrshim_platform_op(struct xen_platform_op *op);
bool msrshim_resource_can_read(u32 msr);
int msrshim_resource_read(unsigned int pcpu, u32 msr, u64 *value);

#endif
