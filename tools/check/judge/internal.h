/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_JUDGE_INTERNAL_H
#define CHECK_JUDGE_INTERNAL_H

#include "judge.h"

/* Some pCPUs, as the subject of a sentence. */
struct subject {
	int count;
	char name[128];		/* "pCPU 1" or "pCPUs 0-3" */
	const char *is, *was;	/* or "are" and "were" */
};

/* A host, with the facts about all its pCPUs that the verdict on one of them needs. */
struct scene {
	const struct host *host;
	struct verdict *verdict;
	int online;
	bool all_were_throttled;	/* the online ones */
	bool has_unwoken_parked;
	bool has_unrepaired_parked;	/* with no sign that a repair ever reached them */
	bool has_unrepaired_thread;	/* or an offline one that may be parked */
	struct subject parked;
};

typedef bool pcpu_test(const struct scene *scene, const struct pcpu *pcpu);

/* One pCPU under suspicion. @finding gets what follows "pCPU 1 is" or "pCPUs 1-2 are". */
struct suspect {
	const struct scene *scene;
	const struct host *host;
	const struct pcpu *pcpu;
	struct assessment *assessment;
	struct finding finding;
};

struct cause {
	const char *word;
	bool (*examine)(struct suspect *suspect);	/* NULL for a cause that is no pCPU's */
	bool is_setting;	/* it explains a speed only down to the one that is set */
};

extern const struct cause causes[];
extern const int nr_causes;

unsigned int cause_bit(const char *word);
/* Whether a cause with that word has been found so far. */
bool has_cause(const struct scene *scene, const char *word);

/* @chosen has a place for each pCPU of @host. */
struct subject subject_of(const struct host *host, const bool *chosen);
struct subject those_that(const struct host *host, bool (*test)(const struct pcpu *));
struct subject those_for_which(const struct scene *scene, pcpu_test *test);

/* Whether there is a finding yet that is more than a note. */
bool has_verdict(const struct verdict *verdict);

/* The finding goes after all that are as grave. The pointer is good until the next is added. */
__printf(3, 4)
struct finding *add_finding(struct verdict *verdict, enum level level, const char *format, ...);

/*
 * Set the step to @advice, which may be NULL, and then a @command for root, which may be NULL.
 * The command comes last and gets no full stop, so that it can be copied.
 */
void set_step(struct finding *finding, const struct host *host, const char *advice,
	      const char *command);
/* The steps that get pCPUs repaired on this host. */
void set_repair_step(struct finding *finding, const struct host *host, const char *advice);
void set_parked_step(struct finding *finding, const struct host *host, const char *advice);
void set_hypercall_step(struct finding *finding, const struct host *host);

/* scene.c */
struct scene set_scene(const struct host *host, struct verdict *verdict);
struct assessment *assessment_of(const struct scene *scene, const struct pcpu *pcpu);
bool was_treated(const struct pcpu *pcpu);
bool modulation_is_off(const struct host *host, const struct pcpu *pcpu);
/* The most that Xen's settings let it ask for, in MHz; or NOT_KNOWN. */
long ceiling_of(const struct pcpu *pcpu);

/* repair.c: whether a repair is known to have made a pCPU faster, or its throttling ended. */
bool has_gained(const struct pcpu *pcpu);

/* Each of these adds its findings to the verdict. */
void judge_causes(struct scene *scene);
void judge_reach(const struct scene *scene);
void judge_parking(const struct host *host, struct verdict *verdict);
void judge_repair(const struct host *host, struct verdict *verdict);
void judge_cures(const struct host *host, struct verdict *verdict);
void judge_obstacle(const struct host *host, struct verdict *verdict);
void judge_setup(const struct host *host, struct verdict *verdict);
void judge_storms(const struct host *host, struct verdict *verdict);
void judge_health(const struct scene *scene);
void add_notes(const struct scene *scene);
void add_blind_spots(const struct scene *scene);

#endif
