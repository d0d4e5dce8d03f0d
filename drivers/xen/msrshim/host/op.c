// SPDX-License-Identifier: GPL-2.0-only
/* The route through XENPF_msr_op, which a live patch can bring and take away. */
#include <linux/cpufeature.h>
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

enum offer { NO_CALL, NOT_LISTED, READABLE, WRITABLE };

struct msrshim_alarm msrshim_route_lost;

static DEFINE_SPINLOCK(offer_lock);	/* covers offer */
static struct xenpf_msr_info offer;	/* at the last probe; all zero if there was none */
static unsigned int version;		/* 0 as soon as any call finds the route gone */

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

/*
 * Pass on the result of a call, or -EOPNOTSUPP if the call has gone. That is any
 * error which a well-formed call cannot get, since Xen and FLASK each have their own.
 */
static noinline int note_if_gone(int err)
{
	if (!err || err == -ENODEV || err == -EBUSY || err == -EINTR)
		return err;
	if (xchg(&version, 0))
		msrshim_alarm_raise(&msrshim_route_lost);
	return -EOPNOTSUPP;
}

void msrshim_op_probe(void)
{
	union msr_call call;
	bool there;

	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	spin_lock(&offer_lock);
	there = !HYPERVISOR_platform_op(&call.platform) &&
		call.op.u.info.nr_msrs <= XENPF_MSR_MAX_LISTED;
	offer = there ? call.op.u.info : (struct xenpf_msr_info){};
	WRITE_ONCE(version, offer.version);
	spin_unlock(&offer_lock);
}

unsigned int msrshim_op_version(void)
{
	union msr_call call;

	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	if (READ_ONCE(version))
		note_if_gone(HYPERVISOR_platform_op(&call.platform));
	return READ_ONCE(version);
}

static enum offer offer_for(u32 msr)
{
	enum offer found = NOT_LISTED;
	unsigned int i;

	spin_lock(&offer_lock);
	for (i = 0; i < offer.nr_msrs; i++)
		if (offer.msr[i] == msr)
			found = offer.writable & BIT(i) ? WRITABLE : READABLE;
	if (!READ_ONCE(version))
		found = NO_CALL;
	spin_unlock(&offer_lock);
	return found;
}

bool msrshim_op_can_read(u32 msr)
{
	return offer_for(msr) >= READABLE;
}

bool msrshim_op_can_write(u32 msr)
{
	return offer_for(msr) == WRITABLE;
}

bool msrshim_host_can_read(u32 msr)
{
	return msrshim_op_can_read(msr) || msrshim_resource_can_read(msr);
}

bool msrshim_host_lacks(u32 msr)
{
	enum offer found = offer_for(msr);

	/* The call lists every register of ours that the CPUs have. */
	if (found != NO_CALL)
		return found == NOT_LISTED;
	/* Of the CPUID bits for our registers, Xen shows dom0 only this one. */
	return msr == MSR_IA32_THERM_CONTROL && !boot_cpu_has(X86_FEATURE_ACPI);
}

static __always_inline int result_of(const union msr_call *call, int err, u64 *value)
{
	if (unlikely(err))
		return note_if_gone(err);
	err = call->op.u.entry[0].result;
	if (likely(!err))
		*value = call->op.u.entry[0].value;
	return err;
}

int msrshim_op_read_here(u32 msr, u64 *value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_READ };
	union msr_call call __uninitialized;

	prepare_access(&call, XENPF_MSR_THIS_CPU, 0, entry);
	return result_of(&call, HYPERVISOR_platform_op(&call.platform), value);
}

static int op_access(unsigned int pcpu, struct xenpf_msr_entry entry, u64 *value)
{
	union msr_call call = {};

	prepare_access(&call, 0, pcpu, entry);
	return result_of(&call, msrshim_platform_op(&call.platform), value);
}

int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_READ };
	int err = msrshim_op_can_read(msr) ? op_access(pcpu, entry, value) : -EOPNOTSUPP;

	return err == -EOPNOTSUPP ? msrshim_resource_read(pcpu, msr, value) : err;
}

int msrshim_op_write(unsigned int pcpu, u32 msr, u64 value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_WRITE, .value = value };

	return msrshim_op_can_write(msr) ? op_access(pcpu, entry, &value) : -EOPNOTSUPP;
}

int msrshim_op_topology(unsigned int pcpu, struct msrshim_topology *topology)
{
	union msr_call call;
	const struct xenpf_msr_info *info = &call.op.u.info;
	int err;

	prepare_info(&call, 0, pcpu);
	err = READ_ONCE(version) ? note_if_gone(msrshim_platform_op(&call.platform)) : -EOPNOTSUPP;
	if (!err)
		*topology = (struct msrshim_topology){
			info->package, info->core, max(info->threads, 1U)
		};
	return err;
}
