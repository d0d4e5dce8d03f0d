// SPDX-License-Identifier: GPL-2.0-only
/* The check's own timing of the vCPUs that it runs on. source/cpu.c shows the lines. */
#include "internal.h"

#define VCPU_LINE "vCPU %4d: %6ld MHz, %9ld interrupts/s, loaded %6ld ms, ran %3ld%%, searches%n"

static bool parse_vcpu(const char *line, struct sampled_vcpu *vcpu)
{
	int length = 0, speedup;

	if (sscanf(line, VCPU_LINE, &vcpu->nr, &vcpu->mhz, &vcpu->interrupts_per_second,
		   &vcpu->loaded_ms, &vcpu->ran_percent, &length) != 5 || !length)
		return false;

	for (line += length; vcpu->nr_searches < MAX_SEARCHES; line += length) {
		if (sscanf(line, "%7d%n", &speedup, &length) != 1)
			break;
		vcpu->speedups[vcpu->nr_searches++] = speedup;
	}
	return true;
}

void read_sample(struct sample *sample)
{
	char *text __free(text) = NULL;

	if (sample_cpu(&text))
		return;
	sample->tsc_is_emulated = starts_with(text, "TSC emulated");
	if (sscanf(text, "TSC %6ld MHz", &sample->tsc_mhz) != 1)
		return;

	for_each_line(line, text)
		if (sample->nr_vcpus < MAX_SAMPLED_VCPUS &&
		    parse_vcpu(line, &sample->vcpus[sample->nr_vcpus]))
			sample->nr_vcpus++;
}
