// SPDX-License-Identifier: GPL-2.0-only
/* The route through XENPF_msr_op, which a live patch can bring and take away. */
#include <linux/build_bug.h>
#include <linux/spinlock.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/msr-op.h>
#include <xen/interface/platform.h>

#include "internal.h"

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
 * Pass on the result of a call, or -ESTALE if the call has gone. That is any error
 * which a well-formed call cannot get, since Xen and FLASK each have their own.
 */
static noinline int note_if_gone(int err)
{
	if (!err || err == -ENODEV || err == -EBUSY || err == -EINTR)
		return err;
	if (xchg(&version, 0))
		msrshim_monitor_kick();
	return -ESTALE;
}

bool msrshim_op_probe(void)
{
	struct xenpf_msr_info found = {};
	union msr_call call;
	bool changed;

	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	if (!HYPERVISOR_platform_op(&call.platform) &&
	    call.op.u.info.nr_msrs <= XENPF_MSR_MAX_LISTED)
		found = call.op.u.info;
	/* These depend on where the vCPU happens to be. */
	found.package = 0;
	found.core = 0;
	found.threads = 0;

	spin_lock(&offer_lock);
	changed = memcmp(&offer, &found, sizeof(offer));
	offer = found;
	changed |= xchg(&version, found.version) != found.version;
	spin_unlock(&offer_lock);
	return changed;
}

void msrshim_host_confirm(void)
{
	union msr_call call;

	if (!READ_ONCE(version))
		return;
	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	note_if_gone(HYPERVISOR_platform_op(&call.platform));
}

unsigned int msrshim_host_version(void)
{
	return READ_ONCE(version);
}

/* Xen lists every register of ours that the CPUs have. */
static int op_serves(u32 msr, bool write)
{
	int err = -ENXIO;
	unsigned int i;

	spin_lock(&offer_lock);
	for (i = 0; i < offer.nr_msrs; i++)
		if (offer.msr[i] == msr)
			err = !write || (offer.writable & BIT(i)) ? 0 : -EOPNOTSUPP;
	if (!READ_ONCE(version))
		err = -EOPNOTSUPP;
	spin_unlock(&offer_lock);
	return err;
}

bool msrshim_host_forwards(u32 msr)
{
	return !op_serves(msr, false);
}

int msrshim_host_read_here(u32 msr, u64 *value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_READ };
	union msr_call call __uninitialized;
	int err;

	prepare_access(&call, XENPF_MSR_THIS_CPU, 0, entry);
	err = HYPERVISOR_platform_op(&call.platform);
	if (unlikely(err))
		return note_if_gone(err);
	err = call.op.u.entry[0].result;
	if (likely(!err))
		*value = call.op.u.entry[0].value;
	return err;
}

static int op_access(unsigned int pcpu, struct xenpf_msr_entry entry, u64 *value)
{
	union msr_call call = {};
	int err;

	prepare_access(&call, 0, pcpu, entry);
	err = note_if_gone(msrshim_platform_op(&call.platform));
	if (!err)
		err = call.op.u.entry[0].result;
	if (!err)
		*value = call.op.u.entry[0].value;
	return err;
}

static int op_read(unsigned int pcpu, u32 msr, u64 *value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_READ };

	return op_access(pcpu, entry, value);
}

static int op_write(unsigned int pcpu, u32 msr, u64 value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_WRITE, .value = value };

	return op_access(pcpu, entry, &value);
}

int msrshim_op_topology(struct msrshim_topology *topology, unsigned int nr_pcpus)
{
	union msr_call call;
	const struct xenpf_msr_info *info = &call.op.u.info;
	unsigned int pcpu;
	int err;

	if (!READ_ONCE(version))
		return -ESTALE;

	for (pcpu = 0; pcpu < nr_pcpus; pcpu++) {
		prepare_info(&call, 0, pcpu);
		err = note_if_gone(msrshim_platform_op(&call.platform));
		if (err == -ENODEV)
			continue;
		if (err)
			return err;
		topology[pcpu].package = info->package;
		topology[pcpu].core = info->core;
		topology[pcpu].threads = max(info->threads, 1U);
	}
	return 0;
}

const struct msrshim_route msrshim_op_route = {
	.description = "read and verified through XENPF_msr_op",
	.serves = op_serves,
	.read = op_read,
	.write = op_write,
};
