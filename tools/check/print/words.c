// SPDX-License-Identifier: GPL-2.0-only
/* Join the parts of findings and of steps into sentences, for all output formats. */
#include "internal.h"

const char *level_name(enum level level)
{
	static const char * const names[] = {
		[OK] = "OK",
		[WARNING] = "WARNING",
		[CRITICAL] = "CRITICAL",
		[UNKNOWN] = "UNKNOWN",
	};

	return names[level];
}

char *describe_limits(long limits, bool cool)
{
	if (cool)
		return limit_names_while_cool(limits);
	return limit_names(limits);
}

static const char *subject_of(const struct finding *finding)
{
	switch (finding->subject) {
	case PCPUS:
		return pcpus_name(&finding->pcpus);
	case PCPUS_ARE:
		return pcpus_are(&finding->pcpus);
	case PCPUS_WERE:
		return pcpus_were(&finding->pcpus);
	default:
		return NULL;
	}
}

const char *main_sentence(const struct finding *finding)
{
	const char *sentence = joined(subject_of(finding), " ", finding->text);

	if (finding->accepted)
		return formatted("Accepted: %s", sentence);
	return sentence;
}

const char *brief_sentence(const struct finding *finding)
{
	if (finding->subject != PCPUS_ARE || finding->pcpus.count == 1)
		return main_sentence(finding);
	return formatted("%d pCPUs are %s", finding->pcpus.count, finding->text);
}

const char *all_sentences(const struct finding *finding)
{
	return joined(main_sentence(finding), " ", finding->detail);
}

const char *verdict_details(const struct verdict *verdict)
{
	const char *details = verdict->headline->detail;

	for (int i = 0; i < verdict->scope.count; i++)
		details = joined(details, " ", all_sentences(verdict->scope.items[i]));
	return details;
}

const char *whole_verdict(const struct verdict *verdict)
{
	const char *text = joined(main_sentence(verdict->headline), " ", verdict_details(verdict));

	if (verdict->headline->level == OK && verdict->unseen)
		return joined(text, " ", all_sentences(verdict->unseen));
	return text;
}

static bool action_is_empty(struct action action)
{
	return !action.words && !action.command;
}

bool step_is_empty(const struct step *step)
{
	return action_is_empty(step->now) && action_is_empty(step->lasting) &&
	       action_is_empty(step->otherwise) && !step->caution;
}

/* @opening starts the sentence, unless it is NULL. "run" is put before a command. */
static struct step_part part_of(const struct host *host, const char *opening, struct action action)
{
	struct step_part part = { .command = action.command };

	if (action_is_empty(action))
		return part;
	part.words = joined(opening, " ", action.words);
	if (!action.command)
		return part;

	if (part.words)
		part.words = formatted("%s run", part.words);
	else
		part.words = "Run";
	if (!host->by_root)
		part.words = formatted("%s as root:", part.words);
	return part;
}

void step_parts(const struct host *host, const struct step *step,
		struct step_part parts[NR_STEP_PARTS])
{
	struct action caution = { .words = step->caution };

	parts[PART_NOW] = part_of(host, NULL, step->now);
	parts[PART_LASTING] = part_of(host, "To make it last,", step->lasting);
	parts[PART_OTHERWISE] = part_of(host, "If that does not help,", step->otherwise);
	parts[PART_CAUTION] = part_of(host, "Caution:", caution);
}

const char *step_in_one_line(const struct host *host, const struct step *step)
{
	struct step_part parts[NR_STEP_PARTS];
	const char *rest = NULL;

	step_parts(host, step, parts);
	/* Go backwards, since a command is put in backticks only if more text follows it. */
	for (int i = NR_STEP_PARTS - 1; i >= 0; i--) {
		const char *command = parts[i].command;
		const char *sentence;

		if (command && rest)
			command = formatted("`%s`.", command);
		sentence = joined(parts[i].words, " ", command);
		rest = joined(sentence, " ", rest);
	}
	return rest;
}

const char *finding_in_one_line(const struct host *host, const struct finding *finding)
{
	return joined(all_sentences(finding), " ", step_in_one_line(host, &finding->step));
}
