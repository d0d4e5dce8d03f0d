/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share. */
#ifndef CHECK_SOURCE_INTERNAL_H
#define CHECK_SOURCE_INTERNAL_H

#include "source.h"

struct answer {
	char *question, *text;
	int error;
	bool sifted;
	int order;	/* in which it was given */
	int used;	/* in the first answer to a question: how many have been played */
};

extern struct tape {
	enum { LIVE, RECORDING, REPLAYING } mode;
	struct answer *answers;
	int count;
} tape;

/* Asks the host itself. It writes the answer to @out, and returns 0 or a negative errno. */
typedef int fetch_fn(FILE *out, const void *arg);

/* tape.c: everything goes through ask(). */
int ask(char **text, sift_fn *sift, const char *question, fetch_fn *fetch, const void *arg);
void add_answer(struct answer answer);
void sort_answers(void);

/* These bypass the tape. */
int fetch_line(FILE *out, const void *path);
/*
 * Once @leash is readable, the tool gets only a moment more. It may be -1. What a failed tool
 * printed is not sifted, so if that is @private only its errors are kept.
 */
int run_on_leash(FILE *out, const char *command, int leash, bool private);
double clock_ms(void);

#endif
