// SPDX-License-Identifier: GPL-2.0-only
/* A whole bug report: the verdict, and all that was read to reach it. */
#include "internal.h"
#include "source/source.h"

void print_report(FILE *out, const struct host *host, const struct verdict *verdict)
{
	char *text __free(text) = NULL;
	size_t length;
	FILE *head = or_exit(open_memstream(&text, &length));

	print_verdict(head, host, verdict, true);
	fputs("\nMade by " PROGRAM " " VERSION ". --replay FILE judges it again.\n", head);
	fclose(head);
	print_recording(out, or_exit(text));
}
