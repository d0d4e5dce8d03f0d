// SPDX-License-Identifier: GPL-2.0-only
/* --prometheus: Prometheus's text format. A value that is not known is left out. */
#include <stddef.h>

#include "internal.h"

#define PREFIX		"xen_msrshim_"

/* Factors from the check's units to Prometheus's base units. */
#define UNSCALED	1
#define FROM_PERCENT	0.01
#define FROM_MILLI	0.001
#define FROM_MHZ	1e6

/* A metric whose value is a member, of type long, of struct host or of struct pcpu. */
struct metric {
	const char *name;	/* without PREFIX */
	const char *type;
	const char *help;
	size_t offset;		/* of the member */
	double scale;
};

static const struct metric host_metrics[] = {
	{
		.name = "hypercall_version",
		.type = "gauge",
		.help = "The version of the hypercall XENPF_msr_op, or 0 if Xen lacks it.",
		.offset = offsetof(struct host, hypercall),
		.scale = UNSCALED,
	}, {
		.name = "repairs_total",
		.type = "counter",
		.help = "How often the module wrote to a pCPU to switch clock modulation off.",
		.offset = offsetof(struct host, repairs),
		.scale = UNSCALED,
	}, {
		.name = "refused_total",
		.type = "counter",
		.help = "MSR accesses that entered Xen and faulted.",
		.offset = offsetof(struct host, refused_count),
		.scale = UNSCALED,
	}, {
		.name = "spared_total",
		.type = "counter",
		.help = "MSR reads that the module refused without entering Xen.",
		.offset = offsetof(struct host, spared_count),
		.scale = UNSCALED,
	}, {
		.name = "nominal_speed_hertz",
		.type = "gauge",
		.help = "The CPUs' nominal speed.",
		.offset = offsetof(struct host, nominal_mhz),
		.scale = FROM_MHZ,
	}, {
		.name = "requested_energy_perf_bias",
		.type = "gauge",
		.help = "The energy bias that root asked for, for all pCPUs.",
		.offset = offsetof(struct host, energy_perf_bias),
		.scale = UNSCALED,
	},
};

static const struct metric pcpu_metrics[] = {
	{
		.name = "pcpu_throttled_total",
		.type = "counter",
		.help = "How often the module found the pCPU throttled.",
		.offset = offsetof(struct pcpu, throttled_count),
		.scale = UNSCALED,
	}, {
		.name = "pcpu_limited_total",
		.type = "counter",
		.help =
		    "How often the module found that a thermal, PROCHOT or power limit had begun.",
		.offset = offsetof(struct pcpu, limited_count),
		.scale = UNSCALED,
	}, {
		.name = "pcpu_speedup_ratio",
		.type = "gauge",
		.help =
		    "The speed after the last repair that found throttling, divided by the speed before it.",
		.offset = offsetof(struct pcpu, speedup),
		.scale = FROM_PERCENT,
	}, {
		.name = "pcpu_parked",
		.type = "gauge",
		.help = "1 for a thread that Xen keeps offline.",
		.offset = offsetof(struct pcpu, parked),
		.scale = UNSCALED,
	}, {
		.name = "pcpu_energy_perf_bias",
		.type = "gauge",
		.help = "The energy bias, from 0 (performance) to 15 (power saving).",
		.offset = offsetof(struct pcpu, energy_perf_bias),
		.scale = UNSCALED,
	}, {
		.name = "pcpu_temperature_celsius",
		.type = "gauge",
		.help = "The core's temperature.",
		.offset = offsetof(struct pcpu, temperature),
		.scale = FROM_MILLI,
	}, {
		.name = "pcpu_speed_hertz",
		.type = "gauge",
		.help = "The pCPU's measured speed.",
		.offset = offsetof(struct pcpu, mhz),
		.scale = FROM_MHZ,
	},
};

