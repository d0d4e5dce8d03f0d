// SPDX-License-Identifier: GPL-2.0-only
/* Which of the module's settings in force the next load will not be given. */
#include <ctype.h>

#include "internal.h"

struct rule {
	char msr[WORD_SIZE], action[WORD_SIZE];
	unsigned long long value;
};

/* Returns what follows the first rule of @text, or NULL if it has none. */
static const char *next_rule(const char *text, struct rule *rule)
{
	int length;
	char *end;

	text += strspn(text, "+,\"" BLANKS);
	if (sscanf(text, "%79[^= ] = %79[a-zA-Z] %n", rule->msr, rule->action, &length) != 2)
		return NULL;
	text += length;
	rule->value = 0;
	if (*text != ':')
		return text;
	text += strspn(text, ":" BLANKS);
	rule->value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return end;
}

/* Only the module knows every name of a register, so a name passes for any that has one. */
static bool has_rule(const char *text, const struct rule *wanted)
{
	long msr = parse_number(wanted->msr);
	struct rule rule;

	while ((text = next_rule(text, &rule)))
		if (!strcasecmp(rule.action, wanted->action) && rule.value == wanted->value &&
		    (isdigit((unsigned char)*rule.msr) ? parse_number(rule.msr) == msr :
							 !!msr_name(msr)))
			return true;
	return false;
}

static bool loses_a_rule(const struct setting *rules)
{
	struct rule rule;

	for (const char *text = rules->value; (text = next_rule(text, &rule));)
		if (!has_rule(rules->stored, &rule))
			return true;
	return false;
}

static long bias_of(const char *text)
{
	if (isdigit((unsigned char)*text))
		return strtol(text, NULL, 0);
	if (strcasestr(text, "balance"))
		return strcasestr(text, "power") ? 8 : 4;
	return strcasestr(text, "power") ? 15 : strcasestr(text, "normal") ? 6 : *text ? 0 : -1;
}

static bool differs(const struct host *host, const struct setting *setting)
{
	const char *name = setting->name, *stored = setting->stored;
	bool on_by_default = is_one_of(name, strlen(name), " repair audit pin ");

	if (!strcmp(name, "rules"))
		return loses_a_rule(setting);
	if (!strcmp(name, "watch"))
		return parse_number(setting->value) != (*stored ? strtol(stored, NULL, 0) : 60);
	if (!strcmp(name, "epb"))
		return host->energy_perf_bias != NOT_KNOWN &&
		       host->energy_perf_bias != bias_of(stored);
	/* A part that the module was built without has more than a letter there. */
	return is_truth(setting->value, strlen(setting->value)) &&
	       (*setting->value == 'Y') != (*stored ? *stored == 'Y' : on_by_default);
}

/* While a stored line is in doubt, so is what the next load will make of it. */
void find_lost_settings(struct host *host)
{
	for (int i = 0; i < host->nr_settings && !host->nr_doubts; i++)
		host->settings[i].will_be_lost = differs(host, &host->settings[i]);
}
