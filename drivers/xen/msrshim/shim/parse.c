// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parse the text of the rules parameter, and format rules as such text.
 *
 *	text   = ["+"] rule...
 *	rule   = msr "=" action
 *	msr    = a name from msr-names.h | a hex number with 0x
 *	action = "pass" | "fail" | "stub:" value | "forward" [":" value]
 *	value  = a decimal number | a hex number with 0x
 *
 * Commas, blanks and line ends separate rules. Blanks may surround "=" and ":". "#" starts a
 * comment that runs to the end of the line. Case does not matter.
 *
 * Users have stored such texts, so a text that is accepted today must keep its meaning.
 */
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "rule.h"

#define BLANKS		" \t"
#define SEPARATORS	BLANKS ",\r\n"
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define HEX_PREFIX	"0x"

/* How an error shows a byte that is not printable, and that a long rule has been cut. */
#define ESCAPED_BYTE	"\\x00"
#define ELLIPSIS	"..."

struct parser {
	const char *pos;	/* the next character to parse */
	const char *word;	/* the word that take_word() took last; not NUL-terminated */
	size_t len;		/* the length of @word */
	const char *cause;	/* after an error, what was wrong */
};

static const char * const action_names[] = {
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

/* If @mark comes next, move past it and the blanks around it, and return true. */
static bool take_mark(struct parser *p, char mark)
{
	const char *next = p->pos + strspn(p->pos, BLANKS);

	if (*next != mark)
		return false;
	next++;
	p->pos = next + strspn(next, BLANKS);
	return true;
}

static bool word_is(const struct parser *p, const char *name)
{
	return p->len == strlen(name) && !strncasecmp(p->word, name, p->len);
}

static bool word_is_hex(const struct parser *p)
{
	return p->len > strlen(HEX_PREFIX) && !strncasecmp(p->word, HEX_PREFIX, strlen(HEX_PREFIX));
}

/* kstrtou64() does not fit here: it needs a NUL after the number, and accepts "+" and octal. */
static int word_to_number(const struct parser *p, u64 *number)
{
	size_t i, first = 0;
	u64 base = 10;

	if (word_is_hex(p)) {
		first = strlen(HEX_PREFIX);
		base = 16;
	}

	*number = 0;
	for (i = first; i < p->len; i++) {
		u8 c = p->word[i];
		u64 digit;

		if (isdigit(c))
			digit = c - '0';
		else if (base == 16 && isxdigit(c))
			digit = tolower(c) - 'a' + 10;
		else
			return -EINVAL;

		if (check_mul_overflow(*number, base, number))
			return -ERANGE;
		if (check_add_overflow(*number, digit, number))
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

	err = word_to_number(p, &number);
	if (!word_is_hex(p) || err == -EINVAL)
		return refuse(p, -EINVAL, "write the MSR number as 0x and hex digits");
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
	/* The user may mean octal, which differs from decimal for any value above 7. */
	if (*p->word == '0' && !word_is_hex(p) && *value > 7)
		return refuse(p, -EINVAL,
			      "a leading 0 is ambiguous; remove it, or write 0x for hex");
	return 0;
}

/* Returns MSRSHIM_NO_RULE for an unknown word, and MSRSHIM_FORWARD for "forward". */
static enum msrshim_action word_to_action(const struct parser *p)
{
	enum msrshim_action action;

	for (action = MSRSHIM_PASS; action <= MSRSHIM_FORWARD; action++)
		if (word_is(p, action_names[action]))
			return action;
	return MSRSHIM_NO_RULE;
}

static int parse_action(struct parser *p, struct msrshim_rule *rule)
{
	bool has_value;

	take_word(p);
	rule->action = word_to_action(p);
	if (rule->action == MSRSHIM_NO_RULE)
		return refuse(p, -EINVAL,
			      "unknown action; use stub:VALUE, forward[:VALUE], fail or pass");

	has_value = take_mark(p, ':');
	if (!has_value) {
		if (rule->action == MSRSHIM_STUB)
			return refuse(p, -EINVAL, "stub needs a value, as in stub:0");
		return 0;
	}

	if (rule->action == MSRSHIM_FORWARD)
		rule->action = MSRSHIM_FORWARD_OR_STUB;
	else if (rule->action != MSRSHIM_STUB)
		return refuse(p, -EINVAL, "this action takes no value");
	return parse_value(p, &rule->value);
}

static int parse_rule(struct parser *p, struct msrshim_rule *rule)
{
	int err;

	err = parse_msr(p, &rule->msr);
	if (err)
		return err;
	if (!take_mark(p, '='))
		return refuse(p, -EINVAL, "a rule must have the form MSR=ACTION");
	err = parse_action(p, rule);
	if (err)
		return err;
	if (*p->pos == '=' || *p->pos == ':')
		return refuse(p, -EINVAL, "unexpected text follows the action");
	return 0;
}

/* Decide whether a well-formed @rule may be added to @set. */
static int check_rule(struct parser *p, const struct msrshim_rule *rule, msrshim_check_fn *check,
		      const struct msrshim_rules *set)
{
	if (set->count == MSRSHIM_MAX_RULES)
		return refuse(p, -E2BIG, "more than 64 rules");
	if (msrshim_find(set, rule->msr))
		return refuse(p, -EINVAL, "duplicate rule for this MSR");
	if (msrshim_msr_protected(rule->msr))
		return refuse(p, -EPERM, "protected MSR: Linux relies on it");
	if (check)
		return check(rule, &p->cause);
	return 0;
}

/*
 * Fill in @error for the bad rule that runs from @start to @end. If the rule has a stray
 * character, such as a quote, report that instead of @cause: it is the likelier mistake.
 */
static void describe_error(const char *start, const char *end, const char *cause,
			   struct msrshim_error *error)
{
	/* Always leave room for one more escaped byte, the ellipsis and the NUL. */
	const size_t max_len = sizeof(error->word) - sizeof(ESCAPED_BYTE ELLIPSIS);
	const char *pos;
	size_t len = 0;

	error->cause = cause;
	for (pos = start; pos < end && len < max_len; pos++) {
		u8 c = *pos;

		if (c == ';')
			error->cause = "';' does not separate rules; use a comma";
		if (c == '"' || c == '\'')
			error->cause = "quotes are not part of a rule";

		if (c == '\t' || (isascii(c) && isprint(c))) {
			error->word[len] = c;
			len++;
		} else {
			len += scnprintf(error->word + len, sizeof(ESCAPED_BYTE), "\\x%02x", c);
			error->cause = "a character is not printable ASCII";
		}
	}

	if (pos < end)
		strscpy(error->word + len, ELLIPSIS, sizeof(ELLIPSIS));
	else
		error->word[len] = '\0';
}

/* Returns the first character of @text that is neither one of @marks nor part of a comment. */
static const char *skip(const char *text, const char *marks)
{
	text += strspn(text, marks);
	while (*text == '#') {
		text += strcspn(text, "\r\n");
		text += strspn(text, marks);
	}
	return text;
}

static const char *next_separator(const char *text)
{
	return text + strcspn(text, SEPARATORS);
}

/* Each line of a text may start with its own "+", but only the first one has an effect. */
static void skip_to_next_rule(struct parser *p)
{
	p->pos = skip(p->pos, SEPARATORS "+");
}

static void insert_rule(struct msrshim_rules *set, unsigned int index,
			const struct msrshim_rule *rule)
{
	memmove(&set->rule[index + 1], &set->rule[index], (set->count - index) * sizeof(*rule));
	set->rule[index] = *rule;
	set->count++;
}

/* Insert at the front of @set each rule of @old that @set does not replace. */
static int keep_old_rules(const struct msrshim_rules *old, struct msrshim_rules *set)
{
	unsigned int i, kept = 0;

	for (i = 0; i < old->count; i++) {
		if (msrshim_find(set, old->rule[i].msr))
			continue;
		if (set->count == MSRSHIM_MAX_RULES)
			return -E2BIG;
		insert_rule(set, kept, &old->rule[i]);
		kept++;
	}
	return 0;
}

/**
 * msrshim_parse() - parse a text of rules
 * @text: the text
 * @old: the rules to add to, if @text starts with "+"
 * @check: is called for each rule in @text, and may refuse it; or NULL to accept all
 * @set: receives the rules. Its contents are undefined after an error.
 * @error: after an error, receives the bad rule and the cause
 *
 * Return: 0, -EINVAL, -ERANGE, -E2BIG, -EPERM or the error from @check.
 */
int msrshim_parse(const char *text, const struct msrshim_rules *old, msrshim_check_fn *check,
		  struct msrshim_rules *set, struct msrshim_error *error)
{
	struct parser p = { .pos = text };
	const char *rule_start = text;
	bool adding;
	int err;

	set->count = 0;
	if (strlen(text) > MSRSHIM_MAX_TEXT) {
		describe_error(text, text + strlen(text), "longer than 4095 bytes", error);
		return -E2BIG;
	}
	if (strstarts(text, BYTE_ORDER_MARK))
		p.pos += strlen(BYTE_ORDER_MARK);
	adding = *skip(p.pos, SEPARATORS) == '+';

	for (skip_to_next_rule(&p); *p.pos; skip_to_next_rule(&p)) {
		struct msrshim_rule rule = {};

		rule_start = p.pos;
		err = parse_rule(&p, &rule);
		if (!err)
			err = check_rule(&p, &rule, check, set);
		if (err) {
			describe_error(rule_start, next_separator(p.pos), p.cause, error);
			return err;
		}
		msrshim_append(set, &rule);
	}
	if (!adding)
		return 0;

	/* If the sum is too large, the error names the last of the new rules. */
	err = keep_old_rules(old, set);
	if (err)
		describe_error(rule_start, next_separator(rule_start),
			       "more than 64 rules, counting those already set", error);
	return err;
}

/* Returns the length of the text. */
int msrshim_format_rule(const struct msrshim_rule *rule, char *buf, size_t size)
{
	const char *action = action_names[rule->action];

	if (rule->action != MSRSHIM_STUB && rule->action != MSRSHIM_FORWARD_OR_STUB)
		return scnprintf(buf, size, "0x%x=%s", rule->msr, action);
	if (rule->value < 10)
		return scnprintf(buf, size, "0x%x=%s:%llu", rule->msr, action, rule->value);
	return scnprintf(buf, size, "0x%x=%s:0x%llx", rule->msr, action, rule->value);
}

/* Write @set as a text that parses back to the same set. Returns the length of the text. */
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
