// SPDX-License-Identifier: GPL-2.0-only
/* Rules, from text and back to it. */
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "rule.h"

#define BLANKS		" \t"
#define SEPARATORS	BLANKS ",\r\n"
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

struct parser {
	const char *pos;
	const char *word;	/* the last one taken */
	size_t len;
	const char *cause;
};

static const char * const actions[] = {
	[MSRSHIM_PASS] = "pass",
	[MSRSHIM_STUB] = "stub",
	[MSRSHIM_FAIL] = "fail",
	[MSRSHIM_FORWARD] = "forward",
	[MSRSHIM_FORWARD_OR_STUB] = "forward",
};

static int refuse(struct parser *p, int err, const char *cause)
{
	p->cause = cause;
	return err;
}

static void take_word(struct parser *p)
{
	p->word = p->pos;
	p->len = strcspn(p->pos, SEPARATORS "=:#");
	p->pos += p->len;
}

/* Blanks may stand on either side of a mark. */
static bool take_mark(struct parser *p, char mark)
{
	const char *next = p->pos + strspn(p->pos, BLANKS);

	if (*next++ != mark)
		return false;
	p->pos = next + strspn(next, BLANKS);
	return true;
}

static bool word_is(const struct parser *p, const char *name)
{
	return p->len == strlen(name) && !strncasecmp(p->word, name, p->len);
}

static bool word_is_hex(const struct parser *p)
{
	return p->len > 2 && !strncasecmp(p->word, "0x", 2);
}

/* kstrtou64() wants a string of its own, and takes signs and octal. */
static int word_to_number(const struct parser *p, u64 *number)
{
	u64 base = word_is_hex(p) ? 16 : 10;
	size_t i;

	*number = 0;
	for (i = base == 16 ? 2 : 0; i < p->len; i++) {
		u8 c = p->word[i];
		u64 digit = isdigit(c) ? c - '0' : tolower(c) - 'a' + 10;

		if (!isxdigit(c) || digit >= base)
			return -EINVAL;
		if (check_mul_overflow(*number, base, number) ||
		    check_add_overflow(*number, digit, number))
			return -ERANGE;
	}
	return 0;
}

static int parse_msr(struct parser *p, u32 *msr)
{
	u64 number;
	int err;

	take_word(p);
	if (!p->len)
		return refuse(p, -EINVAL, "the MSR is missing");
	if (!isdigit(*p->word)) {
		if (msrshim_msr_by_name(p->word, p->len, msr))
			return 0;
		return refuse(p, -EINVAL, "unknown MSR name; give its 0x number");
	}

	err = word_is_hex(p) ? word_to_number(p, &number) : -EINVAL;
	if (err == -EINVAL)
		return refuse(p, err, "write the MSR number as 0x and hex digits");
	if (err || number > U32_MAX)
		return refuse(p, -ERANGE, "the MSR number overflows 32 bits");
	*msr = number;
	return 0;
}

static int parse_value(struct parser *p, u64 *value)
{
	int err;

	take_word(p);
	if (!p->len)
		return refuse(p, -EINVAL, "the value is missing");
	err = word_to_number(p, value);
	if (err == -ERANGE)
		return refuse(p, err, "the value overflows 64 bits");
	if (err)
		return refuse(p, err, "the value is not a decimal or 0x number");
	if (*p->word == '0' && !word_is_hex(p) && *value > 7)
		return refuse(p, -EINVAL, "a leading 0 is ambiguous; remove it, or write 0x for hex");
	return 0;
}

static int parse_action(struct parser *p, struct msrshim_rule *rule)
{
	take_word(p);
	for (rule->action = MSRSHIM_PASS; !word_is(p, actions[rule->action]); rule->action++)
		if (rule->action == MSRSHIM_FORWARD)
			return refuse(p, -EINVAL,
				      "unknown action; use stub:VALUE, forward[:VALUE], fail or pass");

	if (!take_mark(p, ':'))
		return rule->action == MSRSHIM_STUB ?
		       refuse(p, -EINVAL, "stub needs a value, as in stub:0") : 0;
	if (rule->action == MSRSHIM_FORWARD)
		rule->action = MSRSHIM_FORWARD_OR_STUB;
	else if (rule->action != MSRSHIM_STUB)
		return refuse(p, -EINVAL, "this action takes no value");
	return parse_value(p, &rule->value);
}

static int parse_rule(struct parser *p, struct msrshim_rule *rule)
{
	int err = parse_msr(p, &rule->msr);

	if (err)
		return err;
	if (!take_mark(p, '='))
		return refuse(p, -EINVAL, "a rule must have the form MSR=ACTION");
	err = parse_action(p, rule);
	if (!err && (*p->pos == '=' || *p->pos == ':'))
		return refuse(p, -EINVAL, "unexpected text follows the action");
	return err;
}

