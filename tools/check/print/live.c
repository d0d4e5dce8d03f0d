// SPDX-License-Identifier: GPL-2.0-only
/* The live view: what Xen's counters and the registers show of the last interval. */
#include <time.h>

#include "internal.h"

#define CLEAR_SCREEN	"\033[H\033[J"
#define MAX_PACKAGES	64
#define KNOWN(value)	count_pcpus(host, (value) != NOT_KNOWN)

enum { BUSY, ASKED, GIVEN, NR_FIGURES };

/* The means over a package's online pCPUs. Speeds count by how busy a pCPU was. */
struct package {
	bool present, cool;
	double sums[NR_FIGURES], weights[NR_FIGURES];
	long temperature, limits;
};

static void add_figure(struct package *package, int figure, long value, double weight)
{
	if (value == NOT_KNOWN)
		return;
	package->sums[figure] += value * weight;
	package->weights[figure] += weight;
}

static long mean(const struct package *package, int figure)
{
	if (!package->weights[figure])
		return NOT_KNOWN;
	return package->sums[figure] / package->weights[figure] + 0.5;
}

static void sum_up_packages(const struct host *host, struct package packages[MAX_PACKAGES])
{
	const struct pcpu *pcpu;

	for (int i = 0; i < MAX_PACKAGES; i++)
		packages[i] = (struct package) { .cool = true, .temperature = NOT_KNOWN };
	for_each_pcpu(pcpu, host) {
		const struct activity *activity = &pcpu->activity;
		double weight = activity->busy_percent > 0 ? activity->busy_percent : 0.01;
		struct package *package;

		if (!is_online(pcpu) || pcpu->package < 0 || pcpu->package >= MAX_PACKAGES)
			continue;
		package = &packages[pcpu->package];
		package->present = true;
		add_figure(package, BUSY, activity->busy_percent, 1);
		add_figure(package, ASKED, activity->asked_mhz, weight);
		add_figure(package, GIVEN, activity->given_mhz, weight);
		if (package_temperature(pcpu) > package->temperature)
			package->temperature = package_temperature(pcpu);
		package->limits |= limits_now(pcpu);
		package->cool &= is_cool(pcpu);
	}
}

static void print_unseen(FILE *out, const struct host *host)
{
	const struct {
		int count;
		const char *name;
	} values[] = {
		{ KNOWN(pcpu->activity.busy_percent), "how busy the pCPUs are" },
		{ KNOWN(pcpu->activity.asked_mhz), "the MHz asked for" },
		{ KNOWN(pcpu->activity.given_mhz), "the MHz given" },
		{ KNOWN(pcpu->activity.deep_percent), "C-states" },
		{ KNOWN(pcpu->package), "the packages" },
		{ KNOWN(pcpu->thermal_status), "temperatures and limits" },
		{ KNOWN(pcpu->clock_modulation) || host->cpu.is_amd, "clock modulation" },
	};
	char list[TEXT_SIZE] = "";

	for (int i = 0; i < ARRAY_SIZE(values); i++)
		if (!values[i].count)
			append_after("; ", list, sizeof(list), "%s", values[i].name);
	if (!list[0])
		return;
	append(list, sizeof(list), ".%s%s", !host->by_root ? " Root may see more." :
	       host->cpufreq_unseen[0] ? textf(" (%s)", host->cpufreq_unseen) :
	       host->cpufreq != CPUFREQ_WORKS ? " Xen has no working cpufreq driver." : "",
	       host->loaded || host->cpu.is_amd ? "" : " xen-msrshim is not loaded.");
	print_wrapped(out, width_of(out), "Cannot see: ", list);
}

static struct row row_of(const struct host *host, const struct pcpu *pcpu)
{
	const struct activity *activity = &pcpu->activity;
	long busy = activity->busy_percent;
	struct row row = {
		.state = pcpu->state,
		.numbers = { busy, activity->asked_mhz, activity->given_mhz,
			     whole_degrees(pcpu->temperature), activity->deep_percent },
		.kind = (busy >= 10) + (busy >= 90),
	};