/* The values of the label "flag", and their bits in IA32_THERM_STATUS. */
static const struct {
	const char *name;
	long bit;
} thermal_flags[] = {
	{ .name = "thermal", .bit = LIMIT_THERMAL },
	{ .name = "prochot", .bit = LIMIT_PROCHOT },
	{ .name = "critical", .bit = LIMIT_CRITICAL },
	{ .name = "power", .bit = LIMIT_POWER },
	{ .name = "current", .bit = LIMIT_CURRENT },
};

static long value_of(const struct metric *metric, const void *object)
{
	return *(const long *)((const char *)object + metric->offset);
}

static void describe(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP " PREFIX "%s %s\n", name, help);
	fprintf(out, "# TYPE " PREFIX "%s %s\n", name, type);
}

/* A metric that has no labels. */
static void print_single(FILE *out, const char *name, const char *type, const char *help,
			 long value, double scale)
{
	if (value == NOT_KNOWN)
		return;
	describe(out, name, type, help);
	fprintf(out, PREFIX "%s %.15g\n", name, value * scale);
}

/* A metric that is always 1, and carries @text in a label. */
static void print_info(FILE *out, const char *name, const char *help, const char *label,
		       const char *text)
{
	if (!text[0])
		return;
	describe(out, name, "gauge", help);
	fprintf(out, PREFIX "%s{%s=", name, label);
	print_quoted(out, text);
	fputs("} 1\n", out);
}

/* One line about a pCPU, with a second label. @word is the check's own, and needs no escaping. */
static void print_pcpu_line(FILE *out, const char *name, const struct pcpu *pcpu,
			    const char *label, const char *word, int value)
{
	fprintf(out, PREFIX "%s{pcpu=\"%d\",%s=\"%s\"} %d\n", name, pcpu->nr, label, word, value);
}

static void print_host(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_single(out, "check_result", "gauge",
		     "The check's result: 0 is OK, 1 WARNING, 2 CRITICAL and 3 UNKNOWN.",
		     verdict->headline->level, UNSCALED);
	print_info(out, "check_info", "The verdict in words.", "verdict", whole_verdict(verdict));
	print_info(out, "status_info", "The module's status of the whole host.", "status",
		   host->status);

	for (int i = 0; i < ARRAY_SIZE(host_metrics); i++) {
		const struct metric *metric = &host_metrics[i];

		print_single(out, metric->name, metric->type, metric->help, value_of(metric, host),
			     metric->scale);
	}

	print_single(out, "sample_speed_hertz", "gauge",
		     "The speed of the CPU that the check ran on.",
		     sample_mhz(&host->sample), FROM_MHZ);
	print_single(out, "sample_duty_ratio", "gauge",
		     "The share of the time in which the sampled CPU ran; 1 if it had no regular gaps.",
		     sample_duty(&host->sample), FROM_PERCENT);
	print_single(out, "steal_ratio", "gauge",
		     "The share of this guest's time in which its vCPUs waited for a pCPU (steal time).",
		     host->own.steal_percent, FROM_PERCENT);
}

static void print_settings(FILE *out, const struct host *host)
{
	describe(out, "setting_info", "gauge", "The current value of a parameter of the module.");
	for (int i = 0; i < host->nr_settings; i++) {
		fputs(PREFIX "setting_info{name=", out);
		print_quoted(out, host->settings[i].name);
		fputs(",value=", out);
		print_quoted(out, host->settings[i].value);
		fputs("} 1\n", out);
	}
}

static void print_host_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	describe(out, "cause_found", "gauge", "1 for each cause that slows the host now.");
	for (int bit = 0; cause_id(bit); bit++) {
		bool found = verdict->causes & BIT(bit);

		fprintf(out, PREFIX "cause_found{cause=\"%s\"} %d\n", cause_id(bit), found);
	}

	describe(out, "cause_pcpus", "gauge", "The number of pCPUs that the cause slows now.");
	for (int bit = 0; cause_id(bit); bit++) {
		struct idset pcpus = pcpus_with_cause(host, verdict, bit);

		fprintf(out, PREFIX "cause_pcpus{cause=\"%s\"} %d\n", cause_id(bit), pcpus.count);
	}
}

