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

static void print_causes(FILE *out, const struct host *host, const struct verdict *verdict)
{
	int printed = 0;

	put_word(out, "causes", "[");
	for (int cause = 0; cause < NR_CAUSES; cause++) {
		int count = 0;

		if (!(verdict->causes >> cause & 1))
			continue;
		fprintf(out, "%s{\"cause\": \"%s\", \"pcpus\": [", printed++ ? ", " : "",
			cause_words[cause]);
		for (int i = 0; i < host->nr_pcpus; i++)
			if (verdict->pcpus[i].causes >> cause & 1)
				fprintf(out, "%s%d", count++ ? ", " : "", host->pcpus[i].nr);
		if (cause == CPU_CAP || cause == CPU_CONTENTION)
			fputs("], \"domains\": [", out);
		count = 0;
		for (int id = 0; id < host->nr_domains; id++)
			if (suffers_from(host, id, cause))
				fprintf(out, "%s%d", count++ ? ", " : "", id);
		fputs("]}", out);
	}

	fputs("], \"leads\": [", out);
	for (int i = 0; i < verdict->nr_leads; i++) {
		fprintf(out, "%s{\"lead\": \"%s\"", i ? ", " : "", verdict->leads[i].word);
		put_text(out, "text", verdict->leads[i].text);
		fputc('}', out);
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
	const struct finding *first = &verdict->findings[0];

	fprintf(out, "{\"result\": \"%s\"", level_name(first->level));
	put_number(out, "exit", first->level);
	put_text(out, "verdict", first->text);
	put_text(out, "next", step_text(first));

	put_word(out, "notes", "[");
	for (int i = 1; i < verdict->nr_findings; i++) {
		char note[NOTE_SIZE];

		fputs(i > 1 ? ", " : "", out);
		print_quoted(out, format_note(note, &verdict->findings[i]));
	}
	fputc(']', out);

	put_text(out, "status", host->status);
	put_number(out, "hypercall", host->hypercall);
	put_number(out, "repairs", host->repairs);
	put_number(out, "energy_perf_bias", host->energy_perf_bias);
	put_number(out, "nominal_mhz", host->nominal_mhz);
	print_causes(out, host, verdict);
	print_settings(out, host);
	print_storms(out, host);
	put_number(out, "steal_percent", host->own.steal_percent);

	put_word(out, "pcpus", "[");
	for (int i = 0; i < host->nr_pcpus; i++) {
		fputs(i ? ",\n  " : "\n  ", out);
		print_pcpu(out, host, &host->pcpus[i], verdict->pcpus[i].slow);
	}
	fputs(host->nr_pcpus ? "\n]}\n" : "]}\n", out);
}
