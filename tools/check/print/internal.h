/* SPDX-License-Identifier: GPL-2.0-only */
/* The helpers that the output formats share: tables, sentences and line wrapping. */
#ifndef CHECK_PRINT_INTERNAL_H
#define CHECK_PRINT_INTERNAL_H

#include "print.h"

#define INDENT		"  "
#define NO_STEP		"Nothing to do."

/* rows.c: a table of pCPUs */

/* The most columns of numbers that a table can have. */
#define NR_COLUMNS	5

/* What a table shows of one pCPU. */
struct row {
	enum msrshim_state state;
	long numbers[NR_COLUMNS];	/* by column; NOT_KNOWN is printed as a dash */
	char *remark;			/* allocated, and never NULL; free_rows() frees it */
	unsigned int kind;		/* rows of different kinds never share a line */
};

/* A column of numbers. */
struct column {
	const char *title;		/* NULL leaves the column out */
	const char *unit;		/* is printed after each number */
	int width;			/* in characters, where each pCPU has its own line */
	int grouped_width;		/* in characters, where a line shows ranges */
	bool is_speed;			/* rows share a line only if these numbers are similar */
};

/* Allocate a row for each pCPU of @host. */
struct row *new_rows(const struct host *host);
void free_rows(const struct host *host, struct row *rows);
void print_rows(FILE *out, const struct host *host, const struct row *rows,
		const struct column columns[NR_COLUMNS], bool verbose);
/* Convert millidegrees to degrees. NOT_KNOWN stays NOT_KNOWN. */
long whole_degrees(long millidegrees);

/* table.c */

void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);

/* words.c: each function that returns text returns NULL if there is nothing to say. */

enum { PART_NOW, PART_LASTING, PART_OTHERWISE, PART_CAUTION, NR_STEP_PARTS };

/* One part of a step, as a sentence. Both members are NULL if the step lacks that part. */
struct step_part {
	const char *words;
	const char *command;	/* ends the sentence, with no full stop; or NULL */
};

const char *level_name(enum level level);
/* The names of the LIMIT_ bits in @limits, where @cool is by is_cool(). Free the result. */
char *describe_limits(long limits, bool cool);
/* The finding's subject and text. */
const char *main_sentence(const struct finding *finding);
/* The main sentence, with the number of pCPUs in place of their list. */
const char *brief_sentence(const struct finding *finding);
/* The main sentence and the finding's detail. */
const char *all_sentences(const struct finding *finding);
/* The sentences that follow the headline's main sentence. */
const char *verdict_details(const struct verdict *verdict);
/* The headline, its details and, if the result is OK, what the check could not see. */
const char *whole_verdict(const struct verdict *verdict);
/* Turn @step into sentences, and store them in @parts. */
void step_parts(const struct host *host, const struct step *step,
		struct step_part parts[NR_STEP_PARTS]);
bool step_is_empty(const struct step *step);
const char *step_in_one_line(const struct host *host, const struct step *step);
const char *finding_in_one_line(const struct host *host, const struct finding *finding);

/* wrap.c: @width is the most characters on a line, or NO_WRAP. @label starts the first line. */

#define NO_WRAP		0

/* The width of the terminal, or NO_WRAP if @out is not a terminal. */
int width_of(FILE *out);
void print_wrapped(FILE *out, int width, const char *label, const char *text);
/* Each part of the step starts a new line. An empty step prints nothing. */
void print_step(FILE *out, int width, const char *label, const struct host *host,
		const struct step *step);
void print_finding(FILE *out, int width, const char *label, const struct host *host,
		   const struct finding *finding);

#endif
