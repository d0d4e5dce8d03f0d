// SPDX-License-Identifier: GPL-2.0-only
/* The table and the verdict, for a person. */
#include "internal.h"

static struct row row_of(const struct pcpu *pcpu, const struct assessment *assessment)
{
	struct row row = {
		.state = pcpu->state,
		.numbers = { pcpu->mhz_before, pcpu->mhz, whole_degrees(pcpu->temperature) },
		.kind = assessment->causes << 1 | assessment->small_core,
	};

	if (assessment->slow)
		append(row.remark, LINE_SIZE, limits_now(pcpu) ? "slow: " : "slow");
	append_limits(row.remark, LINE_SIZE, limits_now(pcpu), is_cool(pcpu));
	if (pcpu->resting)
		append(row.remark, LINE_SIZE, "%snot under load", row.remark[0] ? "; " : "");
	if (is_parked(pcpu))
		append(row.remark, LINE_SIZE, "parked");
	if (was_throttled(pcpu) && pcpu->state != STATE_THROTTLED && pcpu->state != STATE_HELD)
		append(row.remark, LINE_SIZE, "%swas throttled", row.remark[0] ? "; " : "");
	return row;
}

void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	bool has_speed = host->measured || count_pcpus(host, pcpu->mhz != NOT_KNOWN);
	const struct column columns[NR_COLUMNS] = {
		{ host->repaired ? "BEFORE" : NULL, "", 6, 10, true },
		{ has_speed ? "MHz" : NULL, "", 6, 10, true },
		{ "TEMP", " C", 5, 9, false },
		{ NULL, "", 0, 0, false },
	};
	struct row *rows = new_rows(host);

	for (int i = 0; i < host->nr_pcpus; i++)
		rows[i] = row_of(&host->pcpus[i], &verdict->pcpus[i]);
	print_rows(out, host, rows, columns, verbose);
	free(rows);

	if (has_speed)
		fprintf(out, "Speeds are estimates; nominal is %ld MHz.\n", host->nominal_mhz);
	else
		fputs("Speeds were not measured.\n", out);
}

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
