// SPDX-License-Identifier: GPL-2.0-only
/* From a user's rules to the table that readers consult. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "rule.h"

/* A full set fits about one multiplier in 70. */
#define MAX_TRIES	65536
#define FIRST_MULTIPLIER 0x61c88647

static const struct msrshim_table empty = MSRSHIM_EMPTY_TABLE;

const struct msrshim_rule *msrshim_find(const struct msrshim_rules *set, u32 msr)
{
	unsigned int i;

	for (i = 0; i < set->count; i++)
		if (set->rule[i].msr == msr)
			return &set->rule[i];
	return NULL;
}

/* The rules in force: the defaults that @user leaves alone, then its own. */
void msrshim_overlay(const struct msrshim_rules *defaults, const struct msrshim_rules *user,
		     bool with_pass, struct msrshim_rules *out)
{
	unsigned int i;

	out->count = 0;
	for (i = 0; i < defaults->count; i++)
		if (!msrshim_find(user, defaults->rule[i].msr))
			out->rule[out->count++] = defaults->rule[i];
	for (i = 0; i < user->count; i++)
		if (with_pass || user->rule[i].action != MSRSHIM_PASS)
			out->rule[out->count++] = user->rule[i];
}

/* What Xen forwards seldom changes, so that is asked here and not on each read. */
enum msrshim_action msrshim_effective_action(const struct msrshim_rule *rule,
					     bool (*forwards)(u32 msr))
{
	if (rule->action == MSRSHIM_FORWARD && !forwards(rule->msr))
		return MSRSHIM_NO_RULE;
	if (rule->action == MSRSHIM_FORWARD_OR_STUB && !forwards(rule->msr))
		return MSRSHIM_STUB;
	return rule->action;
}

/*
 * Readers may be using @table, if the slot already belongs to @msr and only one of
 * @action and @value changes. Each reader then gets the old answer or the new.
 */
void msrshim_fill_slot(struct msrshim_table *table, u32 msr, enum msrshim_action action, u64 value)
{
	unsigned long slot = msrshim_slot(table, msr);

	WRITE_ONCE(table->msr[slot], msr);
	WRITE_ONCE(table->value[slot], value);
	WRITE_ONCE(table->action[slot], action);
	WRITE_ONCE(table->stub_msr[slot], action == MSRSHIM_STUB ? msr : empty.stub_msr[slot]);
}

/* False if two rules want one slot. */
static bool fill(const struct msrshim_rules *set, bool (*forwards)(u32 msr),
		 struct msrshim_table *table)
{
	unsigned int i;

	for (i = 0; i < set->count; i++) {
		const struct msrshim_rule *rule = &set->rule[i];
		enum msrshim_action action = msrshim_effective_action(rule, forwards);
		unsigned long slot = msrshim_slot(table, rule->msr);

		if (action == MSRSHIM_NO_RULE)
			continue;
		if (table->action[slot] != MSRSHIM_NO_RULE)
			return false;
		msrshim_fill_slot(table, rule->msr, action, rule->value);
	}
	return true;
}

int msrshim_build(const struct msrshim_rules *set, bool (*forwards)(u32 msr),
		  struct msrshim_table *table)
{
	u32 multiplier = FIRST_MULTIPLIER;
	unsigned int try;

	for (try = 0; try < MAX_TRIES; try++) {
		*table = empty;
		table->multiplier = multiplier;
		if (fill(set, forwards, table))
			return 0;
		/* An even step keeps it odd. */
		multiplier += FIRST_MULTIPLIER - 1;
	}
	return -E2BIG;
}
