// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Monitoring Plugins' format: the verdict and the performance data on the first line.
 * The data are totals, since older versions of NRPE pass on only 1,024 bytes.
 */
#include "internal.h"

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
		slow += judged->slow && judged->causes & ~host->accepted;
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

void print_plugin(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	fprintf(out, "%s: ", level_name(verdict->findings[0].level));
	print_plain(out, verdict->findings[0].text);
	if (host->nr_pcpus)
		print_performance(out, host, verdict);
	fputc('\n', out);

	print_wrapped(out, 0, "Next: ", step_text(&verdict->findings[0]));
	print_notes(out, verdict, 0);
	if (verbose && host->nr_pcpus)
		print_table(out, host, verdict, verbose);
}
