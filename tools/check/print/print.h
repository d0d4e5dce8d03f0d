/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The output formats. These functions print the host and the verdict that they are given, and
 * read nothing from the system. With @verbose, each pCPU has its own row in a table.
 */
#ifndef CHECK_PRINT_H
#define CHECK_PRINT_H

#include "judge/judge.h"

/* The default format: the verdict and the next step, then the table, the notes and the leads. */
void print_verdict(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);
void print_json(FILE *out, const struct host *host, const struct verdict *verdict);
void print_plugin(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose);
void print_prometheus(FILE *out, const struct host *host, const struct verdict *verdict);
/* The part of --report that is for people. The caller adds the recorded readings. */
void print_report(FILE *out, const struct host *host, const struct verdict *verdict);

/* How one table of the live view (--interval) is shown. */
struct live_view {
	bool is_first;		/* no table has been printed yet */
	bool redraw;		/* replace the last table on a terminal, instead of appending */
	bool verbose;
};

void print_live(FILE *out, const struct host *host, const struct live_view *view);
/* The same figures, as one line of JSON. */
void print_live_json(FILE *out, const struct host *host);
/* Say which figures the live view lacks on this host, if any. print_live() does this itself. */
void print_live_unseen(FILE *out, const struct host *host);

#endif
