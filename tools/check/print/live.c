// SPDX-License-Identifier: GPL-2.0-only
/*
 * --interval: a table of what Xen's counters and the registers show of the last interval.
 *
 * The live view runs without end, so this file frees what it allocates and does not use pool.h.
 */
#include <time.h>

#include "internal.h"
#include "packages.h"

#define CLEAR_SCREEN	"\033[H\033[J"

enum { COLUMN_BUSY, COLUMN_ASKED, COLUMN_GIVEN, COLUMN_TEMP, COLUMN_DEEP };

static const struct column columns[NR_COLUMNS] = {
	[COLUMN_BUSY] = { .title = "BUSY", .unit = "%", .width = 4, .grouped_width = 7 },
	[COLUMN_ASKED] = { .title = "ASKED", .unit = "", .width = 6, .grouped_width = 9 },
	[COLUMN_GIVEN] = { .title = "GIVEN", .unit = "", .width = 6, .grouped_width = 9,
			   .is_speed = true },
	[COLUMN_TEMP] = { .title = "TEMP", .unit = " C", .width = 5, .grouped_width = 8 },
	[COLUMN_DEEP] = { .title = "DEEP", .unit = "%", .width = 4, .grouped_width = 7 },
};

/* On a large host, pCPUs share a line only if their load is of the same kind. */
enum load_kind { IDLE, PARTLY_BUSY, BUSY };

/* The names of the figures that no pCPU has. The caller frees the list. */
static char *unseen_figures(const struct host *host)
{
	char *list = copy_text("");

	if (!count_pcpus(host, pcpu->activity.busy_percent != NOT_KNOWN))
		add_separated(&list, "; ", "how busy the pCPUs are");
	if (!count_pcpus(host, pcpu->activity.asked_mhz != NOT_KNOWN))
		add_separated(&list, "; ", "the MHz asked for");
	if (!count_pcpus(host, pcpu->activity.given_mhz != NOT_KNOWN))
		add_separated(&list, "; ", "the MHz given");
	if (!count_pcpus(host, pcpu->activity.deep_percent != NOT_KNOWN))
		add_separated(&list, "; ", "C-states");
	if (!count_pcpus(host, pcpu->package != NOT_KNOWN))
		add_separated(&list, "; ", "the packages");
	if (!count_pcpus(host, pcpu->thermal_status != NOT_KNOWN))
		add_separated(&list, "; ", "temperatures and limits");
	if (!host->cpu.is_amd && !count_pcpus(host, pcpu->clock_modulation != NOT_KNOWN))
		add_separated(&list, "; ", "clock modulation");
	return list;
}

void print_live_unseen(FILE *out, const struct host *host)
{
	char *text __free(text) = unseen_figures(host);

	if (!text[0])
		return;
	add_text(&text, ".");

	if (!host->by_root)
		add_separated(&text, " ", "Root may see more.");
	else if (host->cpufreq_unseen[0])
		add_separated(&text, " ", "(%s)", host->cpufreq_unseen);
	else if (host->cpufreq != CPUFREQ_WORKS)
		add_separated(&text, " ", "Xen has no working cpufreq driver.");
	if (!host->loaded && !host->cpu.is_amd)
		add_separated(&text, " ", "xen-msrshim is not loaded.");

	print_wrapped(out, width_of(out), "Cannot see: ", text);
}

static enum load_kind load_kind_of(const struct pcpu *pcpu)
{
	if (pcpu->activity.busy_percent >= BUSY_PERCENT)
		return BUSY;
	if (pcpu->activity.busy_percent >= MOSTLY_IDLE_PERCENT)
		return PARTLY_BUSY;
	return IDLE;
}

/* The caller frees the remark. */
static char *remark_of(const struct host *host, const struct pcpu *pcpu)
{
	char *remark = describe_limits(limits_now(pcpu), is_cool(pcpu));

	if (pcpu->clock_modulation > 0 && (pcpu->clock_modulation & MODULATION_ON))
		add_separated(&remark, ", ", "modulation %#lx", pcpu->clock_modulation);
	if (!remark[0] && load_kind_of(pcpu) == BUSY &&
	    is_below(host, pcpu->activity.given_mhz, SLOW_PERCENT))
		add_text(&remark, "slow");
	if (is_parked(pcpu))
		add_text(&remark, "parked");
	return remark;
}

static struct row row_of(const struct host *host, const struct pcpu *pcpu)
{
	return (struct row) {
		.state = pcpu->state,
		.numbers = {
			[COLUMN_BUSY] = pcpu->activity.busy_percent,
			[COLUMN_ASKED] = pcpu->activity.asked_mhz,
			[COLUMN_GIVEN] = pcpu->activity.given_mhz,
			[COLUMN_TEMP] = whole_degrees(pcpu->temperature),
			[COLUMN_DEEP] = pcpu->activity.deep_percent,
		},
		.remark = remark_of(host, pcpu),
		.kind = load_kind_of(pcpu),
	};
}

static void print_package(FILE *out, int nr, const struct package *package)
{
	char *limits __free(text) = describe_limits(package->limits, package->cool);
	char *figures __free(text) = copy_text("");

	if (package->busy_percent != NOT_KNOWN)
		add_separated(&figures, ", ", "%ld%% busy", package->busy_percent);
	if (package->asked_mhz != NOT_KNOWN)
		add_separated(&figures, ", ", "%ld MHz asked", package->asked_mhz);
	if (package->given_mhz != NOT_KNOWN)
		add_separated(&figures, ", ", "%ld MHz given", package->given_mhz);
	if (package->temperature != NOT_KNOWN)
		add_separated(&figures, ", ", "%ld C", whole_degrees(package->temperature));
	if (limits[0])
		add_separated(&figures, ", ", "%s", limits);

	fprintf(out, "Package %d: %s\n", nr, figures[0] ? figures : "-");
}

static void print_time_of_day(FILE *out)
{
	time_t now = time(NULL);
	char text[WORD_SIZE];

	if (strftime(text, sizeof(text), "%F %T", localtime(&now)))
		fprintf(out, "%s\n", text);
}

static void print_heading(FILE *out, const struct host *host, const struct live_view *view)
{
	if (view->redraw) {
		fputs(CLEAR_SCREEN, out);
		print_live_unseen(out, host);
		return;
	}
	if (view->is_first)
		print_live_unseen(out, host);
	else
		fputc('\n', out);
	print_time_of_day(out);
}

void print_live(FILE *out, const struct host *host, const struct live_view *view)
{
	struct package packages[MAX_PACKAGES];
	struct row *rows = new_rows(host);

	print_heading(out, host, view);

	for (int i = 0; i < host->nr_pcpus; i++)
		rows[i] = row_of(host, &host->pcpus[i]);
	print_rows(out, host, rows, columns, view->verbose);
	free_rows(host, rows);

	sum_up_packages(host, packages);
	for (int i = 0; i < MAX_PACKAGES; i++)
		if (packages[i].present)
			print_package(out, i, &packages[i]);
}
