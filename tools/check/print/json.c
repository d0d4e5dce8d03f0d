// SPDX-License-Identifier: GPL-2.0-only
/* --json: one object. It always has every key, with null for what is not known. */
#include "internal.h"
#include "json-writer.h"

static void put_ids(struct json *json, const char *key, const struct idset *set)
{
	json_key(json, key);
	json_open_array(json);
	for (int i = 0; i < set->count; i++)
		json_literal(json, "%d", set->ids[i]);
	json_close_array(json);
}

static void write_pcpu(struct json *json, const struct host *host, const struct pcpu *pcpu,
		       const struct assessment *assessment)
{
	json_open_object(json);
	json_put_number(json, "pcpu", pcpu->nr);
	json_put_text(json, "state", state_names[pcpu->state]);
	json_put_number(json, "mhz", pcpu->mhz);
	json_put_number(json, "mhz_before", pcpu->mhz_before);
	if (pcpu->mhz == NOT_KNOWN)
		json_put_null(json, "slow");
	else
		json_put_bool(json, "slow", assessment->slow);
	json_put_thermal(json, pcpu->temperature, limits_now(pcpu), is_cool(pcpu));
	json_put_number(json, "throttled_count", pcpu->throttled_count);
	json_put_number(json, "speedup", pcpu->speedup);
	if (pcpu->parked == NOT_KNOWN)
		json_put_null(json, "parked");
	else
		json_put_bool(json, "parked", is_parked(pcpu));
	json_put_number(json, "energy_perf_bias", pcpu->energy_perf_bias);
	json_put_text(json, "route", route_name(host, pcpu));
	if (pcpu->speed_error)
		json_put_text(json, "speed_error", strerror(pcpu->speed_error));
	else
		json_put_null(json, "speed_error");
	json_put_number(json, "limited_count", pcpu->limited_count);
	json_close_object(json);
}

/* Each pCPU gets a line of its own. */
static void put_pcpus(struct json *json, const struct host *host, const struct verdict *verdict)
{
	json_key(json, "pcpus");
	json_open_array(json);
	for (int i = 0; i < host->nr_pcpus; i++) {
		json_new_line(json);
		write_pcpu(json, host, &host->pcpus[i], &verdict->pcpus[i]);
	}
	if (host->nr_pcpus)
		fputc('\n', json->out);
	json_close_array(json);
}

static void write_cause(struct json *json, const struct host *host, const struct verdict *verdict,
			int bit)
{
	struct idset pcpus = pcpus_with_cause(host, verdict, bit);
	struct idset domains = { 0 };

	for (int id = 0; id < host->nr_domains; id++)
		if (verdict->domain_causes[id] & BIT(bit))
			idset_add(&domains, id);

	json_open_object(json);
	json_put_text(json, "cause", cause_id(bit));
	put_ids(json, "pcpus", &pcpus);
	if (domains.count)
		put_ids(json, "domains", &domains);
	json_close_object(json);
}

static void put_causes(struct json *json, const struct host *host, const struct verdict *verdict)
{
	json_key(json, "causes");
	json_open_array(json);
	for (int bit = 0; cause_id(bit); bit++)
		if (verdict->causes & BIT(bit))
			write_cause(json, host, verdict, bit);
	json_close_array(json);
}

static void put_leads(struct json *json, const struct host *host, const struct verdict *verdict)
{
	json_key(json, "leads");
	json_open_array(json);
	for (int i = 0; i < verdict->leads.count; i++) {
		const struct finding *lead = verdict->leads.items[i];

		json_open_object(json);
		json_put_text(json, "lead", lead->check->id);
		json_put_text(json, "text", finding_in_one_line(host, lead));
		json_close_object(json);
	}
	json_close_array(json);
}

