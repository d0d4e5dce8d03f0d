/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From what is known of a host to what its admin should be told.
 *
 * checks.c is a table with a row for each cause, lead and note. A row names an examiner: a
 * function that reads the facts about the host, and adds a finding if its evidence is there. An
 * examiner never sees another finding. rank.c then compares the findings, and makes the verdict.
 * A finding stays data until print/ joins its parts.
 */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "host.h"
#include "idset.h"
#include "pool.h"

/*
 * One part of a step: words, a command for root, or both. Words that a command follows end
 * where "run" fits, as in "To try again," or "Shut down every guest, and".
 */
struct action {
	const char *words;
	const char *command;
};

/* What to do about a finding. Any part may be empty. No part may hold text from outside. */
struct step {
	struct action now;		/* its words start a sentence */
	struct action lasting;		/* its words follow "To make it last," */
	struct action otherwise;	/* its words follow "If that does not help," */
	const char *caution;
};

/* What the printers put before a finding's text. */
enum subject {
	NO_SUBJECT,	/* nothing: the text is a whole sentence */
	PCPUS,		/* "pCPU 1" or "pCPUs 0-3" */
	PCPUS_ARE,	/* the same, and then "is" or "are" */
	PCPUS_WERE,	/* the same, and then "was" or "were" */
};

struct finding {
	const struct check *check;
	enum level level;
	struct idset pcpus, domains;
	enum subject subject;
	const char *text;	/* the main sentence, with its full stop */
	const char *detail;	/* further sentences, or NULL */
	struct step step;

	/* An examiner may set these, for rank.c. */
	const struct pcpu *pcpu;	/* the one pCPU that the text describes, or NULL */
	bool explains_only_part;	/* that pCPU is even slower than this cause makes it */
	bool yields;			/* it is only a note if another finding raises an alarm */

	bool accepted;			/* rank.c has made it a note, because of --accept */
};

struct findings {
	int count;
	struct finding **items;
};

enum kind {
	KIND_CAUSE,		/* there is evidence that it slows the host now */
	KIND_LEAD,		/* it has slowed other hosts; it never changes the result */
	KIND_STATUS,		/* about the module, a repair or this run; often just a note */
	KIND_SUMMARY,		/* the first of these is the verdict, if nothing else is */
	KIND_SCOPE,		/* a short sentence that an OK adds */
	KIND_UNSEEN,	/* what could not be seen; an OK adds that too */
};

struct facts;

/* An examiner adds to @found, which starts empty. The second kind is called for each pCPU. */
typedef void examiner(const struct facts *facts, struct findings *found);
typedef void pcpu_examiner(const struct facts *facts, const struct pcpu *pcpu,
			   struct findings *found);

/* A row of the table. Several rows may share an id. */
struct check {
	const char *id;		/* a cause's or lead's is its word in --accept, JSON and metrics */
	enum kind kind;

	/* Each row has one of these two. */
	examiner *examine;
	pcpu_examiner *examine_pcpu;

	/* A cause's bit in a mask of causes. Reports record such a mask, so it never changes. */
	int bit;
	/* The row does not apply to a pCPU whose speed a cause in a row above explains. */
	bool is_fallback;
	/* Its findings are dropped if a row above, with one of these ids, has a finding. */
	const char * const *hidden_by;
	/* Its findings are made as grave as those with these ids, so that they come first. */
	const char * const *comes_before;
	/* A blind spot is told beside a finding with one of these ids, and not only with an OK. */
	const char * const *matters_to;
	/* Most healthy hosts have this lead, so it is never the next step. */
	bool is_common;
	/* A bit for each enum obstacle that does not keep the examiner from being called. */
	unsigned int despite;
};

/* What is concluded about one pCPU. */
struct assessment {
	bool slow;		/* and not just one of a hybrid CPU's small cores */
	bool small_core;
	unsigned int causes;	/* a mask of causes */
};

struct verdict {
	const struct finding *headline;		/* its level is the result */
	struct findings notes;			/* the other findings, the gravest first */
	struct findings leads;
	struct findings scope;			/* empty unless the result is OK */
	const struct finding *unseen;	/* or NULL */

	unsigned int causes;			/* a mask of all that were found */
	struct assessment *pcpus;		/* in the order of the host's */
	unsigned int *domain_causes;		/* a mask for each domain, by its id */
};

/* It reads nothing but @host. */
void judge(const struct host *host, struct verdict *verdict);

/* The numbers of the pCPUs for which the cause with @bit was found. */
struct idset pcpus_with_cause(const struct host *host, const struct verdict *verdict, int bit);

/* The id of the cause that has @bit. The bits count from 0; past the last, this is NULL. */
const char *cause_id(int bit);

#endif
