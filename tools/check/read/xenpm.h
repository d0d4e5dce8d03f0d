/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parsing xenpm's output, for cpufreq.c and activity.c.
 *
 * Xen's interface to its cpufreq driver changes between releases, so the check runs the host's own
 * xenpm. A line that is not understood leaves its value unknown.
 */
#ifndef CHECK_READ_XENPM_H
#define CHECK_READ_XENPM_H

#include "host.h"

/* One pCPU's part of xenpm's output, which starts with "cpu id", and what it has said so far. */
struct record {
	const struct host *host;
	struct pcpu *pcpu;

	/* From get-cpufreq-para, under HWP or CPPC. These performance levels have no unit. */
	long highest_level;	/* the most that the hardware can do */
	long maximum_level;	/* the configured maximum */
	long desired_level;	/* the configured fixed level, or 0 */

	/* From get-cpufreq-states. With get-cpuidle-states, @counters holds the idle time. */
	struct counters counters;
	long total_p_states;
	long usable_p_states;	/* the slowest P-states, which the firmware's _PPC allows */
	long p_state_mhz;	/* the speed of the P-state that the next residency belongs to */
	bool has_transitions;	/* the pCPU has changed its P-state since the boot */

	/* From get-cpuidle-states. The times are totals since the boot. */
	long c_state;		/* the C-state that the next residency belongs to, or NOT_KNOWN */
	double running_ms;	/* in C0 */
	double deep_ms;		/* in C-states deeper than C1 */
	double all_ms;		/* in any C-state */
};

struct record_parser {
	void (*parse_line)(struct record *record, const char *line);
	/* This is optional, and is called after a record's last line. */
	void (*finish)(const struct record *record);
};

/* Run @parser over each record in @text. Without the module, add each new pCPU to @host. */
void parse_records(struct host *host, char *text, const struct record_parser *parser);

/* Return N from "@label [N]" in @line, or 0. The output of every cpufreq driver has that form. */
long labelled_number(const char *line, const char *label);

/* Return @mhz as a whole number if a CPU can have that speed, and otherwise NOT_KNOWN. */
long plausible_mhz(double mhz);

#endif
