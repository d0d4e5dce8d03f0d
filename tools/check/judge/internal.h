/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_JUDGE_INTERNAL_H
#define CHECK_JUDGE_INTERNAL_H

#include "judge.h"

/* A speed must be above the base by this to be turbo. */
#define TURBO_RATIO	1.03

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
	bool none_has_turbo;		/* as far as the speeds of all pCPUs show */
	bool modulates;			/* the CPU may have clock modulation */
	bool any_was_throttled;
	bool all_were_throttled;	/* the online ones */
	bool has_unwoken_parked;
	bool has_unrepaired_parked;	/* with no sign that a repair ever reached them */
	bool has_unreachable;
	struct subject parked;
};

/* Whether that cause has been found so far. */
#define has_cause(scene, cause)	((scene)->verdict->causes >> (cause) & 1)

struct subject subject_of(const int *numbers, int count);
/* The pCPUs for which @test holds, as in count_pcpus(). */
#define those(host, test) ({						\
	int numbers_[(host)->nr_pcpus + 1], *next_ = numbers_;		\
									\
	count_pcpus(host, (test) && (*next_++ = pcpu->nr, true));	\
	subject_of(numbers_, next_ - numbers_);				\
})

/* Whether there is a finding yet that is more than a note. */
bool has_verdict(const struct verdict *verdict);

/* The finding goes after all that are as grave. The pointer is good until the next is added. */
__printf(3, 4)
struct finding *add_finding(struct verdict *verdict, enum level level, const char *format, ...);
/* The same for a @cause, which is then among the verdict's. One that is accepted is a note. */
struct finding *add_cause(const struct host *host, struct verdict *verdict, enum cause cause,
			  enum level level, const char *text);
/* As add_finding(), unless @who is nobody. Then it is a finding that is never shown. */
#define about(who, verdict, level, ...) \
	((who).count ? add_finding(verdict, level, __VA_ARGS__) : &(struct finding) { .text = "" })

/*
 * Set the step to @advice, which may be NULL, and then a @command for root, which may be NULL.
 * The command comes last and gets no full stop, so that it can be copied.
 */
void set_step(struct finding *finding, const struct host *host, const char *advice,
	      const char *command);
/* The steps that get pCPUs repaired on this host. */
void step_to_repair(struct finding *finding, const struct host *host, const char *advice,
		    const char *command);
#define set_repair_step(...)	step_to_repair(__VA_ARGS__, PROGRAM " --repair")
#define set_parked_step(finding, host, when) \
	step_to_repair(finding, host, when " enable xen-msrshim-parked.service for later boots. " \
		       "For this one, shut down every guest, and", PROGRAM " --repair --parked")
#define BY_SCRIPT	"If a script sets this at each boot, change that too. For this boot,"
/* The steps that give this system the hypercall. The second is for pCPUs out of reach. */
void step_to_hypercall(struct finding *finding, const struct host *host, const char *why);
void set_hypercall_step(struct finding *finding, const struct host *host);

/* lasting.c: as set_step(), for a @command that the reboot undoes. @caution ends with a blank. */
void set_lasting_step(struct finding *finding, const struct host *host, const char *caution,
		      const char *lasting, const char *command);
/* Each adds a form that lasts to @text: of Xen's cpufreq=, or of the module's settings. */
char *put_xen_option(char *text, const struct host *host, const char *option);
char *put_setting(char *text, const struct host *host, const char *words);

/* domains.c: add the command that lifts a domain's cap to @text. */
char *uncap_command(char *text, const struct host *host, int id);
#define has_capped_dom0(host)	((host)->nr_domains && (host)->domains[0].cap_percent)

/* scene.c */
struct scene set_scene(const struct host *host, struct verdict *verdict);
struct assessment *assessment_of(const struct scene *scene, const struct pcpu *pcpu);
bool was_treated(const struct pcpu *pcpu);
bool modulation_is_off(const struct host *host, const struct pcpu *pcpu);
/* The other thread of its core, or NULL. */
const struct pcpu *sibling_of(const struct host *host, const struct pcpu *pcpu);
/* Whether its own core has a parked thread that no repair is known to have reached. */
bool has_parked_sibling(const struct scene *scene, const struct pcpu *pcpu);

/* causes.c: add why Xen has no cpufreq to the text of @finding, and set its step. */
void explain_no_cpufreq(struct finding *finding, const struct host *host);

/* repair.c: whether a repair is known to have made a pCPU faster, or its throttling ended. */
bool has_gained(const struct pcpu *pcpu);

/* Each of these adds its findings to the verdict. */
void judge_causes(const struct scene *scene);
void judge_reach(const struct scene *scene);
void judge_parking(const struct host *host, struct verdict *verdict);
void judge_repair(const struct host *host, struct verdict *verdict);
void judge_cures(const struct host *host, struct verdict *verdict);
void judge_obstacle(const struct host *host, struct verdict *verdict);
void judge_module(const struct scene *scene);
void judge_setup(const struct host *host, struct verdict *verdict);
void judge_storms(const struct host *host, struct verdict *verdict);
void judge_domains(const struct host *host, struct verdict *verdict);
void find_leads(const struct host *host, struct verdict *verdict);
void judge_health(const struct scene *scene);
void add_notes(const struct scene *scene);
void add_blind_spots(const struct scene *scene);

#endif
