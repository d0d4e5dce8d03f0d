/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef CHECK_OPTIONS_H
#define CHECK_OPTIONS_H

#include <stdbool.h>

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_PLUGIN, FORMAT_PROMETHEUS, FORMAT_REPORT };

struct options {
	enum format format;
	bool measure;
	bool repair;
	bool parked;
	bool progress;
	bool verbose;
	double interval;	/* in seconds, for the live view; else 0 */
	long count;		/* of its tables, or 0 for no end */
	int timeout;		/* in seconds, or 0 for none */
	const char *output;	/* or NULL for standard output */
};

/* Exits after --help and --version, and with UNKNOWN's status after a mistake. */
void parse_options(int argc, char **argv, struct options *options);

#endif
