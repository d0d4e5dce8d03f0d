/* SPDX-License-Identifier: GPL-2.0-only */
/* Parsing and decisions: pure functions, which also compile on the host. */
#ifndef MSRSHIM_POLICY_H
#define MSRSHIM_POLICY_H

#include <linux/bits.h>
#include <linux/types.h>

#define MSRSHIM_MODULATION	0x19a
#define MSRSHIM_THERM_STATUS	0x19c
#define MSRSHIM_TEMP_TARGET	0x1a2
#define MSRSHIM_EPB		0x1b0
#define MSRSHIM_PACKAGE_STATUS	0x1b1

/* names.c */

const char *msrshim_msr_name(u32 msr);
bool msrshim_msr_by_name(const char *word, size_t len, u32 *msr);
bool msrshim_msr_protected(u32 msr);
bool msrshim_msr_listed(u32 msr);

/* parse.c */

#define MSRSHIM_MAX_RULES	64
#define MSRSHIM_NR_DEFAULTS	2
/* sysfs cuts a longer write in two, and each half would replace the rules. */
#define MSRSHIM_MAX_TEXT	4095

enum msrshim_action {
	MSRSHIM_PASS,
	MSRSHIM_STUB,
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
	struct msrshim_rule rule[MSRSHIM_MAX_RULES + MSRSHIM_NR_DEFAULTS];
};

struct msrshim_error {
	char word[80];		/* as typed, made printable */
	const char *cause;
};

/* Has the last word on a well-formed rule: 0, or an errno and a cause. */
typedef int msrshim_vet_fn(const struct msrshim_rule *rule, const char **cause);

int msrshim_parse(const char *text, msrshim_vet_fn *vet, struct msrshim_rules *set,
		  struct msrshim_error *error);
int msrshim_format(const struct msrshim_rules *set, char *buf, size_t size);

/* table.c */

#define MSRSHIM_SLOT_BITS	9
#define MSRSHIM_SLOTS		BIT(MSRSHIM_SLOT_BITS)

/* A perfect hash, so that 64 rules cost a reader what 2 do. All zero is empty. */
struct msrshim_table {
	u32 multiplier;
	u32 msr[MSRSHIM_SLOTS];
	u8 action[MSRSHIM_SLOTS];
	u64 value[MSRSHIM_SLOTS];
};

static __always_inline unsigned long msrshim_slot(const struct msrshim_table *table, u32 msr)
{
	return (msr * table->multiplier) >> (32 - MSRSHIM_SLOT_BITS);
}

const struct msrshim_rule *msrshim_find(const struct msrshim_rules *set, u32 msr);
bool msrshim_is_default(const struct msrshim_rule *rule);
void msrshim_overlay(const struct msrshim_rules *user, bool intel, struct msrshim_rules *out);
int msrshim_build(const struct msrshim_rules *set, bool (*forwards)(u32 msr),
		  struct msrshim_table *table);

/* decide.c */

enum msrshim_state {
	MSRSHIM_UNKNOWN,
	MSRSHIM_OK,
	MSRSHIM_REPAIRED,
	MSRSHIM_CLEARED,
	MSRSHIM_THROTTLED,
	MSRSHIM_HELD,
	MSRSHIM_UNREACHABLE,
	MSRSHIM_OFFLINE,
	MSRSHIM_NR_STATES
};

/* Better comes first. */
enum msrshim_status { MSRSHIM_HEALTHY, MSRSHIM_UNVERIFIED, MSRSHIM_DEGRADED };

/* Why a pCPU is being looked at. */
enum msrshim_event {
	MSRSHIM_QUERY,		/* someone reads its state */
	MSRSHIM_WATCH,
	MSRSHIM_ARRIVAL,	/* load, resume, or it came online */
	MSRSHIM_REQUEST,	/* root asks */
};

struct msrshim_look {
	enum msrshim_event event;
	enum msrshim_state state;	/* until now */
	bool automatic;			/* the repair parameter */
	bool readable;
	bool writable;
	bool limited;			/* by ACPI */
	u64 value;			/* if readable */
};

struct msrshim_verdict {
	bool write;
	enum msrshim_state state;	/* unless a write changes it */
};

struct msrshim_temperature {
	long input, max, crit;		/* millidegrees Celsius */
	bool valid;			/* input is */
	bool alarm;
};

bool msrshim_throttled(u64 modulation);
struct msrshim_verdict msrshim_decide(const struct msrshim_look *look);
const char *msrshim_state_name(enum msrshim_state state);
enum msrshim_status msrshim_status_of(enum msrshim_state state);
const char *msrshim_status_name(enum msrshim_status status);
int msrshim_parse_epb(const char *text);
bool msrshim_scheduler_can_pin(const char *cmdline);
int msrshim_decode_temperature(u64 status, u64 target, bool package,
			       struct msrshim_temperature *temp);

#endif
