// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parse a boolean, a number or an energy bias. Case does not matter, nor do blanks or
 * CRLF around the value, and "_" or a space may stand for "-".
 */
#include <linux/ctype.h>

#include "pcpu/pcpu.h"
#include "words.h"

#define BLANKS		" \t\r\n"
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define WORD_SIZE	64

struct named_value {
	const char *name;
	u8 value;
};

/* kstrtobool() looks only at the first letters, and would accept "10" or "never". */
static const struct named_value bool_names[] = {
	{ "0", false },		{ "1", true },
	{ "n", false },		{ "y", true },
	{ "no", false },	{ "yes", true },
	{ "off", false },	{ "on", true },
	{ "f", false },		{ "t", true },
	{ "false", false },	{ "true", true },
	{}
};

/* The names that power/energy_perf_bias accepts on bare metal. */
static const struct named_value epb_names[] = {
	{ "performance", 0 },
	{ "balance-performance", 4 },
	{ "normal", 6 },
	{ "balance-power", 8 },
	{ "power", 15 },
	{}
};

bool msrshim_is_blank(const char *text)
{
	return !text[strspn(text, BLANKS)];
}

/* Copy @text to @word, trimmed, in lower case and with hyphens. -EINVAL if it is too long. */
static int normalize(const char *text, char word[WORD_SIZE])
{
	size_t len;

	if (strstarts(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	text += strspn(text, BLANKS);

	for (len = 0; !msrshim_is_blank(text + len); len++) {
		if (len == WORD_SIZE - 1)
			return -EINVAL;
		if (text[len] == '_' || text[len] == ' ')
			word[len] = '-';
		else
			word[len] = tolower((u8)text[len]);
	}
	word[len] = '\0';
	return 0;
}

/* Return the value that @text names, or -EINVAL. */
static int parse_name(const char *text, const struct named_value *names)
{
	char word[WORD_SIZE];
	int err;

	err = normalize(text, word);
	if (err)
		return err;
	for (; names->name; names++)
		if (!strcmp(names->name, word))
			return names->value;
	return -EINVAL;
}

int msrshim_parse_bool(const char *text, bool *value)
{
	int ret = parse_name(text, bool_names);

	if (ret < 0)
		return ret;
	*value = ret;
	return 0;
}

int msrshim_parse_number(const char *text, unsigned int base, unsigned int *value)
{
	char word[WORD_SIZE];
	int err;

	err = normalize(text, word);
	if (err)
		return err;
	return kstrtouint(word, base, value);
}

/* Return the energy bias, or -EINVAL. */
int msrshim_parse_epb(const char *text)
{
	int named = parse_name(text, epb_names);
	unsigned int number;
	int err;

	if (named >= 0)
		return named;
	err = msrshim_parse_number(text, 0, &number);
	if (err || number > MSRSHIM_EPB_MAX)
		return -EINVAL;
	return number;
}
