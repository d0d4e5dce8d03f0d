// SPDX-License-Identifier: GPL-2.0-only
/* Single values as people type them: in any case, with blanks or CRLF, and with _ for -. */
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "hardware.h"
#include "words.h"

#define BLANKS		" \t\r\n"
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define WORD_SIZE	64

struct word {
	const char *text;
	u8 value;
};

bool msrshim_is_blank(const char *text)
{
	return !text[strspn(text, BLANKS)];
}

/* Copy @text in its one clean spelling. A text that is too long gives an empty word. */
static void clean(const char *text, char word[WORD_SIZE])
{
	size_t len = 0;

	if (strstarts(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	for (text += strspn(text, BLANKS); !msrshim_is_blank(text); text++) {
		if (len == WORD_SIZE - 1) {
			len = 0;
			break;
		}
		word[len++] = *text == '_' || *text == ' ' ? '-' : tolower((u8)*text);
	}
	word[len] = '\0';
}

/* Returns the value, or -EINVAL. */
static int look_up(const char *text, const struct word *words)
{
	char word[WORD_SIZE];

	clean(text, word);
	for (; words->text; words++)
		if (!strcmp(word, words->text))
			return words->value;
	return -EINVAL;
}

/* kstrtobool() looks only at the first letter, and would take "10" or "never". */
int msrshim_parse_bool(const char *text, bool *value)
{
	static const struct word words[] = {
		{ "1", 1 }, { "y", 1 }, { "yes", 1 }, { "on", 1 }, { "t", 1 }, { "true", 1 },
		{ "0", 0 }, { "n", 0 }, { "no", 0 }, { "off", 0 }, { "f", 0 }, { "false", 0 },
		{}
	};
	int found = look_up(text, words);

	if (found < 0)
		return found;
	*value = found;
	return 0;
}

/* Whether @text, up to a comma or the like, is a yes or a word such as "yep". */
bool msrshim_starts_with_yes(const char *text)
{
	char word[WORD_SIZE];
	bool yes;

	clean(text, word);
	word[strcspn(word, ",;.!#")] = '\0';
	return msrshim_parse_bool(word, &yes) ? strstarts(word, "ye") && !strpbrk(word, "/|") : yes;
}

int msrshim_parse_number(const char *text, unsigned int base, unsigned int *value)
{
	char word[WORD_SIZE];

	clean(text, word);
	return kstrtouint(word, base, value);
}

/* The words are those of power/energy_perf_bias on bare metal. */
int msrshim_parse_epb(const char *text, u8 *epb)
{
	static const struct word words[] = {
		{ "performance", 0 },
		{ "balance-performance", 4 },
		{ "normal", 6 },
		{ "balance-power", 8 },
		{ "power", 15 },
		{}
	};
	int found = look_up(text, words);
	unsigned int number = found;

	if (found < 0 && (msrshim_parse_number(text, 0, &number) || number > MSRSHIM_EPB_MAX))
		return -EINVAL;
	*epb = number;
	return 0;
}
