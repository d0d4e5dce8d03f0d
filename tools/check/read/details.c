// SPDX-License-Identifier: GPL-2.0-only
/* What a bug report needs beside the verdict's facts. Reading it is what records it. */
#include "internal.h"

static void record_files(const char *folder, const char * const *names)
{
	for (; *names; names++) {
		char *text __free(text) = NULL;

		read_file(&text, keep_all, "%s/%s", folder, *names);
	}
}

void read_details(struct host *host)
{
	record_files("/sys/hypervisor/version", WORDS("major", "minor", "extra"));
	record_files(SHIM, WORDS("hook"));
	record_files(DEBUGFS, WORDS("summary"));
	record_files("/sys/class/dmi/id", WORDS("sys_vendor", "product_name", "board_vendor",
						"board_name", "bios_version", "bios_date"));
	free(read_kernel_log());
	if (host->obstacle == IN_GUEST)
		return;
	/* The survey skips these after an obstacle, and the domains on an idle host. */
	read_xen_info(host);
	free(list_domains(host));
	read_caps(host);
	if (host->obstacle) {
		read_cpufreq(host);
		read_xen_log(host);
	}
}
