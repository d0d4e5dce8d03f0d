// SPDX-License-Identifier: GPL-2.0-only
/* Combine sets of rules, and compile a set into the hash table that the read path uses. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "rule.h"

/* About one multiplier in 70 gives each rule of a full set a slot of its own. */
#define MAX_TRIES		65536
/* The multiplier of hash_32(). The step is even, so that every multiplier is odd. */
#define FIRST_MULTIPLIER	0x61c88647
#define MULTIPLIER_STEP		(FIRST_MULTIPLIER - 1)

static const struct msrshim_table empty = MSRSHIM_EMPTY_TABLE;

/* Returns the rule for @msr, or NULL. */
const struct msrshim_rule *msrshim_find(const struct msrshim_rules *set, u32 msr)
{
	unsigned int i;

	for (i = 0; i < set->count; i++)
		if (set->rule[i].msr == msr)
			return &set->rule[i];
	return NULL;
}

/* The caller must know that @set has room. */
void msrshim_append(struct msrshim_rules *set, const struct msrshim_rule *rule)
{
	set->rule[set->count] = *rule;
	set->count++;
}

/* Fill @out with the @defaults that no rule in @user replaces, followed by all of @user. */
void msrshim_overlay(const struct msrshim_rules *defaults, const struct msrshim_rules *user,
		     struct msrshim_rules *out)
{
	unsigned int i;

	out->count = 0;
	for (i = 0; i < defaults->count; i++)
		if (!msrshim_find(user, defaults->rule[i].msr))
			msrshim_append(out, &defaults->rule[i]);
	for (i = 0; i < user->count; i++)
		msrshim_append(out, &user->rule[i]);
}

void msrshim_drop_pass_rules(struct msrshim_rules *set)
{
	unsigned int i, kept = 0;

	for (i = 0; i < set->count; i++) {
		if (set->rule[i].action == MSRSHIM_PASS)
			continue;
		set->rule[kept] = set->rule[i];
		kept++;
	}
	set->count = kept;
}

/*
 * Returns the action that @rule comes down to, given what Xen forwards. That seldom
 * changes, so it is decided when the table is built and not on each read.
 */
enum msrshim_action msrshim_effective_action(const struct msrshim_rule *rule,
					     msrshim_forwards_fn *forwards)
{
	if (rule->action == MSRSHIM_FORWARD && !forwards(rule->msr))
		return MSRSHIM_NO_RULE;
	if (rule->action == MSRSHIM_FORWARD_OR_STUB && !forwards(rule->msr))
		return MSRSHIM_STUB;
	return rule->action;
}

/*
 * Store a rule in its slot.
 *
 * Readers may be using @table meanwhile, provided that the slot already belongs to @msr
 * and that only one of @action and @value changes. The stores then need no barrier:
 *
 * - If the value changes, it is the only word that does.
 * - If the action changes, a reader may see action[] and stub_msr[] disagree. But it takes
 *   its answer from just one of the two, together with the value, which is unchanged.
 *
 * Either way the reader gets the old answer or the new answer, and never a mixture.
 */
void msrshim_fill_slot(struct msrshim_table *table, u32 msr, enum msrshim_action action, u64 value)
{
	unsigned long slot = msrshim_slot(table, msr);

	WRITE_ONCE(table->msr[slot], msr);
	WRITE_ONCE(table->value[slot], value);
	WRITE_ONCE(table->action[slot], action);
	if (action == MSRSHIM_STUB)
		WRITE_ONCE(table->stub_msr[slot], msr);
	else
		WRITE_ONCE(table->stub_msr[slot], empty.stub_msr[slot]);
}

/* Returns false if two rules hash to the same slot. */
static bool fill_table(const struct msrshim_rules *set, msrshim_forwards_fn *forwards,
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

/* Compile @set into @table, which no reader may be using, by trying multipliers until one fits. */
int msrshim_build(const struct msrshim_rules *set, msrshim_forwards_fn *forwards,
		  struct msrshim_table *table)
{
	u32 multiplier = FIRST_MULTIPLIER;
	unsigned int try;

	for (try = 0; try < MAX_TRIES; try++) {
		*table = empty;
		table->multiplier = multiplier;
		if (fill_table(set, forwards, table))
			return 0;
		multiplier += MULTIPLIER_STEP;
	}
	return -E2BIG;
}
