// SPDX-License-Identifier: GPL-2.0-only
/* Try each cause on each pCPU, and put what is found into findings. */
#include <string.h>

#include "internal.h"

/* Several entries can have one word. The words are numbered as they first appear. */
unsigned int cause_bit(const char *word)
{
	int cause = 0;

	while (strcmp(cause_word(cause), word))
		cause++;
	return 1U << cause;
}

const char *cause_word(int cause)
{
	for (int i = 0; i < nr_causes; i++) {
		int first = 0;

		while (strcmp(causes[first].word, causes[i].word))
			first++;
		if (first == i && !cause--)
			return causes[i].word;
	}
	return NULL;
}

bool has_cause(const struct scene *scene, const char *word)
{
	return scene->verdict->causes & cause_bit(word);
}

/* The pCPUs that have @cause at one @level share a finding, in the words for the slowest. */
static void judge_cause(struct scene *scene, const struct cause *cause, enum level level)
{
	const struct host *host = scene->host;
	unsigned int bit = cause_bit(cause->word);
	struct suspect slowest = { .pcpu = NULL };
	bool chosen[MAX_PCPUS] = { false };
	struct finding *finding;
	struct subject who;

	for (int i = 0; i < host->nr_pcpus; i++) {
		struct suspect s = { scene, host, &host->pcpus[i], &scene->verdict->pcpus[i], {} };

		chosen[i] = cause->examine(&s) && s.finding.level == level;
		if (!chosen[i])
			continue;
		s.assessment->causes |= bit;
		s.assessment->explained |= !cause->is_setting;
		/* Without its sign, NOT_KNOWN is above every speed. */
		if (!slowest.pcpu || (unsigned long)s.pcpu->mhz < (unsigned long)slowest.pcpu->mhz)
			slowest = s;
	}
	if (!slowest.pcpu)
		return;

	who = subject_of(host, chosen);
	finding = add_finding(scene->verdict, level, "%s %s %s.", who.name, who.is,
			      slowest.finding.text);
	memcpy(finding->step, slowest.finding.step, TEXT_SIZE);
	scene->verdict->causes |= bit;
}

void judge_causes(struct scene *scene)
{
	for (int i = 0; i < nr_causes; i++) {
		if (!causes[i].examine)
			continue;
		judge_cause(scene, &causes[i], CRITICAL);
		judge_cause(scene, &causes[i], WARNING);
		judge_cause(scene, &causes[i], NOTE);
	}
}
