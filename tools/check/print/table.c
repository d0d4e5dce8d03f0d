// SPDX-License-Identifier: GPL-2.0-only
/* The table of pCPUs that follows the verdict. */
#include "internal.h"

enum { COLUMN_BEFORE, COLUMN_MHZ, COLUMN_TEMP };

/* Returns NULL if the pCPU's speed is normal or not known. */
static const char *speed_remark(const struct host *host, const struct pcpu *pcpu,
				const struct assessment *assessment)
{
	if (!is_low(host, pcpu))
		return NULL;
	if (assessment->slow)
		return "slow";
	if (assessment->small_core)
		return "small core";
	return "somewhat slow";
}

/* The limits that the hardware reports, or else the causes that the check found; or NULL. */
static const char *reason_remark(const struct pcpu *pcpu, const struct assessment *assessment)
{
	char *limits __free(text) = describe_limits(limits_now(pcpu), is_cool(pcpu));
	const char *causes = NULL;

	if (limits[0])
		return formatted("%s", limits);
	if (!is_online(pcpu))
		return NULL;
	for (int bit = 0; BIT(bit) <= assessment->causes; bit++)
		if (assessment->causes & BIT(bit))
			causes = joined(causes, ", ", cause_id(bit));
	return causes;
}

/*
 * The state covers only clock modulation, so the remark says whether the pCPU is slow, and why.
 * The caller frees the remark.
 */
static char *remark_of(const struct host *host, const struct pcpu *pcpu,
		       const struct assessment *assessment)
{
	const char *speed = speed_remark(host, pcpu, assessment);
	const char *remark = joined(speed, ": ", reason_remark(pcpu, assessment));

	if (pcpu->resting)
		remark = joined(remark, "; ", "not under load");
	if (is_parked(pcpu))
		remark = joined(remark, "; ", "parked");
	if (was_throttled(pcpu) && pcpu->state != MSRSHIM_THROTTLED && pcpu->state != MSRSHIM_HELD)
		remark = joined(remark, "; ", "was throttled");
	if (!remark)
		remark = "";
	return copy_text(remark);
}

static struct row row_of(const struct host *host, const struct pcpu *pcpu,
			 const struct assessment *assessment)
{
	return (struct row) {
		.state = pcpu->state,
		.numbers = {
			[COLUMN_BEFORE] = pcpu->mhz_before,
			[COLUMN_MHZ] = pcpu->mhz,
			[COLUMN_TEMP] = whole_degrees(pcpu->temperature),
		},
		.remark = remark_of(host, pcpu, assessment),
		/* pCPUs share a line only if they have the same causes and kind of core. */
		.kind = (assessment->causes << 1) | assessment->small_core,
	};
}

void print_table(FILE *out, const struct host *host, const struct verdict *verdict, bool verbose)
{
	bool has_speed = host->measured || count_pcpus(host, pcpu->mhz != NOT_KNOWN);
	struct column columns[NR_COLUMNS] = {
		[COLUMN_BEFORE] = { .unit = "", .width = 6, .grouped_width = 10, .is_speed = true },
		[COLUMN_MHZ] = { .unit = "", .width = 6, .grouped_width = 10, .is_speed = true },
		[COLUMN_TEMP] = { .title = "TEMP", .unit = " C", .width = 5, .grouped_width = 9 },
	};
	struct row *rows = new_rows(host);

	/* A column is printed only if it has a title. */
	if (host->repaired)
		columns[COLUMN_BEFORE].title = "BEFORE";
	if (has_speed)
		columns[COLUMN_MHZ].title = "MHz";

	for (int i = 0; i < host->nr_pcpus; i++)
		rows[i] = row_of(host, &host->pcpus[i], &verdict->pcpus[i]);
	print_rows(out, host, rows, columns, verbose);
	free_rows(host, rows);

	if (has_speed)
		fprintf(out, "Speeds are estimates; nominal is %ld MHz.\n", reference_mhz(host));
	else
		fputs("Speeds were not measured.\n", out);
}
