// SPDX-License-Identifier: GPL-2.0-only
/* Ask Xen for its scheduler. The command line would not show one that is the build's default. */
#include <asm/xen/hypercall.h>

#include "internal.h"

/* Linux has no header for the sysctl, whose version changes with most releases of Xen. */
#define SYSCTL_SCHED_ID		4
#define FIRST_VERSION		0x11
#define LAST_VERSION		0x1f

#define SCHEDULER_CREDIT	5
#define SCHEDULER_CREDIT2	6
#define SCHEDULER_RTDS		8

struct sched_id_call {
	u32 cmd, version, id;
	u8 rest[124];
};

/* null and arinc653 may never run a vCPU again once it is pinned to a pCPU that is taken. */
bool __init msrshim_scheduler_can_pin(void)
{
	struct sched_id_call call = { .cmd = SYSCTL_SCHED_ID, .version = FIRST_VERSION };
	int err;

	/* Xen refuses any version but its own with EACCES, before it looks at the rest. */
	do
		err = _hypercall1(int, sysctl, &call);
	while (err == -EACCES && ++call.version <= LAST_VERSION);

	return !err && (call.id == SCHEDULER_CREDIT || call.id == SCHEDULER_CREDIT2 ||
			call.id == SCHEDULER_RTDS);
}
