/* SPDX-License-Identifier: GPL-2.0-only */
/* From the texts that the host gives to facts. */
#ifndef CHECK_READ_H
#define CHECK_READ_H

#include "host.h"
#include "options.h"

/* Read, measure and repair as @options say. The caller sets the deadline. */
void survey(const struct options *options, struct host *host);

/* After a survey without an obstacle: watch the host for @seconds more, without a pin. */
void survey_again(struct host *host, double seconds);

/* Read what only a report needs. A replay does not, so @host must have been judged by now. */
void read_details(struct host *host);

#endif
