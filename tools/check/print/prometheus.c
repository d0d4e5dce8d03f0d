// SPDX-License-Identifier: GPL-2.0-only
/* Prometheus's text format. What is not known has no sample. */
#include <stddef.h>

#include "internal.h"

#define PREFIX	"xen_msrshim_"

/* A metric that is a member of struct pcpu, in another unit. */
static const struct number {
	const char *name, *type, *help;
	size_t offset;
	double scale;
} numbers[] = {
	{ "pcpu_throttled_total", "counter", "How often the module found the pCPU throttled.",
	  offsetof(struct pcpu, throttled_count), 1 },
	{ "pcpu_limited_total", "counter",
	  "How often the module found that a thermal, PROCHOT or power limit had begun.",
	  offsetof(struct pcpu, limited_count), 1 },
	{ "pcpu_speedup_ratio", "gauge",
	  "The speed after the last repair that found throttling, divided by the speed before it.",
	  offsetof(struct pcpu, speedup), 0.01 },
	{ "pcpu_parked", "gauge", "1 for a thread that Xen keeps offline.",
	  offsetof(struct pcpu, parked), 1 },
	{ "pcpu_energy_perf_bias", "gauge", "The energy bias, from 0 (performance) to 15 (power saving).",
	  offsetof(struct pcpu, energy_perf_bias), 1 },
	{ "pcpu_temperature_celsius", "gauge", "The core's temperature.",
	  offsetof(struct pcpu, temperature), 0.001 },
	{ "pcpu_speed_hertz", "gauge", "The pCPU's measured speed.", offsetof(struct pcpu, mhz), 1e6 },
};

static const struct {
	const char *name;
	long bit;
} flags[] = {
	{ "thermal", LIMIT_THERMAL }, { "prochot", LIMIT_PROCHOT }, { "critical", LIMIT_CRITICAL },
	{ "power", LIMIT_POWER }, { "current", LIMIT_CURRENT },
};

static void describe(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help, name, type);
}

/* @pcpu and @label may each be NULL. */
static void sample(FILE *out, const char *name, const struct pcpu *pcpu, const char *label,
		   const char *text, double value)
{
	fprintf(out, PREFIX "%s%s", name, pcpu || label ? "{" : "");
	if (pcpu)
		fprintf(out, "pcpu=\"%d\"%s", pcpu->nr, label ? "," : "");
	if (label) {
		fprintf(out, "%s=", label);
		print_quoted(out, text);
	}
	fprintf(out, "%s %.15g\n", pcpu || label ? "}" : "", value);
}

static void print_one(FILE *out, const char *name, const char *type, const char *help, long value,
		      double scale)
{
	if (value == NOT_KNOWN)
		return;
	describe(out, name, type, help);
	sample(out, name, NULL, NULL, NULL, value * scale);
}

static void print_info(FILE *out, const char *name, const char *help, const char *label,
		       const char *text)
{
	if (!text[0])
		return;
	describe(out, name, "gauge", help);
	sample(out, name, NULL, label, text, 1);
}

static void print_host(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_one(out, "check_result", "gauge", "The check's result: 0 is OK, 1 WARNING, 2 CRITICAL and 3 UNKNOWN.",
		  verdict->headline->level, 1);
	print_info(out, "check_info", "The verdict in words.", "verdict", whole_verdict(verdict));
	print_info(out, "status_info", "The module's status of the whole host.", "status", host->status);
	print_one(out, "hypercall_version", "gauge", "The version of the hypercall XENPF_msr_op, or 0 if Xen lacks it.",
		  host->hypercall, 1);
	print_one(out, "repairs_total", "counter", "How often the module wrote to a pCPU to switch clock modulation off.",
		  host->repairs, 1);
	print_one(out, "refused_total", "counter", "MSR accesses that entered Xen and faulted.",
		  host->refused_count, 1);
	print_one(out, "spared_total", "counter", "MSR reads that the module refused without entering Xen.",
		  host->spared_count, 1);
	print_one(out, "nominal_speed_hertz", "gauge", "The CPUs' nominal speed.",
		  host->nominal_mhz, 1e6);
	print_one(out, "requested_energy_perf_bias", "gauge",
		  "The energy bias that root asked for, for all pCPUs.", host->energy_perf_bias, 1);
	print_one(out, "sample_speed_hertz", "gauge", "The speed of the CPU that the check ran on.",
		  sample_mhz(&host->sample), 1e6);
	print_one(out, "sample_duty_ratio", "gauge",
		  "The share of the time in which the sampled CPU ran; 1 if it had no regular gaps.",
		  sample_duty(&host->sample), 0.01);
	print_one(out, "steal_ratio", "gauge", "The share of this guest's time in which its vCPUs waited for a pCPU (steal time).",
		  host->own.steal_percent, 0.01);
}

