// SPDX-License-Identifier: GPL-2.0-only
/* The table and the verdict, for a person. */
#include "internal.h"

#define MANUAL	"Documentation/slow-host.rst, in the source or /usr/share/doc/xen-msrshim."

/* The state is only about clock modulation, so a pCPU that is slow says that, and why. */
static struct row row_of(const struct host *host, const struct pcpu *pcpu,
			 const struct assessment *assessment)
{
	struct row row = {
		.state = pcpu->state,
		.numbers = { pcpu->mhz_before, pcpu->mhz, whole_degrees(pcpu->temperature) },
		.kind = assessment->causes << 1 | assessment->small_core,
	};
	char why[LINE_SIZE] = "";

	append_limits(why, sizeof(why), limits_now(pcpu), is_cool(pcpu));
	for (int cause = 0; cause < NR_CAUSES && !limits_now(pcpu) && is_online(pcpu); cause++)
		if (assessment->causes >> cause & 1)
			append_after(", ", why, sizeof(why), "%s", cause_words[cause]);
	if (is_low(host, pcpu))
		append(row.remark, LINE_SIZE, assessment->slow ? "slow" :
		       assessment->small_core ? "small core" : "somewhat slow");
	if (why[0])
		append_after(": ", row.remark, LINE_SIZE, "%s", why);
	if (pcpu->resting)
		append_after("; ", row.remark, LINE_SIZE, "not under load");
	if (is_parked(pcpu))
		append(row.remark, LINE_SIZE, "parked");
	if (was_throttled(pcpu) && pcpu->state != STATE_THROTTLED && pcpu->state != STATE_HELD)
		append_after("; ", row.remark, LINE_SIZE, "was throttled");
	return row;
}

void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	bool has_speed = host->measured || count_pcpus(host, pcpu->mhz != NOT_KNOWN);
	const struct column columns[NR_COLUMNS] = {
		{ host->repaired ? "BEFORE" : NULL, "", 6, 10, true },
		{ has_speed ? "MHz" : NULL, "", 6, 10, true },
		{ "TEMP", " C", 5, 9, false },
	};
	struct row *rows = new_rows(host);

	for (int i = 0; i < host->nr_pcpus; i++)
		rows[i] = row_of(host, &host->pcpus[i], &verdict->pcpus[i]);
	print_rows(out, host, rows, columns, verbose);
	free(rows);

	if (has_speed)
		fprintf(out, "Speeds are estimates; nominal is %ld MHz.\n",
			host->rated_mhz ?: host->nominal_mhz);
	else
		fputs("Speeds were not measured.\n", out);
}

void print_notes(FILE *out, const struct verdict *verdict, int width)
{
	char note[NOTE_SIZE];

	for (int i = 1; i < verdict->nr_findings; i++)
		print_wrapped(out, width, "Note: ", format_note(note, &verdict->findings[i]));
}

/* Whoever runs a plain check may have a slow host, so an OK still gives them a way on. */
static void print_next(FILE *out, const struct verdict *verdict, int width)
{
	const struct finding *first = &verdict->findings[0];
	char step[NOTE_SIZE] = "", leads[LINE_SIZE] = "";

	for (int i = 0; i < verdict->nr_leads; i++)
		if (strcmp(verdict->leads[i].word, MITIGATIONS))
			append_after(", ", leads, sizeof(leads), "%s", verdict->leads[i].word);
	append(step, sizeof(step), "%s", first->step);
	/* A command stays last, so that it can be copied. */
	if (first->level == OK && (!step[0] || strchr(step, '\0')[-1] == '.'))
		append_after(" ", step, sizeof(step), "If the host is still slow, %ssee " MANUAL,
			     leads[0] ? textf("follow the leads above (%s), and ", leads) : "");
	print_wrapped(out, width, "Next: ", step);
}

void print_verdict(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	const struct finding *first = &verdict->findings[0];
	char *text = textf("%s", first->text), *more;
	int width = width_of(out);

	if (host->nr_pcpus) {
		print_table(out, host, verdict, verbose);
		fputc('\n', out);
	}
	for (int i = 0; i < verdict->nr_leads; i++)
		print_wrapped(out, width, textf("Lead (%s): ", verdict->leads[i].word),
			      verdict->leads[i].text);
	print_notes(out, verdict, width);

	if (verdict->seen_length)
		text[verdict->seen_length] = '\0';
	/* On a terminal the first sentence stands alone. */
	more = width ? strstr(text, ". ") : NULL;
	if (more)
		more[1] = '\0';
	print_wrapped(out, width, textf("%s: ", level_name(first->level)), text);
	if (more)
		print_wrapped(out, width, "  ", more + 2);
	if (verdict->seen_length)
		print_wrapped(out, width, "", first->text + verdict->seen_length + 1);
	print_next(out, verdict, width);
}
