// SPDX-License-Identifier: GPL-2.0-only
/* The verdict, for a person. */
#include "internal.h"

void print_notes(FILE *out, const struct verdict *verdict)
{
	for (int i = 1; i < verdict->nr_findings; i++) {
		char note[NOTE_SIZE];

		format_note(note, &verdict->findings[i]);
		fputs("Note: ", out);
		print_plain(out, note);
		fputc('\n', out);
	}
}

void print_next(FILE *out, const struct verdict *verdict)
{
	fputs("Next: ", out);
	print_plain(out, step_text(&verdict->findings[0]));
	fputc('\n', out);
}

void print_verdict(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	if (host->nr_pcpus) {
		print_table(out, host, verdict, verbose);
		fputc('\n', out);
	}
	print_notes(out, verdict);
	fprintf(out, "%s: ", level_name(verdict->findings[0].level));
	print_plain(out, verdict->findings[0].text);
	fputc('\n', out);
	print_next(out, verdict);
}
