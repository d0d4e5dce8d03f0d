// SPDX-License-Identifier: GPL-2.0-only
/* The table above the verdict. */
#include <stdlib.h>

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
	if (is_parked(pcpu))
		append(row.remark, LINE_SIZE, "parked");
	if (was_throttled(pcpu) && pcpu->state != STATE_THROTTLED && pcpu->state != STATE_HELD)
		append(row.remark, LINE_SIZE, "%swas throttled", row.remark[0] ? "; " : "");
	return row;
}

static bool has_speed(const struct host *host)
{
	const struct pcpu *pcpu;

	for_each_pcpu(pcpu, host)
		if (pcpu->mhz != NOT_KNOWN)
			return true;
	return host->measured;
}

void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	const struct column columns[NR_COLUMNS] = {
		{ host->repaired ? "BEFORE" : NULL, "", 6, 10, true },
		{ has_speed(host) ? "MHz" : NULL, "", 6, 10, true },
		{ "TEMP", " C", 5, 9, false },
		{ NULL, "", 0, 0, false },
	};
	struct row *rows = new_rows(host);

	for (int i = 0; i < host->nr_pcpus; i++)
		rows[i] = row_of(&host->pcpus[i], &verdict->pcpus[i]);
	print_rows(out, host, rows, columns, verbose);
	free(rows);

	if (has_speed(host))
		fprintf(out, "Speeds are estimates; nominal is %ld MHz.\n", host->nominal_mhz);
	else
		fputs("Speeds were not measured.\n", out);
}
