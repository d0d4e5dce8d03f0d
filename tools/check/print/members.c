// SPDX-License-Identifier: GPL-2.0-only
/* The members of a JSON object after its first. What is not known is null. */
#include "internal.h"

void put_word(FILE *out, const char *key, const char *word)
{
	fprintf(out, ", \"%s\": %s", key, word);
}

void print_text_or_null(FILE *out, const char *text)
{
	if (text && text[0])
		print_quoted(out, text);
	else
		fputs("null", out);
}

void put_text(FILE *out, const char *key, const char *text)
{
	put_word(out, key, "");
	print_text_or_null(out, text);
}

void put_ids(FILE *out, const char *key, const struct idset *set)
{
	put_word(out, key, "[");
	for (int i = 0; i < set->count; i++)
		fprintf(out, "%s%d", i ? ", " : "", set->ids[i]);
	fputc(']', out);
}

void put_number(FILE *out, const char *key, long number)
{
	put_word(out, key, number == NOT_KNOWN ? "null" : "");
	if (number != NOT_KNOWN)
		fprintf(out, "%ld", number);
}

void put_truth(FILE *out, const char *key, bool known, bool truth)
{
	put_word(out, key, known ? (truth ? "true" : "false") : "null");
}

void put_celsius(FILE *out, long temperature)
{
	put_word(out, "celsius", temperature == NOT_KNOWN ? "null" : "");
	if (temperature != NOT_KNOWN)
		fprintf(out, "%g", temperature / 1000.0);
}

void put_reason(FILE *out, long limits, bool cool)
{
	char reason[LINE_SIZE] = "";

	append_limits(reason, sizeof(reason), limits, cool);
	put_text(out, "reason", reason);
}
