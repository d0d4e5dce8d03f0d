// SPDX-License-Identifier: GPL-2.0-only
/* What kind of CPU the host has. Xen hides the hybrid bit from dom0, but not the model. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define INTEL_CORE_FAMILY	6
#define FIRST_HYBRID_MODEL	0x8a	/* Lakefield */

bool cores_are_alike(void)
{
	FILE *file = fopen(host_path("/proc/cpuinfo"), "re");
	long family = 0, model = 0;
	char line[LINE_SIZE];
	bool intel = false;

	if (!file)
		return false;
	/* The first CPU's record ends at an empty line. */
	while (fgets(line, sizeof(line), file) && strchr(line, ':') && !model) {
		const char *value = strchr(line, ':') + 1;

		if (strstr(line, "vendor_id\t") == line)
			intel = strstr(value, "GenuineIntel");
		else if (strstr(line, "cpu family\t") == line)
			family = strtol(value, NULL, 10);
		else if (strstr(line, "model\t") == line)
			model = strtol(value, NULL, 10);
	}
	fclose(file);
	return intel && family == INTEL_CORE_FAMILY && model && model < FIRST_HYBRID_MODEL;
}
