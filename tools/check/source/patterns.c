// SPDX-License-Identifier: GPL-2.0-only
/* Matching text against regular expressions and shell patterns. */
#include <ctype.h>
#include <err.h>
#include <fnmatch.h>

#include "internal.h"

struct compiled {
	const char *pattern;
	bool at_start;
	regex_t regex;
	struct compiled *next;
};

/* People may leave out the first word of a register's name. */
static void print_msr_names(FILE *out)
{
	fputs("(MSR_)?(IA32_)?(", out);
	for (int i = 0; named_msrs[i].name; i++) {
		const char *name = named_msrs[i].name;

		if (starts_with(name, "MSR_") || starts_with(name, "IA32_"))
			name = strchr(name, '_') + 1;
		fprintf(out, "%s%s", i ? "|" : "", name);
	}
	fputc(')', out);
}

/* Each pattern is a constant, and is compiled once. */
const regex_t *compile_pattern(const char *pattern, bool at_start)
{
	char *whole __free(text) = NULL;
	static struct compiled *all;
	struct compiled *entry;
	const char *rest = pattern;
	size_t length;
	FILE *out;

	for (entry = all; entry; entry = entry->next)
		if (entry->pattern == pattern && entry->at_start == at_start)
			return &entry->regex;

	out = or_exit(open_memstream(&whole, &length));
	fputs(at_start ? "^(" : "(", out);
	for (const char *at; (at = strstr(rest, ANY_MSR)); rest = at + strlen(ANY_MSR)) {
		fwrite(rest, 1, at - rest, out);
		print_msr_names(out);
	}
	fprintf(out, "%s)", rest);
	fclose(out);

	entry = or_exit(malloc(sizeof(*entry)));
	*entry = (struct compiled) { .pattern = pattern, .at_start = at_start, .next = all };
	all = entry;
	if (regcomp(&entry->regex, or_exit(whole), REG_EXTENDED | REG_ICASE))
		errx(UNKNOWN, "internal error: invalid regular expression %s", pattern);
	return &entry->regex;
}

int known_length(const char *pattern, const char *text)
{
	regmatch_t match;
	int length;

	if (regexec(compile_pattern(pattern, true), text, 1, &match, 0))
		return 0;
	/* A match that ends inside a word would give the word's first letters away. */
	length = match.rm_eo;
	if (isalnum((unsigned char)text[length]))
		while (length && isalnum((unsigned char)text[length - 1]))
			length--;
	return length;
}

bool fits_any(const char *patterns, const char *text, int flags)
{
	char *rest = strdupa(patterns);

	for (const char *pattern; (pattern = strsep(&rest, "|"));)
		if (!fnmatch(pattern, text, flags))
			return true;
	return false;
}

void squeeze_blanks(char *line)
{
	char *to = line, *rest = line;

	for (const char *word; (word = strsep(&rest, BLANKS));) {
		size_t length = strlen(word);

		if (!length)
			continue;
		if (to > line)
			*to++ = ' ';
		memmove(to, word, length);
		to += length;
	}
	*to = '\0';
}
