// SPDX-License-Identifier: GPL-2.0-only
/* What kind of CPU the host has. Xen hides the hybrid bit from dom0, but not the model. */
#include "internal.h"

/* Intel's, as family-model: Lakefield, and Alder Lake to Nova Lake. */
#define HYBRID_MODELS \
	" 6-8a 6-97 6-9a 6-aa 6-ac 6-b5 6-b7 6-ba 6-bd 6-bf 6-c5 6-c6 6-cc 6-d5 12-1 12-3 "
/* Nehalem, Westmere and the early Atoms. The Pentium 4 is family 15. */
#define HIGHER_DUTY_MODELS	" 6-1a 6-1e 6-1f 6-2e 6-25 6-2c 6-2f 6-1c 6-26 6-27 6-35 6-36 "

/* The first CPU's record ends at an empty line. */
static void keep_model(FILE *out, char *text, size_t length __always_unused)
{
	for_each_line(line, text) {
		if (!*line)
			break;
		if (has_any(line, WORDS("vendor_id", "family", "model", "stepping", "microcode")))
			fprintf(out, "%s\n", line);
	}
}

void read_cpu(struct cpu *cpu)
{
	char *text __free(text) = NULL, vendor[WORD_SIZE] = "", name[WORD_SIZE] = "";
	unsigned int family = 0, model = 0;

	read_start(&text, keep_model, "/proc/cpuinfo");
	if (sscanf(text, "vendor_id : %79s cpu family : %4u model : %4u", vendor, &family,
		   &model) != 3)
		return;
	cpu->is_amd = !strcmp(vendor, "AuthenticAMD") || !strcmp(vendor, "HygonGenuine");
	/* Every Zen has it. */
	cpu->has_boost = cpu->is_amd && family >= 0x17;
	if (strcmp(vendor, "GenuineIntel"))
		return;
	append(name, sizeof(name), "%x-%x", family, model);
	cpu->is_hybrid = is_one_of(name, strlen(name), HYBRID_MODELS);
	cpu->runs_at_higher_duty = family == 15 ||
				   is_one_of(name, strlen(name), HIGHER_DUTY_MODELS);
}
