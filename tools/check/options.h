/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef CHECK_OPTIONS_H
#define CHECK_OPTIONS_H

#include "text.h"

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_PLUGIN, FORMAT_PROMETHEUS, FORMAT_REPORT };

struct options {
	enum format format;
	int measure, repair, parked, progress;	/* getopt sets these to true */
	bool verbose;
	unsigned int accepted;	/* a mask of causes, as judge/checks.c numbers them */
	double interval;	/* in seconds, for the live view; else 0 */
	long count;		/* of its tables, or 0 for no end */
	int timeout;		/* in seconds, or 0 for none */
	const char *replay;	/* the report's file, or NULL */
	const char *output;	/* or NULL for standard output */
};

/* Exits after --help and --version, and with UNKNOWN's status after a mistake. */
struct options parse_options(int argc, char **argv);
/* Say why, where a reader of that @format looks, and exit with UNKNOWN's status. */
__printf(2, 3) void refuse(enum format format, const char *why, ...);

#endif
