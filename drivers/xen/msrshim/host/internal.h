/* SPDX-License-Identifier: GPL-2.0-only */
/* What the host layer's files share. */
#ifndef MSRSHIM_HOST_INTERNAL_H
#define MSRSHIM_HOST_INTERNAL_H

#include "host.h"

struct xen_platform_op;

int msrshim_platform_op(struct xen_platform_op *op);
bool msrshim_resource_can_read(u32 msr);
int msrshim_resource_read(unsigned int pcpu, u32 msr, u64 *value);

#endif
