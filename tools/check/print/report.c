// SPDX-License-Identifier: GPL-2.0-only
/* A whole bug report. */
#include <string.h>

#include "internal.h"

void print_report(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_verdict(out, host, verdict, true);
	/* The details come from logs and firmware, and must not drive a terminal. */
	for (const char *c = host->details; *c; c++)
		if (*c != '\r')
			fputc(strchr("\t\n", *c) || (*c >= ' ' && *c <= '~') ? *c : '?', out);
}
