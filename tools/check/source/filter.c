// SPDX-License-Identifier: GPL-2.0-only
/* Building the text of a report from the parts of an answer that public.c lists. */
#include "internal.h"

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
		if (regexec(compile_pattern(kind->later[count], false), rest, 1, &parts[count], 0))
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
