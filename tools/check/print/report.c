// SPDX-License-Identifier: GPL-2.0-only
/* The head of a bug report. What was read to reach that verdict follows it. */
#include "internal.h"

void print_report(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_verdict(out, host, verdict, true);
	fputs("\nMade by " PROGRAM " " VERSION ". --replay FILE judges it again.\n", out);
}
