/* SPDX-License-Identifier: GPL-2.0-only */
/* From what is known of a host to what its admin should be told. */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "host.h"
#include "text.h"

#define NOTE_SIZE	(2 * TEXT_SIZE)
/* More than there are kinds of finding, and each kind is added at most once for each level. */
#define MAX_FINDINGS	96

#define NR_LEADS	5
/* Giving up security is never the next step. */
#define MITIGATIONS	"mitigations"

struct lead {
	const char *word;
	char text[TEXT_SIZE];
};

struct finding {
	enum level level;
	char text[TEXT_SIZE];
	char step[TEXT_SIZE];	/* empty if there is nothing to do */
};

/* What is concluded about one pCPU. */
struct assessment {
	bool slow;		/* and not just one of a hybrid CPU's small cores */
	bool small_core;
	bool explained;		/* a cause accounts for whatever speed it has */
	unsigned int causes;	/* a bit for each enum cause */
};

/* The first finding is the verdict proper, and the others are printed as notes. */
struct verdict {
	int nr_findings;
	struct finding findings[MAX_FINDINGS];
	int nr_leads;
	struct lead leads[NR_LEADS];
	int seen_length;		/* of the first text, before what could not be seen; or 0 */
	unsigned int causes;		/* all that were found, as in struct assessment */
	struct assessment pcpus[MAX_PCPUS];	/* in the order of the host's */
};

/* A pure function: it reads nothing but @host, and writes nothing but @verdict. */
void judge(const struct host *host, struct verdict *verdict);

/* For CPU_CAP and CPU_CONTENTION: whether that holds the domain @id back. */
bool suffers_from(const struct host *host, int id, enum cause cause);
const char *level_name(enum level level);
const char *step_text(const struct finding *finding);
/* The text and the step as one, in NOTE_SIZE bytes. */
char *format_note(char *note, const struct finding *finding);

#endif
