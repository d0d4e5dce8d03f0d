// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Monitoring Plugins' format: the verdict and the performance data on the first line.
 * The data are totals, since older versions of NRPE pass on only 1,024 bytes.
 */
#include "internal.h"

/* With the blank before the performance data, that is the 120 that a list of services shows. */
#define MAX_FIRST_LINE	119
#define CUT		" ..."

/* After the value come its unit, and then ";warning;critical;least". */
static void put(FILE *out, const char *label, long value, const char *rest)
{
	if (value != NOT_KNOWN)
		fprintf(out, " %s=%ld%s", label, value, rest);
}

static void print_performance(FILE *out, const struct host *host, const struct verdict *verdict)
{
	long found = NOT_KNOWN, slowest = NOT_KNOWN, hottest = NOT_KNOWN, slow = 0;
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		const struct assessment *judged = &verdict->pcpus[pcpu - host->pcpus];

		if (pcpu->throttled_count >= 0)
			found = (found == NOT_KNOWN ? 0 : found) + pcpu->throttled_count;
		if (pcpu->mhz != NOT_KNOWN && (slowest == NOT_KNOWN || pcpu->mhz < slowest))
			slowest = pcpu->mhz;
		if (pcpu->temperature != NOT_KNOWN && pcpu->temperature / 1000 > hottest)
			hottest = pcpu->temperature / 1000;
		/* A cause that the sample shows lists no pCPU. */
		if (judged->slow && (judged->causes ?: verdict->causes) & ~host->accepted)
			slow++;
	}

	fputs(" |", out);
	put(out, "online", count_pcpus(host, is_online(pcpu)), ";;;0");
	put(out, "throttled", count_pcpus(host, pcpu->state == STATE_THROTTLED), ";;0;0");
	put(out, "held", count_pcpus(host, pcpu->state == STATE_HELD), ";0;;0");
	put(out, "unreachable", count_pcpus(host, pcpu->state == STATE_UNREACHABLE), ";0;;0");
	put(out, "unknown", count_pcpus(host, pcpu->state == STATE_UNKNOWN), ";;;0");
	put(out, "throttled_count", found, "c;;;0");
	put(out, "repairs", host->repairs, "c;;;0");
	put(out, "slow", host->measured || slowest != NOT_KNOWN ? slow : NOT_KNOWN, ";;0;0");
	put(out, "min_mhz", slowest, ";;;0");
	put(out, "max_celsius", hottest, "");
}

/* Returns NULL, or the whole sentence if that had to be shortened to fit the first line. */
static const char *print_headline(FILE *out, const struct finding *headline)
{
	const char *label = formatted("%s: ", level_name(headline->level));
	const char *whole = main_sentence(headline), *line = joined(label, "", whole);
	int length = MAX_FIRST_LINE - strlen(CUT);

	if (strlen(line) <= MAX_FIRST_LINE) {
		print_plain(out, line);
		return NULL;
	}
	line = joined(label, "", brief_sentence(headline));
	if (strlen(line) > MAX_FIRST_LINE) {
		while (line[length] != ' ')
			length--;
		line = formatted("%.*s" CUT, length, line);
	}
	print_plain(out, line);
	return whole;
}

void print_plugin(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	const char *details = print_headline(out, verdict->headline);

	if (host->nr_pcpus)
		print_performance(out, host, verdict);
	fputc('\n', out);
	if (!print_step(out, 0, "Next: ", host, &verdict->headline->step))
		print_wrapped(out, 0, "Next: ", NO_STEP);

	details = joined(details, " ", verdict_details(verdict));
	if (details)
		print_wrapped(out, 0, "", details);
	if (verdict->blind_spots)
		print_finding(out, 0, "", host, verdict->blind_spots);
	for (int i = 0; i < verdict->notes.count; i++)
		print_finding(out, 0, "Note: ", host, verdict->notes.items[i]);
	if (verbose && host->nr_pcpus)
		print_table(out, host, verdict, verbose);
}
