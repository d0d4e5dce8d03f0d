// SPDX-License-Identifier: GPL-2.0-only
/* The verdict's table of pCPUs. */
#include "internal.h"

static const char *speed_remark(const struct host *host, const struct pcpu *pcpu,
				const struct assessment *assessment)
{
	if (!is_low(host, pcpu))
		return NULL;
	if (assessment->slow)
		return "slow";
	return assessment->small_core ? "small core" : "somewhat slow";
}

/* The hardware's own reasons for a limit, or else the causes that were found; or NULL. */
static const char *reason_remark(const struct pcpu *pcpu, const struct assessment *assessment)
{
	const char *causes = NULL;
	char limits[LINE_SIZE] = "";

	append_limits(limits, sizeof(limits), limits_now(pcpu), is_cool(pcpu));
	if (limits[0])
		return formatted("%s", limits);
	for (int bit = 0; is_online(pcpu) && assessment->causes >> bit; bit++)
		if (assessment->causes & BIT(bit))
			causes = joined(causes, ", ", cause_id(bit));
	return causes;
}

/* The state is only about clock modulation, so a pCPU that is slow says that, and why. */
static struct row row_of(const struct host *host, const struct pcpu *pcpu,
			 const struct assessment *assessment)
{
	struct row row = {
		.state = pcpu->state,
		.numbers = { pcpu->mhz_before, pcpu->mhz, whole_degrees(pcpu->temperature) },
		.kind = assessment->causes << 1 | assessment->small_core,
	};
	const char *remark = joined(speed_remark(host, pcpu, assessment), ": ",
				    reason_remark(pcpu, assessment));

	if (pcpu->resting)
		remark = joined(remark, "; ", "not under load");
	if (is_parked(pcpu))
		remark = joined(remark, "; ", "parked");
	if (was_throttled(pcpu) && pcpu->state != STATE_THROTTLED && pcpu->state != STATE_HELD)
		remark = joined(remark, "; ", "was throttled");
	snprintf(row.remark, sizeof(row.remark), "%s", remark ?: "");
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
