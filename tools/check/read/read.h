/* SPDX-License-Identifier: GPL-2.0-only */
/* Fill a struct host by parsing the text that source/ gets from the host's files and tools. */
#ifndef CHECK_READ_H
#define CHECK_READ_H

#include "host.h"
#include "options.h"

/* Read, measure and repair as @options say. The caller sets the deadline first. */
void survey(const struct options *options, struct host *host);

/*
 * Wait for @seconds, and update what the live view shows. This pins no vCPU. Call it only after a
 * survey() that met no obstacle.
 */
void survey_again(struct host *host, double seconds);

/*
 * Read what a report needs beyond the facts of the verdict. Judge @host before this call, because
 * it changes @host, and a replay does not repeat it.
 */
void read_details(struct host *host);

#endif
