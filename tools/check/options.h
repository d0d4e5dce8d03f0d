/* SPDX-License-Identifier: GPL-2.0-only */
/* Parse and check the command line. */
#ifndef CHECK_OPTIONS_H
#define CHECK_OPTIONS_H

#include "text.h"

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_PLUGIN, FORMAT_PROMETHEUS, FORMAT_REPORT };

struct options {
	enum format format;
	bool measure;		/* measure each pCPU's speed: --measure, or the default */
	bool repair;		/* --repair */
	bool parked;		/* --parked */
	bool progress;		/* --progress, or standard error is a terminal */
	bool verbose;		/* --verbose */
	unsigned int accepted;	/* --accept: a mask of the cause bits in judge/checks.c */
	double interval;	/* seconds between live tables, or 0 for a single verdict */
	long count;		/* how many live tables to show, or 0 for no end */
	int timeout;		/* in seconds, or 0 for none */
	const char *replay;	/* the file of the report to judge, or NULL */
	const char *output;	/* the file to replace, or NULL for standard output */
};

/* Exits after --help and --version, and with the status UNKNOWN after a mistake. */
struct options parse_options(int argc, char **argv);

/* Print an error where a reader of @format will see it, and exit with the status UNKNOWN. */
__printf(2, 3) void refuse(enum format format, const char *why, ...);

#endif
