// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two notes about the module's settings: a stored line that looks wrong, and a setting that is in
 * force but not stored. Only the module parses settings fully, so these notes go by appearance.
 */
#include "examiners.h"

/* A value goes into a step, so it may have only the characters that the module prints. */
#define VALUE_CHARACTERS	"0123456789abcdefghijklmnopqrstuvwxyzYN=:,"

#define WRITE_PLAINLY	"Write only NAME=VALUE words that xen-msrshim(4) lists, and give a comment a line of its own."

/* The module's parameters, with the values that sysfs shows if nothing has set them. */
static const struct parameter {
	const char *name;
	const char *by_default;
	bool is_switch;		/* the value is a boolean */
} parameters[] = {
	{ .name = "audit", .by_default = "Y", .is_switch = true },
	{ .name = "enforce", .by_default = "N", .is_switch = true },
	{ .name = "epb", .by_default = "" },
	{ .name = "ignore_tpc", .by_default = "N", .is_switch = true },
	{ .name = "pin", .by_default = "Y", .is_switch = true },
	{ .name = "repair", .by_default = "Y", .is_switch = true },
	{ .name = "rules", .by_default = "" },
	{ .name = "watch", .by_default = "60" },
};

static bool is_yes(const char *value)
{
	return is_listed(value, " y yes on t true 1 ");
}

static bool is_no(const char *value)
{
	return is_listed(value, " n no off f false 0 ");
}

/* The words of a stored line, without their double quotes. */
struct words {
	int count;
	const char **items;
};

static const char *without_quotes(const char *text, int length)
{
	char *copy = pool_alloc(length + 1);
	int used = 0;

	for (int i = 0; i < length; i++)
		if (text[i] != '"')
			copy[used++] = text[i];
	return copy;
}

static struct words split_words(const char *text)
{
	struct words words = { 0 };

	text += strspn(text, BLANKS);
	while (*text) {
		int length = word_length(text);

		words.items = pool_grow(words.items, words.count, sizeof(*words.items));
		words.items[words.count++] = without_quotes(text, length);
		text += length;
		text += strspn(text, BLANKS);
	}
	return words;
}

/* The VALUE in @word, if @word is a valid NAME=VALUE for @parameter; or else NULL. */
static const char *value_for(const struct parameter *parameter, const char *word)
{
	const char *name = parameter->name;
	int length = strlen(name);
	const char *value;

	for (int i = 0; i < length; i++) {
		/* The kernel takes a dash for an underscore. */
		char c = word[i] == '-' ? '_' : word[i];

		if (c != name[i])
			return NULL;
	}
	if (word[length] != '=')
		return NULL;

	value = word + length + 1;
	if (parameter->is_switch && !is_yes(value) && !is_no(value))
		return NULL;
	return value;
}

static bool is_setting(const char *word)
{
	for (int i = 0; i < ARRAY_SIZE(parameters); i++)
		if (value_for(&parameters[i], word))
			return true;
	return false;
}

/* Whether the line misspells the module's name, or has a word that is not a valid setting. */
static bool is_odd(const struct stored *line)
{
	struct words words;

	if (line->kind != STORED_OPTIONS)
		return line->kind == STORED_MISSPELT;
	words = split_words(line->words);
	for (int i = 0; i < words.count; i++)
		if (!is_setting(words.items[i]))
			return true;
	return false;
}

/* The parameter's current value, or NULL if the module is not loaded. */
static const char *value_in_force(const struct host *host, const char *name)
{
	const struct setting *setting = find_setting(host, name);

	/* Root can change the energy bias later, through a file of its own. */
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
	if (!list)
		return NULL;
	return formatted("The settings in force are %s.", list);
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

/* What is stored for @parameter, or NULL. The last value counts, but "+" adds to earlier ones. */
static const char *stored_value(const struct host *host, const struct parameter *parameter)
{
	const char *stored = NULL;

	for (int i = 0; i < host->nr_stored; i++) {
		struct words words;

		if (host->stored[i].kind != STORED_OPTIONS)
			continue;
		words = split_words(host->stored[i].words);
		for (int j = 0; j < words.count; j++) {
			const char *value = value_for(parameter, words.items[j]);

			if (!value)
				continue;
			if (value[0] == '+')
				stored = joined(stored, ",", value);
			else
				stored = value;
		}
	}
	return stored;
}

static int count_rules(const char *rules)
{
	int count = 0;

	for (; *rules; rules++)
		if (*rules == '=')
			count++;
	return count;
}

static bool is_unsaved(const struct host *host, const struct parameter *parameter)
{
	const char *stored = stored_value(host, parameter);
	const char *value = value_in_force(host, parameter->name);
	const struct setting *at_load = find_setting(host, parameter->name);

	if (!stored)
		stored = parameter->by_default;
	/* The parameter of a feature that was not built in has a whole sentence as its value. */
	if (!value || value[strspn(value, VALUE_CHARACTERS)])
		return false;
	if (parameter->is_switch)
		return is_yes(value) != is_yes(stored);
	/* The module shows rules in its own spelling, so only their number can be compared. */
	if (!strcmp(parameter->name, "rules"))
		return count_rules(value) > count_rules(stored);
	/*
	 * A stored name, like epb=normal, cannot be compared with a number. But the parameter keeps
	 * its number from the load, so the bias is saved if that number is still in force.
	 */
	if (!strcmp(parameter->name, "epb") && stored[0] && parse_number(stored) == NOT_KNOWN)
		return at_load && strcmp(at_load->value, value);
	if (!value[0] || !stored[0])
		return value[0] != '\0';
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
	finding = add_finding(found, NOTE,
			      "These settings are not saved, so a reboot resets them: %s.", words);
	finding->step.lasting = store_settings(facts, words);
}
