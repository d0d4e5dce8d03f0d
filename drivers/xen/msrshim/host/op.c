// SPDX-License-Identifier: GPL-2.0-only
/* Read and write MSRs through XENPF_msr_op, which a live patch of Xen can add or remove. */
#include <linux/cpufeature.h>
#include <asm/xen/hypercall.h>
#include <xen/interface/msr-op.h>
#include <xen/interface/platform.h>

#include "host.h"

/* Linux's struct xen_platform_op has no member for XENPF_msr_op, so overlay one. */
union msr_call {
	struct xen_platform_op platform;
	struct {
		u32 header[2];	/* cmd and interface_version */
		struct xenpf_msr_op op;
	};
};

static_assert(XENPF_MSR_LAYOUT_OK);
static_assert(offsetof(union msr_call, op) == offsetof(struct xen_platform_op, u));
static_assert(sizeof(union msr_call) == sizeof(struct xen_platform_op));

/* What Xen offers for one register. */
enum offer {
	NO_CALL,	/* Xen has no XENPF_msr_op */
	NOT_LISTED,
	READABLE,
	WRITABLE,	/* and readable */
};

struct msrshim_alarm msrshim_route_lost;

/* Xen's answer to the last probe, or all zero if that failed. offer_lock covers it. */
static struct xenpf_msr_info offer;
static DEFINE_SPINLOCK(offer_lock);

/*
 * The version of XENPF_msr_op, or 0. A probe sets it. Any call that finds the hypercall
 * gone clears it, without the lock, since that can happen in an NMI. A reader that sees
 * a stale version makes one more hypercall, which fails harmlessly.
 */
static unsigned int version;

static void prepare_info(union msr_call *call, u16 flags, unsigned int pcpu)
{
	call->platform.cmd = XENPF_msr_op;
	call->op = (struct xenpf_msr_op){ .cmd = XENPF_MSR_CMD_INFO, .flags = flags, .cpu = pcpu };
}

/* Fill in only the first entry. Xen ignores the others, and clearing them slows every read. */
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
 * Return @err, or -EOPNOTSUPP if @err shows that the hypercall has gone. Xen and FLASK
 * refuse an unknown call with different errors, so take any error that a well-formed
 * call cannot get to mean that.
 */
static noinline int note_if_gone(int err)
{
	unsigned int old_version;

	if (!err || err == -ENODEV || err == -EBUSY || err == -EINTR)
		return err;

	/* Only the first caller to notice raises the alarm. */
	old_version = xchg(&version, 0);
	if (old_version)
		msrshim_alarm_raise(&msrshim_route_lost);
	return -EOPNOTSUPP;
}

void msrshim_op_probe(void)
{
	union msr_call call;
	int err;

	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	spin_lock(&offer_lock);
	err = HYPERVISOR_platform_op(&call.platform);
	if (!err && call.op.u.info.nr_msrs <= XENPF_MSR_MAX_LISTED)
		offer = call.op.u.info;
	else
		memset(&offer, 0, sizeof(offer));
	WRITE_ONCE(version, offer.version);
	spin_unlock(&offer_lock);
}

unsigned int msrshim_op_version(void)
{
	union msr_call call;
	int err;

	if (!READ_ONCE(version))
		return 0;

	prepare_info(&call, XENPF_MSR_THIS_CPU, 0);
	err = HYPERVISOR_platform_op(&call.platform);
	note_if_gone(err);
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

	/* The call lists each of the driver's registers that the CPUs have. */
	if (found != NO_CALL)
		return found == NOT_LISTED;
	/* Xen hides the CPUID bits of the other registers from dom0, so only this one is known. */
	return msr == MSR_IA32_THERM_CONTROL && !boot_cpu_has(X86_FEATURE_ACPI);
}

/* @err is the hypercall's own result. If that is 0, the entry has a result of its own. */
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
	int err;

	prepare_access(&call, XENPF_MSR_THIS_CPU, 0, entry);
	err = HYPERVISOR_platform_op(&call.platform);
	return result_of(&call, err, value);
}

static int op_access(unsigned int pcpu, struct xenpf_msr_entry entry, u64 *value)
{
	union msr_call call = {};
	int err;

	prepare_access(&call, 0, pcpu, entry);
	err = msrshim_platform_op(&call.platform);
	return result_of(&call, err, value);
}

int msrshim_host_read(unsigned int pcpu, u32 msr, u64 *value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_READ };
	int err;

	if (msrshim_op_can_read(msr)) {
		err = op_access(pcpu, entry, value);
		if (err != -EOPNOTSUPP)
			return err;
	}
	return msrshim_resource_read(pcpu, msr, value);
}

int msrshim_op_write(unsigned int pcpu, u32 msr, u64 value)
{
	struct xenpf_msr_entry entry = { .msr = msr, .access = XENPF_MSR_WRITE, .value = value };

	if (!msrshim_op_can_write(msr))
		return -EOPNOTSUPP;
	return op_access(pcpu, entry, &value);
}

int msrshim_op_topology(unsigned int pcpu, struct msrshim_topology *topology)
{
	union msr_call call;
	const struct xenpf_msr_info *info = &call.op.u.info;
	int err;

	if (!READ_ONCE(version))
		return -EOPNOTSUPP;

	prepare_info(&call, 0, pcpu);
	err = msrshim_platform_op(&call.platform);
	if (err)
		return note_if_gone(err);

	*topology = (struct msrshim_topology){
		.package = info->package,
		.core = info->core,
		.threads = max(info->threads, 1U),
	};
	return 0;
}
