// SPDX-License-Identifier: GPL-2.0-only
/* Parse the check's own timing of the vCPUs that it runs on. source/sampler.c shows the lines. */
#include "internal.h"

#define VCPU_LINE "vCPU %4d: %6ld MHz, %9ld interrupts/s, loaded %6ld ms, ran %3ld%%, searches%n"

static void parse_searches(const char *text, struct sampled_vcpu *vcpu)
{
	while (vcpu->nr_searches < MAX_SEARCHES) {
		int speedup, length;

		if (sscanf(text, "%7d%n", &speedup, &length) != 1)
			break;
		vcpu->speedups[vcpu->nr_searches++] = speedup;
		text += length;
	}
}

/* Return whether @line is about a vCPU. */
static bool parse_vcpu(const char *line, struct sampled_vcpu *vcpu)
{
	int length = 0;
	int fields;

	fields = sscanf(line, VCPU_LINE, &vcpu->nr, &vcpu->mhz, &vcpu->interrupts_per_second,
			&vcpu->loaded_ms, &vcpu->ran_percent, &length);
	if (fields != 5 || length == 0)
		return false;
	parse_searches(line + length, vcpu);
	return true;
}

void read_sample(struct sample *sample)
{
	char *text __free(text) = NULL;
	char *rest;
	int error;

	error = sample_cpu(&text);
	if (error)
		return;
	sample->tsc_is_emulated = starts_with(text, "TSC emulated");
	if (sscanf(text, "TSC %6ld MHz", &sample->tsc_mhz) != 1)
		return;

	rest = text;
	while (rest && sample->nr_vcpus < MAX_SAMPLED_VCPUS) {
		const char *line = strsep(&rest, "\n");

		if (parse_vcpu(line, &sample->vcpus[sample->nr_vcpus]))
			sample->nr_vcpus++;
	}
}
