/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rules, and the hash table that they are compiled into.
 *
 * The functions declared here keep no state and take no lock, so the unit tests
 * can also compile them in user space.
 */
#ifndef MSRSHIM_RULE_H
#define MSRSHIM_RULE_H

#include <linux/bits.h>
#include <linux/types.h>

#define MSRSHIM_MAX_RULES	64	/* from the user */
#define MSRSHIM_MAX_DEFAULTS	2
/* sysfs splits a longer write in two, and each half would replace all rules. */
#define MSRSHIM_MAX_TEXT	4095

/* Pass this instead of a CPU number to mean the CPU that the caller runs on. */
#define MSRSHIM_THIS_CPU	(-1)

/* What a read of an MSR gives. The comments start with the syntax of the rule. */
enum msrshim_action {
	MSRSHIM_NO_RULE,	 /* the read goes to Xen, unless a refusal is remembered */
	MSRSHIM_PASS,		 /* pass: the read always goes to Xen */
	MSRSHIM_STUB,		 /* stub:VALUE: a fixed value */
	MSRSHIM_FAIL,		 /* fail: the result of a fault, without entering Xen */
	MSRSHIM_FORWARD,	 /* forward: the host's value, if XENPF_msr_op gives it */
	MSRSHIM_FORWARD_OR_STUB, /* forward:VALUE: the host's value, or else a fixed one */
};

struct msrshim_rule {
	u32 msr;
	enum msrshim_action action;
	u64 value;		/* for MSRSHIM_STUB and MSRSHIM_FORWARD_OR_STUB */
};

/* A set has at most one rule for each MSR. The rules keep the order in which they were given. */
struct msrshim_rules {
	unsigned int count;
	struct msrshim_rule rule[MSRSHIM_MAX_RULES + MSRSHIM_MAX_DEFAULTS];
};

/* Why a text of rules was refused, for the log. */
struct msrshim_error {
	char word[80];		/* the bad rule, made printable; a long one ends in "..." */
	const char *cause;	/* a constant string */
};

#define MSRSHIM_SLOT_BITS	9
#define MSRSHIM_SLOTS		BIT(MSRSHIM_SLOT_BITS)

/**
 * struct msrshim_table - a set of rules, compiled for the read path
 * @multiplier: the parameter of the hash function, see msrshim_slot()
 * @stub_msr: the same as @msr if the action is MSRSHIM_STUB. Otherwise a number
 *	that does not hash to this slot. One comparison thus finds a stub, which
 *	is the most common answer.
 * @msr: the MSR that the slot's rule is for, or 0 in an empty slot
 * @action: the rule's enum msrshim_action, or MSRSHIM_NO_RULE in an empty slot
 * @value: the rule's value
 *
 * This is a perfect hash table: @multiplier is chosen so that no two rules share
 * a slot. A lookup examines one slot, however many rules there are.
 */
struct msrshim_table {
	u32 multiplier;
	u32 stub_msr[MSRSHIM_SLOTS];
	u32 msr[MSRSHIM_SLOTS];
	u8 action[MSRSHIM_SLOTS];
	u64 value[MSRSHIM_SLOTS];
};

/*
 * MSR 0 hashes to slot 0 whatever the multiplier is. So 0 in @stub_msr means "no stub" in
 * every other slot, and slot 0 needs a different number. The multiplier is always odd, so
 * 0x80000000 never hashes to slot 0.
 */
#define MSRSHIM_EMPTY_TABLE { .multiplier = 1, .stub_msr = { [0] = 0x80000000 } }

static __always_inline unsigned long msrshim_slot(const struct msrshim_table *table, u32 msr)
{
	return (msr * table->multiplier) >> (32 - MSRSHIM_SLOT_BITS);
}

/* names.c */
const char *msrshim_msr_name(u32 msr);
bool msrshim_msr_by_name(const char *word, size_t len, u32 *msr);
bool msrshim_msr_protected(u32 msr);

/* parse.c */

/* Decides whether a well-formed rule is accepted. Returns 0, or an errno with @cause set. */
typedef int msrshim_check_fn(const struct msrshim_rule *rule, const char **cause);

int msrshim_parse(const char *text, const struct msrshim_rules *old, msrshim_check_fn *check,
		  struct msrshim_rules *set, struct msrshim_error *error);
int msrshim_format_rule(const struct msrshim_rule *rule, char *buf, size_t size);
int msrshim_format(const struct msrshim_rules *set, char *buf, size_t size);

/* table.c */

/* Says whether Xen gives this domain the host's value of @msr. */
typedef bool msrshim_forwards_fn(u32 msr);

const struct msrshim_rule *msrshim_find(const struct msrshim_rules *set, u32 msr);
void msrshim_append(struct msrshim_rules *set, const struct msrshim_rule *rule);
void msrshim_overlay(const struct msrshim_rules *defaults, const struct msrshim_rules *user,
		     struct msrshim_rules *out);
void msrshim_drop_pass_rules(struct msrshim_rules *set);
enum msrshim_action msrshim_effective_action(const struct msrshim_rule *rule,
					     msrshim_forwards_fn *forwards);
void msrshim_fill_slot(struct msrshim_table *table, u32 msr, enum msrshim_action action, u64 value);
int msrshim_build(const struct msrshim_rules *set, msrshim_forwards_fn *forwards,
		  struct msrshim_table *table);

#endif