static void print_words(FILE *out, const struct host *host)
{
	const struct pcpu *pcpu;

	describe(out, "pcpu_state", "gauge", "1 for the pCPU's state, and 0 for the others.");
	for_each_pcpu(pcpu, host)
		for (enum state state = 0; state < NR_STATES; state++)
			sample(out, "pcpu_state", pcpu, "state", state_names[state],
			       pcpu->state == state);

	describe(out, "pcpu_route_info", "gauge", "How dom0 reaches the pCPU's registers.");
	for_each_pcpu(pcpu, host)
		sample(out, "pcpu_route_info", pcpu, "route", route_name(host, pcpu), 1);
}

static void print_number(FILE *out, const struct host *host, const struct number *number)
{
	const struct pcpu *pcpu;

	describe(out, number->name, number->type, number->help);
	for_each_pcpu(pcpu, host) {
		long value = *(const long *)((const char *)pcpu + number->offset);

		if (value != NOT_KNOWN)
			sample(out, number->name, pcpu, NULL, NULL, value * number->scale);
	}
}

static void print_flags(FILE *out, const struct host *host, const char *name, const char *help,
			int shift)
{
	const struct pcpu *pcpu;

	describe(out, name, "gauge", help);
	for_each_pcpu(pcpu, host)
		for (int i = 0; pcpu->thermal_status != NOT_KNOWN && i < ARRAY_SIZE(flags); i++)
			sample(out, name, pcpu, "flag", flags[i].name,
			       !!(pcpu->thermal_status & flags[i].bit << shift));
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

static void print_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	describe(out, "cause_found", "gauge", "1 for each cause that slows the host now.");
	for (int bit = 0; cause_id(bit); bit++)
		sample(out, "cause_found", NULL, "cause", cause_id(bit),
		       verdict->causes >> bit & 1);

	describe(out, "cause_pcpus", "gauge", "The number of pCPUs that the cause slows now.");
	for (int bit = 0; cause_id(bit); bit++)
		sample(out, "cause_pcpus", NULL, "cause", cause_id(bit),
		       count_pcpus(host, verdict->pcpus[pcpu - host->pcpus].causes >> bit & 1));

	describe(out, "pcpu_cause", "gauge", "1 for each cause that slows the pCPU now.");
	for (int i = 0; i < host->nr_pcpus; i++)
		for (int bit = 0; verdict->pcpus[i].causes >> bit; bit++)
			if (verdict->pcpus[i].causes >> bit & 1)
				sample(out, "pcpu_cause", &host->pcpus[i], "cause", cause_id(bit),
				       1);

	describe(out, "domain_cause", "gauge", "1 for each cause that keeps the domain waiting.");
	for (int id = 0; id < host->nr_domains; id++)
		for (int bit = 0; verdict->domain_causes[id] >> bit; bit++)
			if (verdict->domain_causes[id] >> bit & 1)
				fprintf(out, PREFIX "domain_cause{domain=\"%d\",cause=\"%s\"} 1\n",
					id, cause_id(bit));
}

void print_prometheus(FILE *out, const struct host *host, const struct verdict *verdict)
{
	print_host(out, host, verdict);
	if (!host->nr_pcpus) {
		/* With nothing to go by, no cause is known to be absent. */
		if (verdict->headline->level != UNKNOWN)
			print_causes(out, host, verdict);
		return;
	}
	print_settings(out, host);
	print_causes(out, host, verdict);
	print_words(out, host);
	for (int i = 0; i < ARRAY_SIZE(numbers); i++)
		print_number(out, host, &numbers[i]);
	print_flags(out, host, "pcpu_thermal_flag", "1 while the pCPU is at the limit that the flag names.", 0);
	print_flags(out, host, "pcpu_thermal_flag_logged",
		    "1 if the pCPU has been at the limit that the flag names at some time since the boot.", 1);
}
