/* SPDX-License-Identifier: GPL-2.0-only */
/* What the examiners share: the facts, and the ways to add a finding and to give it a step. */
#ifndef CHECK_JUDGE_INTERNAL_H
#define CHECK_JUDGE_INTERNAL_H

#include "distro.h"
#include "judge.h"

/* A speed counts as turbo if it is above the base clock times this. */
#define TURBO_RATIO	1.03

#define LOAD_MODULE	"modprobe xen-msrshim"
#define REPAIR		PROGRAM " --repair"
#define REPAIR_PARKED	PROGRAM " --repair --parked"
#define REPAIR_MISSED	"The repair did not reach every pCPU. To try again,"
/* Why the module fails with EBUSY, if dom0 has no cap. */
#define WHY_BUSY	"A vCPU of dom0 may be stuck, or a real-time task may be hogging a vCPU."
#define FIND_HOG	"Look for a stuck vCPU in dmesg, and for a real-time task in top. Then"

/*
 * A host, and what follows from a look at all its pCPUs. These facts are gathered once, so that
 * the time for judging grows only linearly with the number of pCPUs.
 */
struct facts {
	const struct host *host;
	const struct distro *distro;
	bool *small_cores;		/* for each of host->pcpus: it is taken for a small core */
	const char *parked_name;	/* the parked pCPUs, like "pCPUs 1, 3" */
	int online;			/* the number of online pCPUs */
	bool modulates;			/* the CPU may have clock modulation */
	bool is_installed;		/* the module is installed for some kernel */

	bool sample_has_gaps;		/* regular gaps take a notable share of the sample */
	bool sample_is_healthy;		/* the sample is known to have no regular gaps at all */
	bool sample_stayed_slow;	/* it was slow even after a governor had time to react */

	bool none_has_turbo;		/* all pCPUs were measured, and none runs at turbo speed */
	bool any_measured;		/* some pCPU's speed is known */
	bool any_at_heat_limit;		/* some pCPU has one of the HEAT_LIMITS now */
	bool any_unreachable;		/* dom0 cannot reach some pCPU's register */
	bool any_was_throttled;		/* the module has found some pCPU throttled */
	bool all_were_throttled;	/* the module has found every online pCPU throttled */
	bool all_untouched;		/* the module has read or written no online pCPU */
	bool has_unwoken_parked;	/* this run left a parked pCPU that could slow its core */
	bool has_unrepaired_parked;	/* also, nothing shows that a repair ever reached it */
};

/* checks.c */
extern const struct check checks[];
extern const int nr_checks;

/* rank.c: fill @verdict from @found, which is in the order of the table. */
void rank(const struct host *host, const struct findings *found, struct verdict *verdict);

/* facts.c */
struct facts gather_facts(const struct host *host);
bool is_small_core(const struct facts *facts, const struct pcpu *pcpu);
/* The pCPU is below LOW_PERCENT of the nominal speed, and is not a small core. */
bool is_too_low(const struct facts *facts, const struct pcpu *pcpu);
/* The pCPU is below SLOW_PERCENT of the nominal speed, and is not a small core. */
bool is_slow(const struct facts *facts, const struct pcpu *pcpu);
/* Clock modulation was read as off, or was switched off at some time. */
bool was_treated(const struct pcpu *pcpu);
/* Clock modulation cannot be why the pCPU is slow now. */
bool modulation_is_off(const struct host *host, const struct pcpu *pcpu);
/* The sample shows regular gaps, and this pCPU may be the pCPU that has them. */
bool may_have_the_gaps(const struct facts *facts, const struct pcpu *pcpu);
/* The speed, in MHz, that the sample is compared with. */
long nominal_of_sample(const struct host *host);
/* Why the sample does not say whether there are gaps, as the end of a sentence. */
const char *why_no_sample(const struct sample *sample);
/* The other thread of the pCPU's core is in @state. */
bool has_sibling_in(const struct host *host, const struct pcpu *pcpu, enum msrshim_state state);
/* The other thread of the pCPU's core is parked, and this run has not woken it. */
bool has_parked_sibling(const struct facts *facts, const struct pcpu *pcpu);
bool has_unreachable_sibling(const struct facts *facts, const struct pcpu *pcpu);
/* Firmware throttled every online thread, so it has probably throttled the parked threads too. */
bool parked_are_suspect(const struct facts *facts);
/* Whether the pCPU runs at about the speed that Xen asks for. */
bool gets_what_is_asked(const struct pcpu *pcpu);
/* Xen is known to have no working cpufreq driver. */
bool lacks_cpufreq(const struct host *host);
bool dom0_is_capped(const struct host *host);
/* Whether the domain waits because of its cap. */
bool is_held_by_cap(const struct host *host, const struct domain *domain);

/* cpufreq.c: say why Xen has no cpufreq driver, and how it gets one. */
void advise_missing_driver(const struct facts *facts, struct finding *finding);

/* findings.c */
void push_finding(struct findings *list, struct finding *finding);
/* Add a finding whose text is a whole sentence. The caller may then fill in the rest. */
__printf(3, 4)
struct finding *add_finding(struct findings *found, enum level level, const char *format, ...);
/*
 * Add a finding about one pCPU. rank.c merges similar findings about several pCPUs, so the text
 * leaves out its subject. print/ adds the subject, in the form that @subject says.
 */
__printf(5, 6)
struct finding *add_for_pcpu(struct findings *found, const struct pcpu *pcpu, enum level level,
			     enum subject subject, const char *format, ...);
/* Add "pCPU 1 is slow" or "pCPU 1 is somewhat below the nominal speed", followed by @rest. */
struct finding *add_slow_pcpu(struct findings *found, const struct facts *facts,
			      const struct pcpu *pcpu, const char *rest);
/* CRITICAL for a slow pCPU, and else WARNING. */
enum level level_by_speed(const struct facts *facts, const struct pcpu *pcpu);

/* steps.c: the steps that several examiners give, in the form for this host. */
/* An action that has only words, and an action that has a command. @words may be NULL. */
struct action say(const char *words);
struct action run(const char *words, const char *command);
/* Repair the pCPUs, or do what a repair needs first. @purpose starts the sentence, or is NULL. */
struct step repair_step(const struct facts *facts, const char *purpose);
/* Whether throttling may have come back on the pCPU, and a repair has yet to be tried. */
bool repair_may_help(const struct facts *facts, const struct pcpu *pcpu);
/* Repair the parked pCPUs. @purpose starts the sentence. */
struct step parked_step(const struct facts *facts, const char *purpose);
/* Add the hypercall XENPF_msr_op to Xen. The sentences in @why come first. */
struct step hypercall_step(const struct facts *facts, const char *why);
/* The step for pCPUs that dom0 cannot reach without that hypercall. */
struct step out_of_reach_step(const struct facts *facts);
/* For a guest's owner. @news follows "Tell the provider". */
struct step provider_step(const char *news);
struct step uncap_dom0_step(const struct facts *facts);
const char *uncap_command(const struct host *host, int id);
/* These actions are worded for a step's lasting part. */
struct action set_xen_option(const struct facts *facts, const char *name, const char *value);
struct action store_settings(const struct facts *facts, const char *words);
struct action load_at_boot(const struct facts *facts, const char *module);
struct action repeat_at_boot(const struct facts *facts);
struct action repair_parked_at_boot(const struct facts *facts);
/* Put "for the next boot," before such an @action, to use it in another part of a step. */
struct action at_next_boot(struct action action);
#define CHANGE_ANY_SCRIPT	"change any script that restores the old setting at boot."

#endif
