/* SPDX-License-Identifier: GPL-2.0-only */
/* Xen's platform hypercall, from user space. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <sys/ioctl.h>

#define HYPERVISOR_PLATFORM_OP	7
#define INTERFACE_VERSION	0x03000001
#define PRIVCMD			"/dev/xen/privcmd"

/* @op must be locked in memory. Returns as ioctl() does. */
static inline int platform_op(int privcmd, void *op)
{
	unsigned long hypercall[6] = { HYPERVISOR_PLATFORM_OP, (unsigned long)op };

	return ioctl(privcmd, _IOC(_IOC_NONE, 'P', 0, sizeof(hypercall)), hypercall);
}

#endif