static int check_rule(struct parser *p, const struct msrshim_rule *rule, msrshim_check_fn *check,
		      const struct msrshim_rules *set)
{
	if (set->count == MSRSHIM_MAX_RULES)
		return refuse(p, -E2BIG, "more than 64 rules");
	if (msrshim_find(set, rule->msr))
		return refuse(p, -EINVAL, "duplicate rule for this MSR");
	if (msrshim_msr_protected(rule->msr))
		return refuse(p, -EPERM, "protected MSR: Linux relies on it");
	return check ? check(rule, &p->cause) : 0;
}

/* Name the rule from @start to @end, and a stray character if that is the real cause. */
static void describe_error(const char *start, const char *end, const char *cause,
			   struct msrshim_error *error)
{
	char *out = error->word, *limit = out + sizeof(error->word) - sizeof("\\x00...");

	error->cause = cause;
	for (; start < end && out < limit; start++) {
		u8 c = *start;

		if (c == ';')
			error->cause = "';' does not separate rules; use a comma";
		if (c == '"' || c == '\'')
			error->cause = "quotes are not part of a rule";
		if (c == '\t' || (isascii(c) && isprint(c))) {
			*out++ = c;
		} else {
			out += scnprintf(out, sizeof("\\x00"), "\\x%02x", c);
			error->cause = "a character is not printable ASCII";
		}
	}
	strscpy(out, start < end ? "..." : "", sizeof("..."));
}

/* Returns what follows any @marks and comments. */
static const char *skip(const char *text, const char *marks)
{
	while (*(text += strspn(text, marks)) == '#')
		text += strcspn(text, "\r\n");
	return text;
}

/* Put the rules of @old that @set does not replace before those of @set. */
static int keep_old_rules(const struct msrshim_rules *old, struct msrshim_rules *set)
{
	unsigned int i, kept = 0;

	for (i = 0; i < old->count; i++) {
		if (msrshim_find(set, old->rule[i].msr))
			continue;
		if (set->count == MSRSHIM_MAX_RULES)
			return -E2BIG;
		memmove(&set->rule[kept + 1], &set->rule[kept],
			(set->count++ - kept) * sizeof(*set->rule));
		set->rule[kept++] = old->rule[i];
	}
	return 0;
}

/*
 * Parse @text into @set, which also gets the rules of @old if the text starts with +.
 * @check may be NULL. After an error @set holds nothing of use, and @error says why.
 */
int msrshim_parse(const char *text, const struct msrshim_rules *old, msrshim_check_fn *check,
		  struct msrshim_rules *set, struct msrshim_error *error)
{
	struct parser p = { .pos = text };
	const char *start = text;
	bool adding;
	int err = 0;

	set->count = 0;
	if (strlen(text) > MSRSHIM_MAX_TEXT) {
		describe_error(text, text + strlen(text), "longer than 4095 bytes", error);
		return -E2BIG;
	}
	if (strstarts(text, BYTE_ORDER_MARK))
		p.pos += strlen(BYTE_ORDER_MARK);
	adding = *skip(p.pos, SEPARATORS) == '+';

	/* Each line of a text may have its own +. */
	while (*(p.pos = skip(p.pos, SEPARATORS "+"))) {
		struct msrshim_rule rule = {};

		start = p.pos;
		err = parse_rule(&p, &rule);
		if (!err)
			err = check_rule(&p, &rule, check, set);
		if (err)
			break;
		set->rule[set->count++] = rule;
	}
	if (!err && adding && keep_old_rules(old, set)) {
		err = refuse(&p, -E2BIG, "more than 64 rules, counting those already set");
		p.pos = start;
	}

	if (err)
		describe_error(start, p.pos + strcspn(p.pos, SEPARATORS), p.cause, error);
	return err;
}

int msrshim_format_rule(const struct msrshim_rule *rule, char *buf, size_t size)
{
	int len = scnprintf(buf, size, "0x%x=%s", rule->msr, actions[rule->action]);

	if (rule->action == MSRSHIM_STUB || rule->action == MSRSHIM_FORWARD_OR_STUB)
		len += scnprintf(buf + len, size - len, rule->value < 10 ? ":%llu" : ":0x%llx",
				 rule->value);
	return len;
}

/* What this writes parses back to the same set. */
int msrshim_format(const struct msrshim_rules *set, char *buf, size_t size)
{
	unsigned int i;
	int len = 0;

	*buf = '\0';
	for (i = 0; i < set->count; i++) {
		if (i)
			len += scnprintf(buf + len, size - len, ",");
		len += msrshim_format_rule(&set->rule[i], buf + len, size - len);
	}
	return len;
}
