// SPDX-License-Identifier: GPL-2.0-only
/* The route through XENPF_msr_op. */
#include <linux/build_bug.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/msr-op.h>
#include <xen/interface/platform.h>

#include "host.h"

/* Linux's struct xen_platform_op doesn't know our member of its union. */
union msr_call {
	struct xen_platform_op platform;
	struct {
		u32 header[2];
		struct xenpf_msr_op op;
	};
};

static_assert(XENPF_MSR_LAYOUT_OK);
static_assert(offsetof(union msr_call, op) == offsetof(struct xen_platform_op, u));
static_assert(sizeof(union msr_call) == sizeof(struct xen_platform_op));

/* All zero where Xen doesn't offer the call. */
static struct xenpf_msr_info offer __ro_after_init;

static void prepare_info(union msr_call *call, u16 flags, unsigned int pcpu)
{
	call->platform.cmd = XENPF_msr_op;
	call->op = (struct xenpf_msr_op){ .cmd = XENPF_MSR_CMD_INFO, .flags = flags, .cpu = pcpu };
}

/* Xen ignores the other entries, and a forwarded read has no time to clear them. */
static __always_inline void prepare_access(union msr_call *call, u16 flags, unsigned int pcpu,
					   struct xenpf_msr_entry entry)
{
	call->platform.cmd = XENPF_msr_op;
	call->op.cmd = XENPF_MSR_CMD_ACCESS;
	call->op.flags = flags;
	call->op.cpu = pcpu;
	call->op.nr_entries = 1;
	call->op.pad = 0;
	call->op.u.entry[0] = entry;
}

/* Only once: FLASK logs each op that it doesn't know. Any error means "absent". */
void __init msrshim_host_probe_early(void)
{
	union msr_call call;

	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	if (!HYPERVISOR_platform_op(&call.platform) &&
	    call.op.u.info.nr_msrs <= XENPF_MSR_MAX_LISTED)
		offer = call.op.u.info;
}

unsigned int msrshim_host_version(void)
{
	return offer.version;
}

/* The bit that stands for @msr in offer.writable, or 0. */
static u32 offered(u32 msr)
{
	unsigned int i;

	for (i = 0; i < offer.nr_msrs; i++)
		if (offer.msr[i] == msr)
			return BIT(i);
	return 0;
}

bool msrshim_host_forwards(u32 msr)
{
	return offered(msr);
}

bool msrshim_op_writes(u32 msr)
{
	return offered(msr) & offer.writable;
}

/* @value is left alone on an error. */
int msrshim_host_read_here(u32 msr, u64 *value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_READ };
	union msr_call call __uninitialized;
	int err;

	prepare_access(&call, XENPF_MSR_THIS_CPU, 0, entry);
	err = HYPERVISOR_platform_op(&call.platform) ?: call.op.u.entry[0].result;
	if (!err)
		*value = call.op.u.entry[0].value;
	return err;
}

int msrshim_op_access(unsigned int pcpu, u32 msr, bool write, u64 *value)
{
	struct xenpf_msr_entry entry = {
		.msr = msr,
		.access = write ? XENPF_MSR_WRITE : XENPF_MSR_READ,
		.value = write ? *value : 0,
	};
	union msr_call call = {};
	int err;

	prepare_access(&call, 0, pcpu, entry);
	err = msrshim_platform_op(&call.platform) ?: call.op.u.entry[0].result;
	if (!err)
		*value = call.op.u.entry[0].value;
	return err;
}

int msrshim_op_topology(unsigned int pcpu, struct msrshim_topology *topology)
{
	union msr_call call;
	int err;

	prepare_info(&call, 0, pcpu);
	err = msrshim_platform_op(&call.platform);
	if (err)
		return err;

	topology->package = call.op.u.info.package;
	topology->core = call.op.u.info.core;
	topology->threads = call.op.u.info.threads ?: 1;
	return 0;
}
