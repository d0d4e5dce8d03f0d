/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats. Each only prints what it is given. With @verbose no pCPUs share a row. */
#ifndef CHECK_PRINT_H
#define CHECK_PRINT_H

#include "judge/judge.h"

/* The verdict and the next step, and below them the table, the notes and the leads. */
void print_verdict(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);
void print_json(FILE *out, const struct host *host, const struct verdict *verdict);
void print_plugin(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);
void print_prometheus(FILE *out, const struct host *host, const struct verdict *verdict);
void print_report(FILE *out, const struct host *host, const struct verdict *verdict);

/* One live table. What cannot be seen is said with the @first, or with each that is @redrawn. */
void print_live(FILE *out, const struct host *host, bool first, bool redrawn, bool verbose);
/* One line. What cannot be seen is said to @notes, unless that is NULL. */
void print_live_json(FILE *out, FILE *notes, const struct host *host);

#endif
