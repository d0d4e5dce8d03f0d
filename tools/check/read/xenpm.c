// SPDX-License-Identifier: GPL-2.0-only
/* Split xenpm's output into one record for each pCPU, and read the pCPUs' topology. */
#include "internal.h"
#include "xenpm.h"

#define MAX_MHZ		100000

long plausible_mhz(double mhz)
{
	if (mhz >= 1 && mhz < MAX_MHZ)
		return (long)mhz;
	return NOT_KNOWN;
}

long labelled_number(const char *line, const char *label)
{
	const char *found = strstr(line, label);
	long number;

	if (!found)
		return 0;
	if (sscanf(found + strlen(label), " [%9ld", &number) != 1)
		return 0;
	return number;
}

/*
 * Return pCPU @nr, or NULL. Without the module, only xenpm tells which pCPUs exist. Its topology
 * can leave some out, so any of its outputs may add a pCPU.
 */
static struct pcpu *find_or_add_pcpu(struct host *host, long nr)
{
	struct pcpu *pcpu = find_pcpu(host, nr);

	if (pcpu || host->loaded)
		return pcpu;
	return add_pcpu(host, nr);
}

static void finish_record(const struct record *record, const struct record_parser *parser)
{
	if (record->pcpu && parser->finish)
		parser->finish(record);
}

void parse_records(struct host *host, char *text, const struct record_parser *parser)
{
	struct record record = { .pcpu = NULL };

	while (text) {
		const char *line = strsep(&text, "\n");
		long nr;

		/* starts_with() saves most lines the much slower sscanf(). */
		if (starts_with(line, "cpu id") && sscanf(line, "cpu id : %9ld", &nr) == 1) {
			finish_record(&record, parser);
			record = (struct record) { .host = host, .c_state = NOT_KNOWN };
			record.pcpu = find_or_add_pcpu(host, nr);
		} else if (record.pcpu) {
			parser->parse_line(&record, line);
		}
	}
	finish_record(&record, parser);
}

void read_topology(struct host *host)
{
	char *text __free(text) = NULL;
	char *rest;

	run_tool(&text, "xenpm get-cpu-topology");
	rest = text;
	while (rest) {
		const char *line = strsep(&rest, "\n");
		long nr, core, package;
		struct pcpu *pcpu;

		if (sscanf(line, "CPU%9ld %9ld %4ld", &nr, &core, &package) != 3)
			continue;
		if (package < 0)
			continue;
		pcpu = find_or_add_pcpu(host, nr);
		if (!pcpu)
			continue;
		pcpu->core = core;
		pcpu->package = package;
	}
}
