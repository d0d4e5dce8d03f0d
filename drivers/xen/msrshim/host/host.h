/* SPDX-License-Identifier: GPL-2.0-only */
/**
 * DOC: The host layer
 *
 * Xen's calls about a pCPU, which is a physical CPU, by Xen's number. A route is
 * a call that reaches a pCPU's register: XENPF_msr_op, or XENPF_resource_op for
 * temperatures. A live patch of Xen can bring one or take it away at any time.
 *
 * Functions that take a pCPU may sleep. Their errors are:
 *
 * * -EOPNOTSUPP - there is no route to this register
 * * -ENODEV     - the pCPU is offline
 * * -EBUSY      - Xen stayed busy, and nothing was done
 * * -EINTR      - the caller was killed while it waited
 * * -EIO        - the CPU refused
 */
#ifndef MSRSHIM_HOST_H
#define MSRSHIM_HOST_H

#include <asm/msr-index.h>

#include "compat.h"
#include "work.h"

struct xen_platform_op;

/* What Xen says of a pCPU, online or not. */
struct msrshim_identity {
	bool present, online;
	u32 apic_id, acpi_id;
};

/* Where a pCPU is. @threads is how many a core has, or 0 if none of this is known. */
struct msrshim_topology {
	u32 package, core, threads;
};

/* Raised when a call finds that XENPF_msr_op has gone. */
extern struct msrshim_alarm msrshim_route_lost;

/* Ask Xen what it offers. FLASK logs each call that it does not know, so do this seldom. */
void msrshim_op_probe(void);
void msrshim_resource_probe(void);

/* The version of XENPF_msr_op, or 0. This notices if it has gone, and is safe for any user. */
unsigned int msrshim_op_version(void);

/* These go by the last probe. @msr is lacking only if the CPUs are known not to have it. */
bool msrshim_op_can_read(u32 msr);
bool msrshim_op_can_write(u32 msr);
bool msrshim_host_can_read(u32 msr);
bool msrshim_host_lacks(u32 msr);

/* Read on the pCPU that the caller is on, in any context. An error leaves @value alone. */
int msrshim_op_read_here(u32 msr, u64 *value);

int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value);
int msrshim_op_write(unsigned int pcpu, u32 msr, u64 value);
int msrshim_op_topology(unsigned int pcpu, struct msrshim_topology *topology);

/* @nr_pcpus, unless NULL, gets one more than the highest pCPU number. */
int msrshim_host_identify(unsigned int pcpu, struct msrshim_identity *id, unsigned int *nr_pcpus);

/* These three are for this layer's own files. */
int msrshim_platform_op(struct xen_platform_op *op);
bool msrshim_resource_can_read(u32 msr);
int msrshim_resource_read(unsigned int pcpu, u32 msr, u64 *value);

#endif
