// SPDX-License-Identifier: GPL-2.0-only
/* Read the temperature MSRs through XENPF_resource_op, as Xen 4.22 and XCP-ng's Xen allow. */
#include <asm/xen/hypercall.h>
#include <xen/interface/platform.h>

#include "host.h"

/* Linux's headers lack this call. These mirror Xen's public/platform.h. */
#define RESOURCE_OP	61
#define RESOURCE_READ	0

struct resource_entry {
	s32 cmd_or_result;	/* IN: RESOURCE_READ. OUT: the entry's result */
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
	MSR_IA32_THERM_STATUS,
	MSR_IA32_TEMPERATURE_TARGET,
	MSR_IA32_PACKAGE_THERM_STATUS,
};

/* Bit N is set if the last probe could read msrs[N]. Atomic bit operations need no lock. */
static unsigned long readable;

static int resource_read(unsigned int pcpu, u32 msr, u64 *value)
{
	struct resource_entry entry = { .cmd_or_result = RESOURCE_READ, .msr = msr };
	struct resource_op args = { .nr_entries = 1, .pcpu = pcpu, .entries = &entry };
	struct xen_platform_op op = { .cmd = RESOURCE_OP };
	int done;

	memcpy(op.u.pad, &args, sizeof(args));
	/* Xen returns the number of entries that succeeded. */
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
	int err;

	/* Try pCPU 0, which is never offline. */
	for (i = 0; i < ARRAY_SIZE(msrs); i++) {
		err = resource_read(0, msrs[i], &value);
		assign_bit(i, &readable, !err);
	}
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
	if (!msrshim_resource_can_read(msr))
		return -EOPNOTSUPP;
	return resource_read(pcpu, msr, value);
}
