/* SPDX-License-Identifier: GPL-2.0-only */
/* Rules as data, and the pure functions on them, which also compile on the host. */
#ifndef MSRSHIM_RULE_H
#define MSRSHIM_RULE_H

#include <linux/bits.h>
#include <linux/types.h>

#define MSRSHIM_MAX_RULES	64
#define MSRSHIM_MAX_DEFAULTS	2
/* sysfs cuts a longer write in two, and each half would replace the rules. */
#define MSRSHIM_MAX_TEXT	4095

/* In the place of a CPU's number: the CPU that the caller is on. */
#define MSRSHIM_THIS_CPU	(-1)

enum msrshim_action {
	MSRSHIM_NO_RULE,
	MSRSHIM_PASS,
	MSRSHIM_STUB,
	MSRSHIM_FAIL,
	MSRSHIM_FORWARD,
	MSRSHIM_FORWARD_OR_STUB,
};

struct msrshim_rule {
	u32 msr;
	enum msrshim_action action;
	u64 value;
};

struct msrshim_rules {
	unsigned int count;
	struct msrshim_rule rule[MSRSHIM_MAX_RULES + MSRSHIM_MAX_DEFAULTS];
};

struct msrshim_error {
	char word[80];		/* the rule as typed, made printable */
	const char *cause;
};

#define MSRSHIM_SLOT_BITS	9
#define MSRSHIM_SLOTS		BIT(MSRSHIM_SLOT_BITS)

/*
 * A perfect hash, so that 64 rules cost a reader what 2 do. stub_msr repeats msr
 * where the action is a stub, which lets one comparison find the commonest case.
 */
struct msrshim_table {
	u32 multiplier;
	u32 stub_msr[MSRSHIM_SLOTS];
	u32 msr[MSRSHIM_SLOTS];
	u8 action[MSRSHIM_SLOTS];
	u64 value[MSRSHIM_SLOTS];
};

/* MSR 0 always hashes to slot 0, so that slot is marked empty by an MSR that never does. */
#define MSRSHIM_EMPTY_TABLE { .multiplier = 1, .stub_msr = { 0x80000000 } }

static __always_inline unsigned long msrshim_slot(const struct msrshim_table *table, u32 msr)
{
	return (msr * table->multiplier) >> (32 - MSRSHIM_SLOT_BITS);
}

/* names.c */
const char *msrshim_msr_name(u32 msr);
bool msrshim_msr_by_name(const char *word, size_t len, u32 *msr);
bool msrshim_msr_protected(u32 msr);

/* parse.c */

/* Has the last word on a well-formed rule: 0, or an errno and a cause. */
typedef int msrshim_check_fn(const struct msrshim_rule *rule, const char **cause);

int msrshim_parse(const char *text, const struct msrshim_rules *old, msrshim_check_fn *check,
		  struct msrshim_rules *set, struct msrshim_error *error);
int msrshim_format_rule(const struct msrshim_rule *rule, char *buf, size_t size);
int msrshim_format(const struct msrshim_rules *set, char *buf, size_t size);

/* table.c */
const struct msrshim_rule *msrshim_find(const struct msrshim_rules *set, u32 msr);
void msrshim_overlay(const struct msrshim_rules *defaults, const struct msrshim_rules *user,
		     bool with_pass, struct msrshim_rules *out);
enum msrshim_action msrshim_effective_action(const struct msrshim_rule *rule,
					     bool (*forwards)(u32 msr));
void msrshim_fill_slot(struct msrshim_table *table, u32 msr, enum msrshim_action action, u64 value);
int msrshim_build(const struct msrshim_rules *set, bool (*forwards)(u32 msr),
		  struct msrshim_table *table);

#endif
