// SPDX-License-Identifier: GPL-2.0-only
/* Which scheduler Xen's command line chooses. This file also compiles on the host. */
#include <linux/string.h>

#include "internal.h"

/* null and arinc653 may never run a vCPU again once it is pinned to a pCPU that is taken. */
bool msrshim_scheduler_can_pin(const char *cmdline)
{
	bool can = !strstarts(cmdline, "<denied>");

	/* As in Xen, the last one counts. */
	while (*(cmdline += strspn(cmdline, " "))) {
		if (strstarts(cmdline, "sched="))
			can = !strstarts(cmdline, "sched=null") &&
			      !strstarts(cmdline, "sched=arinc653");
		cmdline += strcspn(cmdline, " ");
	}
	return can;
}
