// SPDX-License-Identifier: GPL-2.0-only
/* One JSON object. It always has every key, with null for what is not known. */
#include "internal.h"

static void print_pcpu(FILE *out, const struct host *host, const struct pcpu *pcpu, bool slow)
{
	fprintf(out, "{\"pcpu\": %d", pcpu->nr);
	put_text(out, "state", state_names[pcpu->state]);
	put_number(out, "mhz", pcpu->mhz);
	put_number(out, "mhz_before", pcpu->mhz_before);
	put_truth(out, "slow", pcpu->mhz != NOT_KNOWN, slow);
	put_celsius(out, pcpu->temperature);
	put_reason(out, limits_now(pcpu), is_cool(pcpu));
	put_number(out, "throttled_count", pcpu->throttled_count);
	put_number(out, "speedup", pcpu->speedup);
	put_truth(out, "parked", pcpu->parked != NOT_KNOWN, is_parked(pcpu));
	put_number(out, "energy_perf_bias", pcpu->energy_perf_bias);
	put_text(out, "route", route_name(host, pcpu));
	put_text(out, "speed_error", pcpu->speed_error ? strerror(pcpu->speed_error) : "");
	put_number(out, "limited_count", pcpu->limited_count);
	fputc('}', out);
}

static void print_cause(FILE *out, const struct host *host, const struct verdict *verdict, int bit)
{
	struct idset pcpus = { 0 }, domains = { 0 };

	for (int i = 0; i < host->nr_pcpus; i++)
		if (verdict->pcpus[i].causes & BIT(bit))
			idset_add(&pcpus, host->pcpus[i].nr);
	for (int id = 0; id < host->nr_domains; id++)
		if (verdict->domain_causes[id] & BIT(bit))
			idset_add(&domains, id);

	fprintf(out, "{\"cause\": \"%s\"", cause_id(bit));
	put_ids(out, "pcpus", &pcpus);
	if (domains.count)
		put_ids(out, "domains", &domains);
	fputc('}', out);
}

static void print_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	const char *separator = "";

	put_word(out, "causes", "[");
	for (int bit = 0; cause_id(bit); bit++) {
		if (!(verdict->causes & BIT(bit)))
			continue;
		fputs(separator, out);
		print_cause(out, host, verdict, bit);
		separator = ", ";
	}
	fputc(']', out);
}

static void print_leads(FILE *out, const struct host *host, const struct verdict *verdict)
{
	put_word(out, "leads", "[");
	for (int i = 0; i < verdict->leads.count; i++) {
		const struct finding *lead = verdict->leads.items[i];

		fprintf(out, "%s{\"lead\": \"%s\"", i ? ", " : "", lead->check->id);
		put_text(out, "text", finding_in_one_line(host, lead));
		fputc('}', out);
	}
	fputc(']', out);
}

static void print_step_object(FILE *out, const struct host *host, const struct step *step)
{
	struct step_part parts[NR_STEP_PARTS];
	const char *texts[NR_STEP_PARTS];

	step_parts(host, step, parts);
	for (int i = 0; i < NR_STEP_PARTS; i++)
		texts[i] = joined(parts[i].words, " ", parts[i].command);

	put_word(out, "step", "{\"now\": ");
	print_text_or_null(out, texts[PART_NOW]);
	put_text(out, "lasting", texts[PART_LASTING]);
	put_text(out, "otherwise", texts[PART_OTHERWISE]);
	put_text(out, "caution", texts[PART_CAUTION]);
	fputc('}', out);
}

/* An OK has its blind spots in the verdict's own sentences. Any other result has them here. */
static void print_notes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	const char *separator = "";

	put_word(out, "notes", "[");
	for (int i = 0; i < verdict->notes.count; i++) {
		fputs(separator, out);
		print_quoted(out, finding_in_one_line(host, verdict->notes.items[i]));
		separator = ", ";
	}
	if (verdict->blind_spots && verdict->headline->level != OK) {
		fputs(separator, out);
		print_quoted(out, all_sentences(verdict->blind_spots));
	}
	fputc(']', out);
}

static void print_storms(FILE *out, const struct host *host)
{
	put_number(out, "refused_count", host->refused_count);
	put_number(out, "spared_count", host->spared_count);
	put_number(out, "refused_per_second", host->refused_per_second);
	put_word(out, "storms", "[");
	for (int i = 0; i < host->nr_storms; i++) {
		const struct storm *storm = &host->storms[i];

		fprintf(out, "%s{\"msr\": \"0x%x\"", i ? ", " : "", storm->msr);
		put_text(out, "access", storm->access);
		put_text(out, "outcome", storm->outcome);
		put_number(out, "per_second", storm->per_second);
		put_text(out, "caller", storm->caller);
		fputc('}', out);
	}
	fputc(']', out);
}

static void print_sample(FILE *out, const struct sample *sample)
{
	if (!sample->nr_vcpus) {
		put_word(out, "sample", "null");
		return;
	}
	put_word(out, "sample", "{");
	fprintf(out, "\"mhz\": %ld", sample_mhz(sample));
	put_number(out, "duty_percent", sample_duty(sample));
	fputc('}', out);
}

static void print_settings(FILE *out, const struct host *host)
{
	put_word(out, "settings", "{");
	for (int i = 0; i < host->nr_settings; i++) {
		fputs(i ? ", " : "", out);
		print_quoted(out, host->settings[i].name);
		fputs(": ", out);
		print_quoted(out, host->settings[i].value);
	}
	fputc('}', out);
}

void print_json(FILE *out, const struct host *host, const struct verdict *verdict)
{
	const struct finding *headline = verdict->headline;

	fprintf(out, "{\"result\": \"%s\"", level_name(headline->level));
	put_number(out, "exit", headline->level);
	put_text(out, "verdict", whole_verdict(verdict));
	put_text(out, "next", step_in_one_line(host, &headline->step) ?: NO_STEP);
	print_step_object(out, host, &headline->step);
	print_notes(out, host, verdict);
	put_text(out, "version", VERSION);
	put_number(out, "time", host->time);

	put_text(out, "status", host->status);
	put_number(out, "hypercall", host->hypercall);
	put_number(out, "repairs", host->repairs);
	put_number(out, "energy_perf_bias", host->energy_perf_bias);
	put_number(out, "nominal_mhz", host->nominal_mhz);
	print_causes(out, host, verdict);
	print_leads(out, host, verdict);
	print_settings(out, host);
	print_storms(out, host);
	put_number(out, "steal_percent", host->own.steal_percent);
	print_sample(out, &host->sample);

	put_word(out, "pcpus", "[");
	for (int i = 0; i < host->nr_pcpus; i++) {
		fputs(i ? ",\n  " : "\n  ", out);
		print_pcpu(out, host, &host->pcpus[i], verdict->pcpus[i].slow);
	}
	fputs(host->nr_pcpus ? "\n]}\n" : "]}\n", out);
}
