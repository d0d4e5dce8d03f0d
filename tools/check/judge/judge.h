/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The judge: from what is known about a host to what its admin should be told.
 *
 * checks.c has a table with a row for each cause, lead and note. A cause is something that slows
 * the host now, and a lead is something that has slowed other hosts. Each row names an examiner:
 * a function that reads the facts about the host, and adds a finding if the evidence is there.
 * An examiner never sees another examiner's findings. rank.c then compares the findings, and
 * makes the verdict. A finding stays data until print/ joins its parts into sentences.
 */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "host.h"
#include "idset.h"
#include "pool.h"

/*
 * One part of a step: words, a command for root, or both. print/ puts "run" between the words and
 * the command, so such words end like "To try again," or "Shut down every guest, and".
 */
struct action {
	const char *words;	/* or NULL */
	const char *command;	/* or NULL */
};

/*
 * What to do about a finding. Any part may be empty. An admin may paste a step into a shell, so
 * no part may hold unchecked text from the host or from a report.
 */
struct step {
	struct action now;		/* these words start a sentence */
	struct action lasting;		/* these words follow "To make it last," */
	struct action otherwise;	/* these words follow "If that does not help," */
	const char *caution;		/* whole sentences, which follow "Caution:" */
};

/* What print/ puts before a finding's text. */
enum subject {
	NO_SUBJECT,	/* nothing: the text is a whole sentence */
	PCPUS,		/* "pCPU 1" or "pCPUs 0-3" */
	PCPUS_ARE,	/* "pCPU 1 is" or "pCPUs 0-3 are" */
	PCPUS_WERE,	/* "pCPU 1 was" or "pCPUs 0-3 were" */
};

struct finding {
	const struct check *check;	/* the row of the table whose examiner added the finding */
	enum level level;
	struct idset pcpus;		/* the pCPUs that the finding is about */
	struct idset domains;		/* the domains that the finding is about */
	enum subject subject;
	const char *text;		/* the rest of the main sentence, with its full stop */
	const char *detail;		/* further sentences, or NULL */
	struct step step;

	/* An examiner may set these, for rank.c. */
	const struct pcpu *pcpu;	/* the one pCPU that the text describes, or NULL */
	bool explains_only_part;	/* @pcpu is even slower than this cause makes it */
	bool yields;			/* turn this into a note if another finding is an alarm */

	bool accepted;			/* rank.c has turned this into a note, for --accept */
};

struct findings {
	int count;
	struct finding **items;
};

enum kind {
	KIND_CAUSE,	/* something that, by the evidence, slows the host now */
	KIND_LEAD,	/* something that has slowed other hosts; it never changes the result */
	KIND_STATUS,	/* news of the module, a repair or this run; often just a note */
	KIND_SUMMARY,	/* a headline for an OK; the first is used if no other finding leads */
	KIND_SCOPE,	/* a short sentence that is added to an OK */
	KIND_UNSEEN,	/* the sentence that lists what the check could not see */
};

struct facts;

/* An examiner adds its findings to @found. A pcpu_examiner is called once for each pCPU. */
typedef void examiner(const struct facts *facts, struct findings *found);
typedef void pcpu_examiner(const struct facts *facts, const struct pcpu *pcpu,
			   struct findings *found);

/* A row of the table in checks.c. Each list of ids ends with NULL, or is NULL. */
struct check {
	/*
	 * Several rows may share an id. The id of a cause or a lead is public: --accept, the JSON
	 * and the metrics use it.
	 */
	const char *id;
	enum kind kind;

	/* Each row has exactly one of these two. */
	examiner *examine;
	pcpu_examiner *examine_pcpu;

	/* A cause's bit in a mask of causes. Reports record such a mask, so a bit never changes. */
	int bit;
	/* Skip each pCPU whose speed a cause in a higher row already explains. */
	bool is_fallback;
	/* Drop this row's findings if a higher row with one of these ids has a finding. */
	const char * const *hidden_by;
	/* Make this row's findings as grave as findings with these ids, so that they come first. */
	const char * const *comes_before;
	/* KIND_UNSEEN: also print the finding, even without an OK, beside one of these ids. */
	const char * const *matters_to;
	/* KIND_LEAD: most healthy hosts have this lead, so it is never the next step. */
	bool is_common;
	/* Call the examiner despite these obstacles: BIT() of each such enum obstacle. */
	unsigned int despite;
};

/* What the judge concludes about one pCPU. */
struct assessment {
	bool slow;		/* below SLOW_PERCENT of the nominal speed, and not a small core */
	bool small_core;	/* taken for one of a hybrid CPU's small cores */
	unsigned int causes;	/* a mask of the causes that were found for the pCPU */
};

struct verdict {
	const struct finding *headline;	/* the leading finding, whose level is the result */
	struct findings notes;		/* the other causes and statuses, the gravest first */
	struct findings leads;
	struct findings scope;		/* empty unless the result is OK */
	const struct finding *unseen;	/* what the check could not see, or NULL */

	unsigned int causes;		/* a mask of all causes that were found */
	struct assessment *pcpus;	/* in the order of host->pcpus */
	unsigned int *domain_causes;	/* a mask of causes for each domain, by the domain's id */
};

/* Fill @verdict. This reads nothing but @host, and takes its memory from pool.h. */
void judge(const struct host *host, struct verdict *verdict);

/* The numbers of the pCPUs for which the cause with @bit was found. */
struct idset pcpus_with_cause(const struct host *host, const struct verdict *verdict, int bit);

/* The id of the cause that has @bit. The bits count from 0; past the last, this is NULL. */
const char *cause_id(int bit);

#endif
