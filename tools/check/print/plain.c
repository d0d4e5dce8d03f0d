// SPDX-License-Identifier: GPL-2.0-only
/* The verdict for a person: the result and the next step, then the table, then the rest. */
#include "internal.h"

#define MANUAL	"/usr/share/doc/xen-msrshim/Documentation/slow-host.rst"

/* The words of the leads that most healthy hosts have, or of the others; NULL if there are none. */
static const char *lead_words(const struct verdict *verdict, bool common)
{
	const char *words = NULL;

	for (int i = 0; i < verdict->leads.count; i++) {
		const struct check *check = verdict->leads.items[i]->check;

		if (check->is_common == common)
			words = joined(words, ", ", check->id);
	}
	return words;
}

/* Whoever runs a plain check may have a slow host, so an OK still gives them a way on. */
static const char *way_on(const struct verdict *verdict)
{
	const char *leads = lead_words(verdict, false);

	if (leads)
		return formatted("If the host is still slow, follow the leads below (%s), and see "
				 MANUAL, leads);
	return "If the host is still slow, see " MANUAL;
}

static void print_leads(FILE *out, int width, const struct host *host,
			const struct verdict *verdict, bool verbose)
{
	const char *common = lead_words(verdict, true);

	for (int i = 0; i < verdict->leads.count; i++) {
		const struct finding *lead = verdict->leads.items[i];

		if (verbose || !lead->check->is_common)
			print_finding(out, width, formatted("Lead (%s): ", lead->check->id), host,
				      lead);
	}
	if (common && !verbose)
		print_wrapped(out, width, "",
			      formatted("Leads that most healthy hosts have too: %s. --verbose explains them.",
					common));
}

/* Either the notes that would raise an alarm by themselves, or the others. */
static void print_notes(FILE *out, int width, const struct host *host,
			const struct verdict *verdict, bool alarming)
{
	for (int i = 0; i < verdict->notes.count; i++) {
		const struct finding *note = verdict->notes.items[i];

		if ((note->level != OK && note->level != NOTE) == alarming)
			print_finding(out, width, "Note: ", host, note);
	}
}

static const char *gaps_words(long duty)
{
	if (duty == NOT_KNOWN)
		return "too disturbed to tell whether there are regular gaps";
	if (duty == FULL_DUTY)
		return "with no regular gaps";
	return formatted("with regular gaps that take %ld%% of the time", FULL_DUTY - duty);
}

static void print_sample(FILE *out, int width, const struct sample *sample)
{
	if (sample->tsc_is_emulated)
		print_wrapped(out, width, "Sample: ",
			      "none could be taken, since RDTSC is emulated.");
	if (sample->nr_vcpus)
		print_wrapped(out, width, "Sample: ",
			      formatted("%ld MHz on %d of this system's CPUs, %s.",
					sample_mhz(sample), sample->nr_vcpus,
					gaps_words(sample_duty(sample))));
}

void print_verdict(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	const struct finding *headline = verdict->headline;
	const char *details = verdict_details(verdict);
	int width = width_of(out);
	bool has_step;

	print_wrapped(out, width, formatted("%s: ", level_name(headline->level)),
		      main_sentence(headline));
	if (details)
		print_wrapped(out, width, INDENT, details);
	has_step = print_step(out, width, "Next: ", host, &headline->step);
	if (!has_step)
		print_wrapped(out, width, "Next: ", way_on(verdict));
	print_notes(out, width, host, verdict, true);

	if (host->nr_pcpus) {
		fputc('\n', out);
		print_table(out, host, verdict, verbose);
	}

	print_sample(out, width, &host->sample);
	print_notes(out, width, host, verdict, false);
	if (verdict->blind_spots)
		print_finding(out, width, "", host, verdict->blind_spots);
	print_leads(out, width, host, verdict, verbose);
	if (has_step && headline->level == OK)
		print_wrapped(out, width, "", "If the host is still slow, see " MANUAL);
}
