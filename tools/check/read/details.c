// SPDX-License-Identifier: GPL-2.0-only
/*
 * Read what a bug report needs beyond the facts of the verdict. source/ records each answer for
 * the report, so this file discards the results.
 */
#include "internal.h"

static void record_files(const char *folder, const char * const *names)
{
	for (int i = 0; names[i]; i++) {
		char *text __free(text) = NULL;

		read_file(&text, "%s/%s", folder, names[i]);
	}
}

void read_details(struct host *host)
{
	char *kernel_log __free(text) = NULL;
	char *list_error __free(text) = NULL;

	record_files("/sys/hypervisor/version", WORDS("major", "minor", "extra"));
	record_files(SHIM, WORDS("hook"));
	record_files(DEBUGFS, WORDS("summary"));
	record_files("/sys/class/dmi/id", WORDS("sys_vendor", "product_name", "board_vendor",
						"board_name", "bios_version", "bios_date"));
	kernel_log = read_kernel_log();
	if (host->obstacle == IN_GUEST)
		return;

	/* survey() skips all of these after an obstacle, and skips the domains on an idle host. */
	read_xen_info(host);
	list_error = list_domains(host);
	read_caps(host);
	if (host->obstacle) {
		read_cpufreq(host);
		read_xen_log(host);
	}
}
