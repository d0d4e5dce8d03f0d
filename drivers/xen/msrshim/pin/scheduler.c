// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find out whether Xen's scheduler is safe for a pin. This asks Xen itself, because Xen's
 * command line does not name a scheduler that was chosen as the default at build time.
 */
#include <asm/xen/hypercall.h>

#include "internal.h"

/* Linux has no header for the sysctl, whose version changes with most releases of Xen. */
#define SYSCTL_SCHED_ID		4
#define FIRST_VERSION		0x11
#define LAST_VERSION		0x1f

#define SCHEDULER_CREDIT	5
#define SCHEDULER_CREDIT2	6
#define SCHEDULER_RTDS		8

/* Xen's struct xen_sysctl, as XEN_SYSCTL_sched_id uses it. */
struct sched_id_call {
	u32 cmd;
	u32 version;
	u32 id;		/* OUT: one of SCHEDULER_* */
	u8 rest[124];	/* the rest of Xen's 128-byte union */
};

/* Return the id of Xen's scheduler, or an error. */
static int __init get_scheduler(void)
{
	struct sched_id_call call = { .cmd = SYSCTL_SCHED_ID };
	int err;

	/* Xen refuses any version but its own with -EACCES, before it looks at the rest. */
	for (call.version = FIRST_VERSION; call.version <= LAST_VERSION; call.version++) {
		err = _hypercall1(int, sysctl, &call);
		if (!err)
			return call.id;
		if (err != -EACCES)
			return err;
	}
	return -EACCES;
}

/* The null and arinc653 schedulers may never again run a vCPU that is pinned to a busy pCPU. */
bool __init msrshim_scheduler_can_pin(void)
{
	int id = get_scheduler();

	return id == SCHEDULER_CREDIT || id == SCHEDULER_CREDIT2 || id == SCHEDULER_RTDS;
}
