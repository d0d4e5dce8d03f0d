/* SPDX-License-Identifier: GPL-2.0-only */
/* Replacing a file so that a reader sees all of the old one or all of the new. */
#ifndef CHECK_OUTPUT_H
#define CHECK_OUTPUT_H

#include "text.h"

/* Why @path cannot be replaced, or NULL. */
const char *output_problem(const char *path);
/* Both exit if they fail. Everybody may read the new file. */
FILE *begin_output(const char *path);
void finish_output(FILE *out, const char *path);

#endif
