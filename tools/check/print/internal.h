/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_PRINT_INTERNAL_H
#define CHECK_PRINT_INTERNAL_H

#include "print.h"

/* So many rows still fit a terminal, with the verdict. */
#define MAX_SINGLE_ROWS	16
#define LIST_WIDTH	20
#define NR_COLUMNS	5
#define INDENT		"  "
#define NO_STEP		"Nothing to do."

/* A row of a table: one pCPU, or a group of like ones. */
struct row {
	enum state state;
	long numbers[NR_COLUMNS];	/* each may be NOT_KNOWN */
	char remark[LINE_SIZE];
	unsigned int kind;		/* rows of different kinds are never grouped */
};

/* A column of numbers. It is left out if it has no @title. */
struct column {
	const char *title, *unit;
	int width, grouped_width;
	bool is_speed;			/* rows are grouped only if these are alike */
};

/* rows.c: @rows has a row for each pCPU. */
struct row *new_rows(const struct host *host);
void print_rows(FILE *out, const struct host *host, const struct row *rows,
		const struct column columns[NR_COLUMNS], bool verbose);
long whole_degrees(long temperature);

/* table.c */
void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);

/* words.c: a function that returns text gives NULL where there is none. */
enum { PART_NOW, PART_LASTING, PART_OTHERWISE, PART_CAUTION, NR_STEP_PARTS };

/* A part of a step as a sentence. Its command, if it has one, comes last and has no full stop. */
struct step_part {
	const char *words, *command;
};

const char *level_name(enum level level);
const char *main_sentence(const struct finding *finding);
/* The main sentence of a headline, with a count in place of a list of pCPUs. */
const char *brief_sentence(const struct finding *finding);
const char *all_sentences(const struct finding *finding);
/* What follows the headline's main sentence. whole_verdict() also has an OK's blind spots. */
const char *verdict_details(const struct verdict *verdict);
const char *whole_verdict(const struct verdict *verdict);
void step_parts(const struct host *host, const struct step *step,
		struct step_part parts[NR_STEP_PARTS]);
const char *step_in_one_line(const struct host *host, const struct step *step);
const char *finding_in_one_line(const struct host *host, const struct finding *finding);

/* wrap.c: print @label and @text as a line or, if @width is above 0, as lines no wider. */
void print_wrapped(FILE *out, int width, const char *label, const char *text);
/* Each part starts a line, and the first has the @label. Returns whether there was a part. */
bool print_step(FILE *out, int width, const char *label, const struct host *host,
		const struct step *step);
void print_finding(FILE *out, int width, const char *label, const struct host *host,
		   const struct finding *finding);
/* Of the terminal that @out is, or 0. */
int width_of(FILE *out);

/* members.c */
void put_word(FILE *out, const char *key, const char *word);
void put_text(FILE *out, const char *key, const char *text);
void print_text_or_null(FILE *out, const char *text);
void put_ids(FILE *out, const char *key, const struct idset *set);
void put_number(FILE *out, const char *key, long number);
void put_truth(FILE *out, const char *key, bool known, bool truth);
void put_celsius(FILE *out, long temperature);
void put_reason(FILE *out, long limits, bool cool);

#endif
