// SPDX-License-Identifier: GPL-2.0-only
/* Single values as people type them: in any case, with blanks or CRLF, and with _ for -. */
#include <linux/ctype.h>

#include "pcpu/pcpu.h"
#include "words.h"

#define BLANKS		" \t\r\n"
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define WORD_SIZE	64

bool msrshim_is_blank(const char *text)
{
	return !text[strspn(text, BLANKS)];
}

/* Copy @text in its one clean spelling. A text that is too long gives an empty word. */
static const char *clean(const char *text, char word[WORD_SIZE])
{
	size_t len = 0;

	if (strstarts(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	for (text += strspn(text, BLANKS); !msrshim_is_blank(text); text++) {
		if (len == WORD_SIZE - 1)
			return memset(word, 0, WORD_SIZE);
		word[len++] = *text == '_' || *text == ' ' ? '-' : tolower((u8)*text);
	}
	word[len] = '\0';
	return word;
}

/* kstrtobool() looks only at the first letter, and would take "10" or "never". */
int msrshim_parse_bool(const char *text, bool *value)
{
	static const char * const words[] = {
		"0", "1", "n", "y", "no", "yes", "off", "on", "f", "t", "false", "true"
	};
	char word[WORD_SIZE];
	int found = match_string(words, ARRAY_SIZE(words), clean(text, word));

	if (found >= 0)
		*value = found % 2;
	return min(found, 0);
}

int msrshim_parse_number(const char *text, unsigned int base, unsigned int *value)
{
	char word[WORD_SIZE];

	return kstrtouint(clean(text, word), base, value);
}

/* Returns the value. The words are those of power/energy_perf_bias on bare metal. */
int msrshim_parse_epb(const char *text)
{
	static const char * const words[] = {
		"performance", "balance-performance", "normal", "balance-power", "power"
	};
	static const u8 values[] = { 0, 4, 6, 8, 15 };
	char word[WORD_SIZE];
	int found = match_string(words, ARRAY_SIZE(words), clean(text, word));
	unsigned int number;

	if (found >= 0)
		return values[found];
	return kstrtouint(word, 0, &number) || number > MSRSHIM_EPB_MAX ? -EINVAL : number;
}