	append_limits(row.remark, LINE_SIZE, limits_now(pcpu), is_cool(pcpu));
	if (pcpu->clock_modulation > 0 && pcpu->clock_modulation & MODULATION_ON)
		append_after(", ", row.remark, LINE_SIZE, "modulation %#lx",
			     pcpu->clock_modulation);
	if (!row.remark[0] && busy >= 90 && is_below(host, activity->given_mhz, SLOW_PERCENT))
		append(row.remark, LINE_SIZE, "slow");
	if (is_parked(pcpu))
		append(row.remark, LINE_SIZE, "parked");
	return row;
}

static void print_package(FILE *out, int nr, const struct package *package)
{
	static const char * const units[] = { "% busy", " MHz asked", " MHz given" };
	char line[TEXT_SIZE] = "";

	for (int figure = 0; figure < NR_FIGURES; figure++)
		if (mean(package, figure) != NOT_KNOWN)
			append(line, sizeof(line), ", %ld%s", mean(package, figure), units[figure]);
	if (package->temperature != NOT_KNOWN)
		append(line, sizeof(line), ", %ld C", whole_degrees(package->temperature));
	append(line, sizeof(line), package->limits ? ", " : "");
	append_limits(line, sizeof(line), package->limits, package->cool);
	fprintf(out, "Package %d:%s\n", nr, line[0] ? line + 1 : " -");
}

void print_live(FILE *out, const struct host *host, bool first, bool redrawn, bool verbose)
{
	/* A large host's pCPUs are grouped by load, limits and the speed given. */
	static const struct column columns[NR_COLUMNS] = {
		{ "BUSY", "%", 4, 7, false },
		{ "ASKED", "", 6, 9, false },
		{ "GIVEN", "", 6, 9, true },
		{ "TEMP", " C", 5, 8, false },
		{ "DEEP", "%", 4, 7, false },
	};
	struct package packages[MAX_PACKAGES];
	struct row *rows = new_rows(host);
	time_t now = time(NULL);
	char clock[WORD_SIZE];

	fputs(redrawn ? CLEAR_SCREEN : first ? "" : "\n", out);
	if (first || redrawn)
		print_unseen(out, host);
	if (!redrawn && strftime(clock, sizeof(clock), "%F %T", localtime(&now)))
		fprintf(out, "%s\n", clock);
	for (int i = 0; i < host->nr_pcpus; i++)
		rows[i] = row_of(host, &host->pcpus[i]);
	print_rows(out, host, rows, columns, verbose);
	free(rows);

	sum_up_packages(host, packages);
	for (int i = 0; i < MAX_PACKAGES; i++)
		if (packages[i].present)
			print_package(out, i, &packages[i]);
}

static void put_figures(FILE *out, long busy, long asked, long given)
{
	put_number(out, "busy_percent", busy);
	put_number(out, "asked_mhz", asked);
	put_number(out, "mhz", given);
}

void print_live_json(FILE *out, FILE *notes, const struct host *host)
{
	struct package packages[MAX_PACKAGES];
	const struct pcpu *pcpu;
	struct timespec now;
	int printed = 0;

	if (notes)
		print_unseen(notes, host);
	clock_gettime(CLOCK_REALTIME, &now);
	fprintf(out, "{\"time\": %ld.%03ld, \"pcpus\": [", now.tv_sec, now.tv_nsec / 1000000);
	for_each_pcpu(pcpu, host) {
		fprintf(out, "%s{\"pcpu\": %d", pcpu == host->pcpus ? "" : ", ", pcpu->nr);
		put_number(out, "package", pcpu->package);
		put_text(out, "state", state_names[pcpu->state]);
		put_figures(out, pcpu->activity.busy_percent, pcpu->activity.asked_mhz,
			    pcpu->activity.given_mhz);
		put_celsius(out, pcpu->temperature);
		put_reason(out, limits_now(pcpu), is_cool(pcpu));
		put_number(out, "deep_percent", pcpu->activity.deep_percent);
		put_number(out, "clock_modulation", pcpu->clock_modulation);
		fputc('}', out);
	}

	fputs("], \"packages\": [", out);
	sum_up_packages(host, packages);
	for (int i = 0; i < MAX_PACKAGES; i++) {
		const struct package *package = &packages[i];

		if (!package->present)
			continue;
		fprintf(out, "%s{\"package\": %d", printed++ ? ", " : "", i);
		put_figures(out, mean(package, BUSY), mean(package, ASKED), mean(package, GIVEN));
		put_celsius(out, package->temperature);
		put_reason(out, package->limits, package->cool);
		fputc('}', out);
	}
	fputs("]}\n", out);
}
