// SPDX-License-Identifier: GPL-2.0-only
/* --report: the part that is for people. The recorded readings, for --replay, follow it. */
#include "internal.h"

void print_report(FILE *out, const struct host *host, const struct verdict *verdict)
{
	const bool verbose = true;

	print_verdict(out, host, verdict, verbose);
	fputs("\nMade by " PROGRAM " " VERSION ". --replay FILE judges it again.\n", out);
}
