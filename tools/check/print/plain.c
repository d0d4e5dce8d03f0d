// SPDX-License-Identifier: GPL-2.0-only
/* The default output: the verdict and the next step, then the table of pCPUs, then the rest. */
#include "internal.h"

#define STILL_SLOW	"If the host is still slow,"
#define SEE_MANUAL	"see /usr/share/doc/xen-msrshim/Documentation/slow-host.rst"

/* The ids of a verdict's leads, separated by commas. A list without any id is NULL. */
struct lead_ids {
	const char *common;	/* the leads that most healthy hosts have */
	const char *unusual;	/* the other leads */
};

static struct lead_ids lead_ids_of(const struct verdict *verdict)
{
	struct lead_ids ids = { 0 };

	for (int i = 0; i < verdict->leads.count; i++) {
		const struct check *check = verdict->leads.items[i]->check;

		if (check->is_common)
			ids.common = joined(ids.common, ", ", check->id);
		else
			ids.unusual = joined(ids.unusual, ", ", check->id);
	}
	return ids;
}

/* Whoever runs the check by hand may have a slow host, so even an OK says where to look next. */
static const char *where_to_look_next(const struct verdict *verdict)
{
	const char *leads = lead_ids_of(verdict).unusual;

	if (leads)
		return formatted(STILL_SLOW " follow the leads below (%s), and " SEE_MANUAL, leads);
	return STILL_SLOW " " SEE_MANUAL;
}

/* Without @verbose, the leads that most healthy hosts have are only named, on one line. */
static void print_leads(FILE *out, int width, const struct host *host,
			const struct verdict *verdict, bool verbose)
{
	const char *common = lead_ids_of(verdict).common;
	const char *text;

	for (int i = 0; i < verdict->leads.count; i++) {
		const struct finding *lead = verdict->leads.items[i];
		const char *label = formatted("Lead (%s): ", lead->check->id);

		if (verbose || !lead->check->is_common)
			print_finding(out, width, label, host, lead);
	}
	if (verbose || !common)
		return;
	text = formatted("Leads that most healthy hosts have too: %s. --verbose explains them.",
			 common);
	print_wrapped(out, width, "", text);
}

/* Whether the finding would raise an alarm if it were the only finding. */
static bool is_alarming(const struct finding *finding)
{
	return finding->level != OK && finding->level != NOTE;
}

static void print_alarming_notes(FILE *out, int width, const struct host *host,
				 const struct findings *notes)
{
	for (int i = 0; i < notes->count; i++)
		if (is_alarming(notes->items[i]))
			print_finding(out, width, "Note: ", host, notes->items[i]);
}

static void print_other_notes(FILE *out, int width, const struct host *host,
			      const struct findings *notes)
{
	for (int i = 0; i < notes->count; i++)
		if (!is_alarming(notes->items[i]))
			print_finding(out, width, "Note: ", host, notes->items[i]);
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
	bool has_step = !step_is_empty(&headline->step);
	int width = width_of(out);

	print_wrapped(out, width, formatted("%s: ", level_name(headline->level)),
		      main_sentence(headline));
	if (details)
		print_wrapped(out, width, INDENT, details);
	if (has_step)
		print_step(out, width, "Next: ", host, &headline->step);
	else
		print_wrapped(out, width, "Next: ", where_to_look_next(verdict));
	print_alarming_notes(out, width, host, &verdict->notes);

	if (host->nr_pcpus) {
		fputc('\n', out);
		print_table(out, host, verdict, verbose);
	}

	print_sample(out, width, &host->sample);
	print_other_notes(out, width, host, &verdict->notes);
	if (verdict->unseen)
		print_finding(out, width, "", host, verdict->unseen);
	print_leads(out, width, host, verdict, verbose);
	if (has_step && headline->level == OK)
		print_wrapped(out, width, "", STILL_SLOW " " SEE_MANUAL);
}
