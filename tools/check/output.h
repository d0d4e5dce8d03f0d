/* SPDX-License-Identifier: GPL-2.0-only */
/* --output: replace a file atomically, so that no reader sees a partly written file. */
#ifndef CHECK_OUTPUT_H
#define CHECK_OUTPUT_H

#include <signal.h>

#include "text.h"

/* A temporary file that will replace the file at @path. */
struct output {
	FILE *file;			/* the caller writes to this */
	const char *path;
	char *temporary_path;
	sigset_t signals_before;	/* the signal mask to restore */
};

/* Why @path cannot be replaced, or NULL if it can. */
const char *output_problem(const char *path);

/* Create the temporary file, and block all signals until finish_output(). Exits on failure. */
struct output begin_output(const char *path);
/* Put the temporary file in place, readable for everybody. Exits on failure. */
void finish_output(struct output *output);

#endif
