/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_PRINT_INTERNAL_H
#define CHECK_PRINT_INTERNAL_H

#include "print.h"

/* So many rows still fit a terminal, with the verdict. */
#define MAX_SINGLE_ROWS	16
#define LIST_WIDTH	20
#define NR_COLUMNS	5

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

/* plain.c */
void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);
void print_notes(FILE *out, const struct verdict *verdict, int width);

/* wrap.c: print @label and @text as a line or, if @width is above 0, as lines no wider. */
void print_wrapped(FILE *out, int width, const char *label, const char *text);
/* Of the terminal that @out is, or 0. */
int width_of(FILE *out);

/* members.c */
void put_word(FILE *out, const char *key, const char *word);
void put_text(FILE *out, const char *key, const char *text);
void put_number(FILE *out, const char *key, long number);
void put_truth(FILE *out, const char *key, bool known, bool truth);
void put_celsius(FILE *out, long temperature);
void put_reason(FILE *out, long limits, bool cool);

#endif