static void print_pcpu_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	describe(out, "pcpu_cause", "gauge", "1 for each cause that slows the pCPU now.");
	for (int i = 0; i < host->nr_pcpus; i++) {
		unsigned int causes = verdict->pcpus[i].causes;

		for (int bit = 0; BIT(bit) <= causes; bit++)
			if (causes & BIT(bit))
				print_pcpu_line(out, "pcpu_cause", &host->pcpus[i], "cause",
						cause_id(bit), 1);
	}
}

static void print_domain_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	describe(out, "domain_cause", "gauge", "1 for each cause that keeps the domain waiting.");
	for (int id = 0; id < host->nr_domains; id++) {
		unsigned int causes = verdict->domain_causes[id];

		for (int bit = 0; BIT(bit) <= causes; bit++)
			if (causes & BIT(bit))
				fprintf(out, PREFIX "domain_cause{domain=\"%d\",cause=\"%s\"} 1\n",
					id, cause_id(bit));
	}
}

static void print_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_host_causes(out, host, verdict);
	print_pcpu_causes(out, host, verdict);
	print_domain_causes(out, host, verdict);
}

static void print_states(FILE *out, const struct host *host)
{
	const struct pcpu *pcpu;

	describe(out, "pcpu_state", "gauge", "1 for the pCPU's state, and 0 for the others.");
	for_each_pcpu(pcpu, host)
		for (enum msrshim_state state = 0; state < MSRSHIM_NR_STATES; state++)
			print_pcpu_line(out, "pcpu_state", pcpu, "state", state_names[state],
					pcpu->state == state);
}

static void print_routes(FILE *out, const struct host *host)
{
	const struct pcpu *pcpu;

	describe(out, "pcpu_route_info", "gauge", "How dom0 reaches the pCPU's registers.");
	for_each_pcpu(pcpu, host)
		print_pcpu_line(out, "pcpu_route_info", pcpu, "route", route_name(host, pcpu), 1);
}

static void print_pcpu_metric(FILE *out, const struct host *host, const struct metric *metric)
{
	const struct pcpu *pcpu;

	describe(out, metric->name, metric->type, metric->help);
	for_each_pcpu(pcpu, host) {
		long value = value_of(metric, pcpu);

		if (value != NOT_KNOWN)
			fprintf(out, PREFIX "%s{pcpu=\"%d\"} %.15g\n", metric->name, pcpu->nr,
				value * metric->scale);
	}
}

/* @shift is 0 for the status bits, or LIMIT_LOG_SHIFT for their sticky copies. */
static void print_thermal_flags(FILE *out, const struct host *host, const char *name,
				const char *help, int shift)
{
	const struct pcpu *pcpu;

	describe(out, name, "gauge", help);
	for_each_pcpu(pcpu, host) {
		if (pcpu->thermal_status == NOT_KNOWN)
			continue;
		for (int i = 0; i < ARRAY_SIZE(thermal_flags); i++) {
			bool is_set = pcpu->thermal_status & (thermal_flags[i].bit << shift);

			print_pcpu_line(out, name, pcpu, "flag", thermal_flags[i].name, is_set);
		}
	}
}

void print_prometheus(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_host(out, host, verdict);
	if (!host->nr_pcpus) {
		/* If the check could not look, a 0 would wrongly say that a cause is absent. */
		if (verdict->headline->level != UNKNOWN)
			print_causes(out, host, verdict);
		return;
	}

	print_settings(out, host);
	print_causes(out, host, verdict);
	print_states(out, host);
	print_routes(out, host);
	for (int i = 0; i < ARRAY_SIZE(pcpu_metrics); i++)
		print_pcpu_metric(out, host, &pcpu_metrics[i]);
	print_thermal_flags(out, host, "pcpu_thermal_flag",
			    "1 while the pCPU is at the limit that the flag names.", 0);
	print_thermal_flags(out, host, "pcpu_thermal_flag_logged",
			    "1 if the pCPU has been at the limit that the flag names at some time since the boot.",
			    LIMIT_LOG_SHIFT);
}
