// SPDX-License-Identifier: GPL-2.0-only
/* The route through XENPF_resource_op, which reads temperatures in Xen 4.22 and in XCP-ng. */
#include <asm/xen/hypercall.h>
#include <xen/interface/platform.h>

#include "host.h"

/* Linux's headers lack this call. */
#define RESOURCE_OP	61
#define RESOURCE_READ	0

struct resource_entry {
	s32 cmd_or_result;
	u32 pad;
	u64 msr;
	u64 value;
};

struct resource_op {
	u32 nr_entries;
	u32 pcpu;
	struct resource_entry *entries;
};

static const u32 msrs[] = {
	MSR_IA32_THERM_STATUS, MSR_IA32_TEMPERATURE_TARGET, MSR_IA32_PACKAGE_THERM_STATUS
};

static unsigned long readable;	/* bit N stands for msrs[N] */

static int resource_read(unsigned int pcpu, u32 msr, u64 *value)
{
	struct resource_entry entry = { .cmd_or_result = RESOURCE_READ, .msr = msr };
	struct resource_op args = { .nr_entries = 1, .pcpu = pcpu, .entries = &entry };
	struct xen_platform_op op = { .cmd = RESOURCE_OP };
	int done;

	memcpy(op.u.pad, &args, sizeof(args));
	done = msrshim_platform_op(&op);
	if (done < 0)
		return done;
	if (!done)
		return -EIO;
	*value = entry.value;
	return 0;
}

void msrshim_resource_probe(void)
{
	unsigned int i;
	u64 value;

	/* pCPU 0 is never offline. */
	for (i = 0; i < ARRAY_SIZE(msrs); i++)
		assign_bit(i, &readable, !resource_read(0, msrs[i], &value));
}

bool msrshim_resource_can_read(u32 msr)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(msrs); i++)
		if (msrs[i] == msr)
			return test_bit(i, &readable);
	return false;
}

int msrshim_resource_read(unsigned int pcpu, u32 msr, u64 *value)
{
	return msrshim_resource_can_read(msr) ? resource_read(pcpu, msr, value) : -EOPNOTSUPP;
}
