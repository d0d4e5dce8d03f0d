// SPDX-License-Identifier: GPL-2.0-only
/*
 * --plugin: the Monitoring Plugins' format. The first line has the verdict and the performance
 * data. The data are totals over all pCPUs, since older versions of NRPE pass on only 1,024 bytes.
 */
#include "internal.h"

/* A list of services shows 120 characters. The last is the blank before the performance data. */
#define MAX_HEADLINE	119
#define ELLIPSIS	" ..."

/* What follows a value in the performance data: "UNIT;WARNING;CRITICAL;MINIMUM". */
#define GAUGE			";;;0"
#define COUNTER			"c;;;0"
#define WARNING_ABOVE_ZERO	";0;;0"
#define CRITICAL_ABOVE_ZERO	";;0;0"
#define NO_BOUNDS		""

static void print_datum(FILE *out, const char *label, long value, const char *suffix)
{
	if (value != NOT_KNOWN)
		fprintf(out, " %s=%ld%s", label, value, suffix);
}

static int count_in_state(const struct host *host, enum msrshim_state state)
{
	return count_pcpus(host, pcpu->state == state);
}

/* The sum of throttled_count over the pCPUs that have one, or NOT_KNOWN if none has. */
static long total_throttled_count(const struct host *host)
{
	const struct pcpu *pcpu;
	bool known = false;
	long total = 0;

	for_each_pcpu(pcpu, host) {
		if (pcpu->throttled_count < 0)
			continue;
		total += pcpu->throttled_count;
		known = true;
	}
	return known ? total : NOT_KNOWN;
}

/* The number of pCPUs that are slow for a cause that --accept does not name. */
static int count_slow(const struct host *host, const struct verdict *verdict)
{
	int count = 0;

	for (int i = 0; i < host->nr_pcpus; i++) {
		unsigned int causes = verdict->pcpus[i].causes;

		/* A cause that only the sample shows lists no pCPU, so use the host's causes. */
		if (!causes)
			causes = verdict->causes;
		if (verdict->pcpus[i].slow && (causes & ~host->accepted))
			count++;
	}
	return count;
}

static void print_performance(FILE *out, const struct host *host, const struct verdict *verdict)
{
	long min_mhz = NOT_KNOWN;
	long max_celsius = NOT_KNOWN;
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host) {
		min_mhz = least_known(min_mhz, pcpu->mhz);
		max_celsius = greatest_known(max_celsius, whole_degrees(pcpu->temperature));
	}

	fputs(" |", out);
	print_datum(out, "online", count_pcpus(host, is_online(pcpu)), GAUGE);
	print_datum(out, "throttled", count_in_state(host, MSRSHIM_THROTTLED), CRITICAL_ABOVE_ZERO);
	print_datum(out, "held", count_in_state(host, MSRSHIM_HELD), WARNING_ABOVE_ZERO);
	print_datum(out, "unreachable", count_in_state(host, MSRSHIM_UNREACHABLE),
		    WARNING_ABOVE_ZERO);
	print_datum(out, "unknown", count_in_state(host, MSRSHIM_UNKNOWN), GAUGE);
	print_datum(out, "throttled_count", total_throttled_count(host), COUNTER);
	print_datum(out, "repairs", host->repairs, COUNTER);
	if (host->measured || min_mhz != NOT_KNOWN)
		print_datum(out, "slow", count_slow(host, verdict), CRITICAL_ABOVE_ZERO);
	print_datum(out, "min_mhz", min_mhz, GAUGE);
	print_datum(out, "max_celsius", max_celsius, NO_BOUNDS);
}

/* Fit the headline into MAX_HEADLINE: count its pCPUs instead of listing them, then drop words. */
static const char *short_headline(const struct finding *headline)
{
	const char *line = joined(level_name(headline->level), ": ", brief_sentence(headline));
	int length = MAX_HEADLINE - strlen(ELLIPSIS);

	if (strlen(line) <= MAX_HEADLINE)
		return line;
	/* The blank after the level's name ends this search, if no other does. */
	while (line[length] != ' ')
		length--;
	return formatted("%.*s" ELLIPSIS, length, line);
}

void print_plugin(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	const struct finding *headline = verdict->headline;
	const char *line = joined(level_name(headline->level), ": ", main_sentence(headline));
	const char *details = verdict_details(verdict);

	if (strlen(line) > MAX_HEADLINE) {
		line = short_headline(headline);
		/* The whole sentence then opens the details. */
		details = joined(main_sentence(headline), " ", details);
	}
	print_plain(out, line);
	if (host->nr_pcpus)
		print_performance(out, host, verdict);
	fputc('\n', out);

	if (step_is_empty(&headline->step))
		print_wrapped(out, NO_WRAP, "Next: ", NO_STEP);
	else
		print_step(out, NO_WRAP, "Next: ", host, &headline->step);

	if (details)
		print_wrapped(out, NO_WRAP, "", details);
	if (verdict->unseen)
		print_finding(out, NO_WRAP, "", host, verdict->unseen);
	for (int i = 0; i < verdict->notes.count; i++)
		print_finding(out, NO_WRAP, "Note: ", host, verdict->notes.items[i]);
	if (verbose && host->nr_pcpus)
		print_table(out, host, verdict, verbose);
}
