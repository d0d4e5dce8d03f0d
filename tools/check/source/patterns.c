// SPDX-License-Identifier: GPL-2.0-only
/* Match text against regular expressions and shell patterns. */
#include <ctype.h>
#include <err.h>
#include <fnmatch.h>

#include "internal.h"

enum anchor { ANYWHERE, AT_START };

struct compiled_pattern {
	const char *pattern;	/* a string constant, so its address identifies it */
	enum anchor anchor;
	regex_t regex;
	struct compiled_pattern *next;
};

/* Each pattern is compiled at its first use, and then stays on this list. */
static struct compiled_pattern *compiled_patterns;

/*
 * Print a regular expression for all MSR names, as a rule may spell them: with or without MSR_ and
 * IA32_, and with "-" for "_".
 */
static void print_msr_names(FILE *out)
{
	fputs("(MSR[-_])?(IA32[-_])?(", out);
	for (int i = 0; named_msrs[i].name; i++) {
		const char *name = named_msrs[i].name;

		if (starts_with(name, "MSR_") || starts_with(name, "IA32_"))
			name = strchr(name, '_') + 1;
		if (i > 0)
			fputc('|', out);
		for (; *name; name++) {
			if (*name == '_')
				fputs("[-_]", out);
			else
				fputc(*name, out);
		}
	}
	fputc(')', out);
}

/* Return the text to give to regcomp(): @pattern with its anchor, and with ANY_MSR expanded. */
static char *expand_pattern(const char *pattern, enum anchor anchor)
{
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);

	if (anchor == AT_START)
		fputc('^', out);
	fputc('(', out);
	while (*pattern) {
		if (starts_with(pattern, ANY_MSR)) {
			print_msr_names(out);
			pattern += strlen(ANY_MSR);
		} else {
			fputc(*pattern, out);
			pattern++;
		}
	}
	fputc(')', out);
	return close_text(&buffer);
}

static const regex_t *compile_pattern(const char *pattern, enum anchor anchor)
{
	char *expanded __free(text) = NULL;
	struct compiled_pattern *entry;
	int error;

	for (entry = compiled_patterns; entry; entry = entry->next)
		if (entry->pattern == pattern && entry->anchor == anchor)
			return &entry->regex;

	entry = or_exit(malloc(sizeof(*entry)));
	entry->pattern = pattern;
	entry->anchor = anchor;
	entry->next = compiled_patterns;
	compiled_patterns = entry;

	expanded = expand_pattern(pattern, anchor);
	error = regcomp(&entry->regex, expanded, REG_EXTENDED | REG_ICASE);
	if (error)
		errx(UNKNOWN, "internal error: invalid regular expression %s", pattern);
	return &entry->regex;
}

bool find_pattern(const char *pattern, const char *text, regmatch_t *match)
{
	const regex_t *regex = compile_pattern(pattern, ANYWHERE);

	return regexec(regex, text, 1, match, 0) == 0;
}

int known_length(const char *pattern, const char *text)
{
	const regex_t *regex = compile_pattern(pattern, AT_START);
	regmatch_t match;
	int length;

	if (regexec(regex, text, 1, &match, 0) != 0)
		return 0;
	length = match.rm_eo;

	/* A match that ends inside a word would reveal the first letters of that word. */
	if (isalnum((unsigned char)text[length])) {
		while (length > 0 && isalnum((unsigned char)text[length - 1]))
			length--;
	}
	return length;
}

bool matches_any(const char *patterns, const char *text, int flags)
{
	char *rest = strdupa(patterns);

	while (rest) {
		const char *pattern = strsep(&rest, "|");

		if (fnmatch(pattern, text, flags) == 0)
			return true;
	}
	return false;
}

void squeeze_blanks(char *line)
{
	char *rest = line;
	char *to = line;

	while (rest) {
		const char *word = strsep(&rest, BLANKS);
		size_t length = strlen(word);

		if (length == 0)
			continue;
		if (to > line)
			*to++ = ' ';
		memmove(to, word, length);
		to += length;
	}
	*to = '\0';
}
