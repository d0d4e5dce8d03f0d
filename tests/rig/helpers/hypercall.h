/* SPDX-License-Identifier: GPL-2.0-only */
/* Xen's hypercalls, from user space. What they point to must be locked in memory. */
#ifndef HYPERCALL_H
#define HYPERCALL_H

#include <sys/ioctl.h>

#define HYPERVISOR_PLATFORM_OP	7
#define HYPERVISOR_VCPU_OP	24
#define INTERFACE_VERSION	0x03000001
#define PRIVCMD			"/dev/xen/privcmd"

/* The hypercall's number, and up to five arguments. */
#define HYPERCALL_WORDS		6
#define PRIVCMD_HYPERCALL	_IOC(_IOC_NONE, 'P', 0, HYPERCALL_WORDS * sizeof(long))

/* Both functions return as ioctl() does. */
static inline int platform_op(int privcmd, void *op)
{
	unsigned long words[HYPERCALL_WORDS] = { HYPERVISOR_PLATFORM_OP, (unsigned long)op };

	return ioctl(privcmd, PRIVCMD_HYPERCALL, words);
}

static inline int vcpu_op(int privcmd, int cmd, int vcpu, void *op)
{
	unsigned long words[HYPERCALL_WORDS] = { HYPERVISOR_VCPU_OP, cmd, vcpu, (unsigned long)op };

	return ioctl(privcmd, PRIVCMD_HYPERCALL, words);
}

#endif
