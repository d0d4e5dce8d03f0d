/* SPDX-License-Identifier: GPL-2.0-only */
/* From the texts that the host gives to facts. */
#ifndef CHECK_READ_H
#define CHECK_READ_H

#include "host.h"
#include "options.h"

/* Read, measure and repair as @options say. */
void survey(const struct options *options, struct host *host);

/* After a survey without an obstacle: watch the host for @seconds more, without a pin. */
void survey_again(struct host *host, double seconds);

#endif
