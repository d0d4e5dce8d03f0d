// SPDX-License-Identifier: GPL-2.0-only
/* Find out what kind of CPU the host has, from the vendor and the model in /proc/cpuinfo. */
#include "internal.h"

#define FAMILY_PENTIUM_4	0xf
#define FAMILY_FIRST_ZEN	0x17

/*
 * Intel's hybrid CPUs, as family-model in hex: Lakefield, and Alder Lake to Nova Lake. Xen hides
 * CPUID's hybrid bit from dom0, but not the model.
 */
#define HYBRID_MODELS \
	" 6-8a 6-97 6-9a 6-aa 6-ac 6-b5 6-b7 6-ba 6-bd 6-bf 6-c5 6-c6 6-cc 6-d5 12-1 12-3 "
/*
 * Nehalem, Westmere and the early Atoms. Like a Pentium 4, such a core runs at the higher of the
 * duty cycles that its two threads ask for.
 */
#define HIGHER_DUTY_MODELS	" 6-1a 6-1e 6-1f 6-2e 6-25 6-2c 6-2f 6-1c 6-26 6-27 6-35 6-36 "

static void extract_model(FILE *out, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");

		/* An empty line ends the first CPU's record. */
		if (!line[0])
			break;
		if (has_any(line, WORDS("vendor_id", "family", "model", "stepping", "microcode")))
			fprintf(out, "%s\n", line);
	}
}

static void identify_intel(struct cpu *cpu, unsigned int family, unsigned int model)
{
	char *name __free(text) = format_text("%x-%x", family, model);

	cpu->is_hybrid = is_listed(name, HYBRID_MODELS);
	if (family == FAMILY_PENTIUM_4 || is_listed(name, HIGHER_DUTY_MODELS))
		cpu->runs_at_higher_duty = true;
}

void read_cpu(struct cpu *cpu)
{
	char *text __free(text) = NULL;
	unsigned int family, model;
	char vendor[WORD_SIZE];
	int fields;

	extract_from_file_start(&text, extract_model, "/proc/cpuinfo");
	fields = sscanf(text, "vendor_id : %79s cpu family : %4u model : %4u", vendor, &family,
			&model);
	if (fields != 3)
		return;

	if (!strcmp(vendor, "AuthenticAMD") || !strcmp(vendor, "HygonGenuine")) {
		cpu->is_amd = true;
		/* Every Zen CPU has boost. */
		cpu->has_boost = family >= FAMILY_FIRST_ZEN;
	} else if (!strcmp(vendor, "GenuineIntel")) {
		identify_intel(cpu, family, model);
	}
}
