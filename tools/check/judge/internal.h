/* SPDX-License-Identifier: GPL-2.0-only */
/* What the examiners share: the facts, and the ways to add a finding and to give it a step. */
#ifndef CHECK_JUDGE_INTERNAL_H
#define CHECK_JUDGE_INTERNAL_H

#include "distro.h"
#include "judge.h"

/* A speed must be above the base by this to be turbo. */
#define TURBO_RATIO	1.03

#define LOAD_MODULE	"modprobe xen-msrshim"
#define REPAIR		PROGRAM " --repair"
#define REPAIR_PARKED	PROGRAM " --repair --parked"
#define REPAIR_MISSED	"The repair did not reach every pCPU. To try again,"
/* Why the module fails with EBUSY, if dom0 has no cap. */
#define WHY_BUSY	"A vCPU of dom0 may be stuck, or a real-time task may be hogging a vCPU."
#define FIND_HOG	"Look for a stuck vCPU in dmesg, and for a real-time task in top. Then"

/* A host, and what takes a look at all its pCPUs. Finding that once keeps judging linear. */
struct facts {
	const struct host *host;
	const struct distro *distro;
	bool *small_cores;		/* for each pCPU, in the order of the host's */
	const char *parked_name;	/* like "pCPUs 1, 3" */
	int online;
	bool modulates;			/* the CPU may have clock modulation */
	bool sample_has_gaps;		/* regular ones, which take a notable share of the time */
	bool sample_is_healthy;		/* it is known to have no regular gaps at all */
	bool sample_stayed_slow;	/* though it was busy for long enough for a governor */
	bool is_installed;		/* the module, for any kernel */
	bool none_has_turbo;		/* as far as the speeds of all pCPUs show */
	bool any_measured;
	bool any_at_heat_limit;
	bool any_unreachable;
	bool any_was_throttled;
	bool all_were_throttled;	/* the online ones */
	bool all_untouched;		/* the module has read or written no online one */
	bool has_unwoken_parked;	/* which could slow a core, and this run left alone */
	bool has_unrepaired_parked;	/* those, with no sign that a repair ever reached them */
};

/* checks.c */
extern const struct check checks[];
extern const int nr_checks;

/* rank.c: @found is in the order of the table. */
void rank(const struct host *host, const struct findings *found, struct verdict *verdict);

/* facts.c */
struct facts gather_facts(const struct host *host);
bool is_small_core(const struct facts *facts, const struct pcpu *pcpu);
/* Below LOW_PERCENT and below SLOW_PERCENT of the nominal speed, and no small core. */
bool is_too_low(const struct facts *facts, const struct pcpu *pcpu);
bool is_slow(const struct facts *facts, const struct pcpu *pcpu);
/* Clock modulation was read as off, or was switched off at some time. */
bool was_treated(const struct pcpu *pcpu);
/* Clock modulation cannot be why the pCPU is slow now. */
bool modulation_is_off(const struct host *host, const struct pcpu *pcpu);
/* The sample shows gaps, and this pCPU may be where they are. */
bool may_have_the_gaps(const struct facts *facts, const struct pcpu *pcpu);
/* The speed, in MHz, that the sample is compared with. */
long nominal_of_sample(const struct host *host);
/* Why the sample does not say whether there are gaps, as the end of a sentence. */
const char *why_no_sample(const struct sample *sample);
bool has_sibling_in(const struct host *host, const struct pcpu *pcpu, enum msrshim_state state);
/* Whether its own core has a parked thread that no repair is known to have reached. */
bool has_parked_sibling(const struct facts *facts, const struct pcpu *pcpu);
bool has_unreachable_sibling(const struct facts *facts, const struct pcpu *pcpu);
/* Firmware that throttled every online thread has not spared the parked ones. */
bool parked_are_suspect(const struct facts *facts);
/* Whether the pCPU runs at about the speed that Xen asks for. */
bool gets_what_is_asked(const struct pcpu *pcpu);
bool lacks_cpufreq(const struct host *host);
bool dom0_is_capped(const struct host *host);
/* Whether the domain waits because of its cap. */
bool is_held_by_cap(const struct host *host, const struct domain *domain);

/* cpufreq.c: say why Xen has no cpufreq driver, and how it gets one. */
void advise_missing_driver(const struct facts *facts, struct finding *finding);

/* findings.c */
void push_finding(struct findings *list, struct finding *finding);
__printf(3, 4)
struct finding *add_finding(struct findings *found, enum level level, const char *format, ...);
/*
 * A finding about one pCPU. rank.c merges those that are alike, so the text leaves out the
 * @subject, which is not known until then.
 */
__printf(5, 6)
struct finding *add_for_pcpu(struct findings *found, const struct pcpu *pcpu, enum level level,
			     enum subject subject, const char *format, ...);
/* A cause of a low speed: "pCPU 1 is slow" or "is somewhat below ...", and then @rest. */
struct finding *add_slow_pcpu(struct findings *found, const struct facts *facts,
			      const struct pcpu *pcpu, const char *rest);
/* CRITICAL for a slow pCPU, and else WARNING. */
enum level level_by_speed(const struct facts *facts, const struct pcpu *pcpu);

/* steps.c: the steps that several examiners give, in the form for this host. */
struct action say(const char *words);
struct action run(const char *words, const char *command);
/* Repair the pCPUs, or else do what a repair needs first. @purpose may be NULL. */
struct step repair_step(const struct facts *facts, const char *purpose);
/* Whether throttling may have come back on the pCPU, and a repair has yet to be tried. */
bool repair_may_help(const struct facts *facts, const struct pcpu *pcpu);
struct step parked_step(const struct facts *facts, const char *purpose);
/* Give Xen the hypercall. The second is for pCPUs that dom0 cannot reach without it. */
struct step hypercall_step(const struct facts *facts, const char *why);
struct step out_of_reach_step(const struct facts *facts);
/* For a guest's owner. @news follows "Tell the provider". */
struct step provider_step(const char *news);
struct step uncap_dom0_step(const struct facts *facts);
const char *uncap_command(const struct host *host, int id);
/* These are for a step's lasting part. */
struct action set_xen_option(const struct facts *facts, const char *name, const char *value);
struct action store_settings(const struct facts *facts, const char *words);
struct action load_at_boot(const struct facts *facts, const char *module);
struct action repeat_at_boot(const struct facts *facts);
struct action repair_parked_at_boot(const struct facts *facts);
/* For an @action that does nothing until a reboot, in any other part of a step. */
struct action at_next_boot(struct action action);
#define CHANGE_ANY_SCRIPT	"change any script that restores the old setting at boot."

#endif
