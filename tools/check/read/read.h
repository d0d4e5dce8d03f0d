/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding out about the host. All that touches the host is behind this header. */
#ifndef CHECK_READ_H
#define CHECK_READ_H

#include "host.h"
#include "options.h"

/* Read, measure and repair as @options say. */
void survey(const struct options *options, struct host *host);

/* After a survey without an obstacle: watch the host for @seconds more, without a pin. */
void survey_again(struct host *host, double seconds);

#endif