/* The step appears twice: on one line as "next", and in its parts as "step". */
static void put_step(struct json *json, const struct host *host, const struct step *step)
{
	static const char * const keys[NR_STEP_PARTS] = {
		[PART_NOW] = "now",
		[PART_LASTING] = "lasting",
		[PART_OTHERWISE] = "otherwise",
		[PART_CAUTION] = "caution",
	};
	struct step_part parts[NR_STEP_PARTS];

	if (step_is_empty(step))
		json_put_text(json, "next", NO_STEP);
	else
		json_put_text(json, "next", step_in_one_line(host, step));

	step_parts(host, step, parts);
	json_key(json, "step");
	json_open_object(json);
	for (int i = 0; i < NR_STEP_PARTS; i++)
		json_put_text(json, keys[i], joined(parts[i].words, " ", parts[i].command));
	json_close_object(json);
}

static void put_notes(struct json *json, const struct host *host, const struct verdict *verdict)
{
	json_key(json, "notes");
	json_open_array(json);
	for (int i = 0; i < verdict->notes.count; i++)
		json_string(json, finding_in_one_line(host, verdict->notes.items[i]));
	/* If the result is OK, "verdict" already says what the check could not see. */
	if (verdict->unseen && verdict->headline->level != OK)
		json_string(json, all_sentences(verdict->unseen));
	json_close_array(json);
}

static void put_storms(struct json *json, const struct host *host)
{
	json_key(json, "storms");
	json_open_array(json);
	for (int i = 0; i < host->nr_storms; i++) {
		const struct storm *storm = &host->storms[i];

		json_open_object(json);
		json_put_text(json, "msr", formatted("0x%x", storm->msr));
		json_put_text(json, "access", storm->access);
		json_put_text(json, "outcome", storm->outcome);
		json_put_number(json, "per_second", storm->per_second);
		json_put_text(json, "caller", storm->caller);
		json_close_object(json);
	}
	json_close_array(json);
}

static void put_sample(struct json *json, const struct sample *sample)
{
	if (!sample->nr_vcpus) {
		json_put_null(json, "sample");
		return;
	}
	json_key(json, "sample");
	json_open_object(json);
	json_put_number(json, "mhz", sample_mhz(sample));
	json_put_number(json, "duty_percent", sample_duty(sample));
	json_close_object(json);
}

/* An empty value is a real setting, so it is written as "" and not as null. */
static void put_settings(struct json *json, const struct host *host)
{
	json_key(json, "settings");
	json_open_object(json);
	for (int i = 0; i < host->nr_settings; i++) {
		json_key(json, host->settings[i].name);
		json_string(json, host->settings[i].value);
	}
	json_close_object(json);
}

void print_json(FILE *out, const struct host *host, const struct verdict *verdict)
{
	const struct finding *headline = verdict->headline;
	struct json json = { .out = out };

	json_open_object(&json);
	json_put_text(&json, "result", level_name(headline->level));
	json_put_number(&json, "exit", headline->level);
	json_put_text(&json, "verdict", whole_verdict(verdict));
	put_step(&json, host, &headline->step);
	put_notes(&json, host, verdict);
	json_put_text(&json, "version", VERSION);
	json_put_number(&json, "time", host->time);

	json_put_text(&json, "status", host->status);
	json_put_number(&json, "hypercall", host->hypercall);
	json_put_number(&json, "repairs", host->repairs);
	json_put_number(&json, "energy_perf_bias", host->energy_perf_bias);
	json_put_number(&json, "nominal_mhz", host->nominal_mhz);
	put_causes(&json, host, verdict);
	put_leads(&json, host, verdict);
	put_settings(&json, host);

	json_put_number(&json, "refused_count", host->refused_count);
	json_put_number(&json, "spared_count", host->spared_count);
	json_put_number(&json, "refused_per_second", host->refused_per_second);
	put_storms(&json, host);

	json_put_number(&json, "steal_percent", host->own.steal_percent);
	put_sample(&json, &host->sample);
	put_pcpus(&json, host, verdict);
	json_close_object(&json);
	fputc('\n', out);
}
