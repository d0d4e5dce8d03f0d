// SPDX-License-Identifier: GPL-2.0-only
/* Building the text of a report from the parts of an answer that public.c lists. */
#include <ctype.h>
#include <err.h>
#include <fnmatch.h>
#include <regex.h>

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
	static const struct {
		unsigned int msr;
		const char *name;
	} names[] = { MSR_NAMES };

	fputs("(MSR_)?(IA32_)?(", out);
	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		const char *name = names[i].name;

		if (starts_with(name, "MSR_") || starts_with(name, "IA32_"))
			name = strchr(name, '_') + 1;
		fprintf(out, "%s%s", i ? "|" : "", name);
	}
	fputc(')', out);
}

/* Each pattern is a constant, and is compiled once. */
static const regex_t *compile(const char *pattern, bool at_start)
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
		errx(UNKNOWN, "a bug: %s is no regular expression", pattern);
	return &entry->regex;
}

int known_length(const char *pattern, const char *text)
{
	regmatch_t match;
	int length;

	if (regexec(compile(pattern, true), text, 1, &match, 0))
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

/* In place of the @length characters at @text. A blank at either end stays. */
static void print_gap(FILE *out, const char *text, int length)
{
	if (!length)
		return;
	if (text[0] == ' ')
		fputc(' ', out);
	if (length == 1 && text[0] == ' ')
		return;
	fputs(LEFT_OUT, out);
	if (text[length - 1] == ' ')
		fputc(' ', out);
}

static void print_words(FILE *out, const char *pattern, char *rest)
{
	bool after_gap = false;

	for (const char *word; (word = strsep(&rest, " "));) {
		int length = known_length(pattern, word);

		if (!word[0] || (after_gap && !length))
			continue;
		fprintf(out, " %.*s%s", length, word, word[length] ? LEFT_OUT : "");
		after_gap = !length;
	}
}

/* Returns false, and prints nothing, if the line is not of that kind. */
static bool print_by_patterns(FILE *out, const struct public_line *kind, char *line)
{
	int length = 0, count = 0;
	regmatch_t parts[ARRAY_SIZE(kind->later)];
	char *rest;

	for (const char * const *start = kind->starts; start && *start; start++) {
		int known = known_length(*start, line);

		length = MAX(length, known);
	}
	if (kind->starts && !length)
		return false;
	rest = line + length;
	for (; count < ARRAY_SIZE(parts) && kind->later[count]; count++) {
		if (regexec(compile(kind->later[count], false), rest, 1, &parts[count], 0))
			return false;
		rest += parts[count].rm_eo;
	}

	fwrite(line, 1, length, out);
	rest = line + length;
	for (int i = 0; i < count; i++) {
		print_gap(out, rest, parts[i].rm_so);
		fwrite(rest + parts[i].rm_so, 1, parts[i].rm_eo - parts[i].rm_so, out);
		rest += parts[i].rm_eo;
	}
	if (kind->words)
		print_words(out, kind->words, rest);
	else
		print_gap(out, rest, strlen(rest));
	return true;
}

static bool print_line(FILE *out, const struct public_line *kind, char *line)
{
	const char *alias;

	if (!kind->rename) {
		squeeze_blanks(line);
		return print_by_patterns(out, kind, line);
	}
	alias = kind->rename(line);
	if (alias)
		fputs(alias, out);
	return alias;
}

char *filter_answer(const char *question, const char *text)
{
	const struct public_line **kinds = NULL;
	char *copy, *public;
	int count = 0;
	size_t length;
	FILE *out;

	for (const struct public_line *kind = public_lines; kind->questions; kind++) {
		if (!fits_any(kind->questions, question, 0))
			continue;
		kinds = or_exit(realloc(kinds, (count + 1) * sizeof(*kinds)));
		kinds[count++] = kind;
	}
	if (!count)
		return NULL;

	copy = or_exit(strdup(text));
	out = or_exit(open_memstream(&public, &length));
	for_each_line(line, copy) {
		for (int i = 0; i < count && line[0]; i++) {
			if (print_line(out, kinds[i], line)) {
				fputc('\n', out);
				break;
			}
		}
	}
	fclose(out);
	free(copy);
	free(kinds);
	if (length)
		public[length - 1] = '\0';
	return or_exit(public);
}
