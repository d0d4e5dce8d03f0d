// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two notes about the module's settings. Only the module knows what a stored word means, so
 * these say no more than a look at the words can show.
 */
#include "examiners.h"

/* A value goes into a step, so it may have only the characters that the module prints. */
#define VALUE_CHARACTERS	"0123456789abcdefghijklmnopqrstuvwxyzYN=:,"

#define WRITE_PLAINLY	"Write only NAME=VALUE words that xen-msrshim(4) lists, and give a comment a line of its own."

/* The module's parameters, with the values that sysfs shows if nothing has set them. */
static const struct parameter {
	const char *name, *by_default;
	bool is_switch;
} parameters[] = {
	{ "audit", "Y", true },
	{ "enforce", "N", true },
	{ "epb", "", false },
	{ "ignore_tpc", "N", true },
	{ "pin", "Y", true },
	{ "repair", "Y", true },
	{ "rules", "", false },
	{ "watch", "60", false },
};

static bool is_yes(const char *value)
{
	return is_one_of(value, strlen(value), " y yes on t true 1 ");
}

static bool is_no(const char *value)
{
	return is_one_of(value, strlen(value), " n no off f false 0 ");
}

/* Take the next word from @text, without its double quotes. Returns NULL after the last. */
static char *next_word(const char **text)
{
	char *word, *end;
	int length;

	*text += strspn(*text, BLANKS);
	length = word_length(*text);
	if (!length)
		return NULL;
	word = pool_alloc(length + 1);
	for (end = word; length--; ++*text)
		if (**text != '"')
			*end++ = **text;
	return word;
}

/* The value in @word, if that is NAME=VALUE for @parameter; else NULL. */
static const char *value_for(const struct parameter *parameter, const char *word)
{
	const char *name = parameter->name;

	/* The kernel takes a dash for an underscore. */
	for (; *name; name++, word++)
		if (*word != *name && !(*word == '-' && *name == '_'))
			return NULL;
	if (*word++ != '=')
		return NULL;
	if (parameter->is_switch && !is_yes(word) && !is_no(word))
		return NULL;
	return word;
}

static bool is_setting(const char *word)
{
	for (int i = 0; i < ARRAY_SIZE(parameters); i++)
		if (value_for(&parameters[i], word))
			return true;
	return false;
}

static bool is_odd(const struct stored *line)
{
	const char *rest = line->words, *word;

	if (line->kind != STORED_OPTIONS)
		return line->kind == STORED_MISSPELT;
	while ((word = next_word(&rest)))
		if (!is_setting(word))
			return true;
	return false;
}

/* NULL if the module is not loaded. The energy bias can change in a file of its own. */
static const char *value_in_force(const struct host *host, const char *name)
{
	const struct setting *setting = find_setting(host, name);

	if (!strcmp(name, "epb") && host->energy_perf_bias != NOT_KNOWN)
		return formatted("%ld", host->energy_perf_bias);
	return setting ? setting->value : NULL;
}

static const char *all_in_force(const struct host *host)
{
	const char *list = NULL;

	for (int i = 0; i < ARRAY_SIZE(parameters); i++) {
		const char *value = value_in_force(host, parameters[i].name);

		if (value && value[0])
			list = joined(list, " ", formatted("%s=%s", parameters[i].name, value));
	}
	return list ? formatted("The settings in force are %s.", list) : NULL;
}

void examine_odd_settings(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;

	for (int i = 0; i < host->nr_stored; i++) {
		const struct stored *line = &host->stored[i];
		struct finding *finding;

		if (!is_odd(line))
			continue;
		finding = add_finding(found, NOTE,
				      "The module may reject or misread \"%s\" (%s).",
				      line->text, line->place);
		finding->detail = all_in_force(host);
		finding->step.now = say(WRITE_PLAINLY);
	}
}

/* What is stored for @parameter, or NULL. Of most, the last value counts; rules add up. */
static const char *stored_value(const struct host *host, const struct parameter *parameter)
{
	const char *stored = NULL;

	for (int i = 0; i < host->nr_stored; i++) {
		const char *rest = host->stored[i].words, *word;

		while (host->stored[i].kind == STORED_OPTIONS && (word = next_word(&rest))) {
			const char *value = value_for(parameter, word);

			if (value && value[0] == '+')
				stored = joined(stored, ",", value);
			else if (value)
				stored = value;
		}
	}
	return stored;
}

static int count_rules(const char *rules)
{
	int count = 0;

	for (; *rules; rules++)
		count += *rules == '=';
	return count;
}

static bool is_unsaved(const struct host *host, const struct parameter *parameter)
{
	const char *stored = stored_value(host, parameter) ?: parameter->by_default;
	const char *value = value_in_force(host, parameter->name);
	const struct setting *at_load = find_setting(host, parameter->name);

	/* A part that the module was built without has a whole sentence for its value. */
	if (!value || value[strspn(value, VALUE_CHARACTERS)])
		return false;
	if (parameter->is_switch)
		return is_yes(value) != is_yes(stored);
	/* The module shows rules in its own spelling, so only their number can be compared. */
	if (!strcmp(parameter->name, "rules"))
		return count_rules(value) > count_rules(stored);
	/* epb= keeps the value of the load. If that is still in force, a stored word gave it. */
	if (!strcmp(parameter->name, "epb") && stored[0] && parse_number(stored) == NOT_KNOWN)
		return at_load && strcmp(at_load->value, value);
	if (!value[0] || !stored[0])
		return value[0];
	return strtol(value, NULL, 0) != strtol(stored, NULL, 0);
}

void examine_unsaved_settings(const struct facts *facts, struct findings *found)
{
	const struct host *host = facts->host;
	const char *words = NULL;
	struct finding *finding;

	/* While a stored line is odd, there is no telling what the next load will make of it. */
	for (int i = 0; i < host->nr_stored; i++)
		if (is_odd(&host->stored[i]))
			return;

	for (int i = 0; i < ARRAY_SIZE(parameters); i++) {
		const char *name = parameters[i].name;

		if (is_unsaved(host, &parameters[i]))
			words = joined(words, " ",
				       formatted("%s=%s", name, value_in_force(host, name)));
	}
	if (!words)
		return;
	finding = add_finding(found, NOTE, "These settings are not saved, so a reboot resets them: %s.", words);
	finding->step.lasting = store_settings(facts, words);
}
