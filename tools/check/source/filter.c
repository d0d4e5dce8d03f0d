// SPDX-License-Identifier: GPL-2.0-only
/* Cut an answer down to the parts that public.c allows in a report. */
#include "internal.h"

/* Print LEFT_OUT in place of the @length characters at @text. Keep a blank at either end. */
static void print_left_out(FILE *out, const char *text, int length)
{
	if (length == 0)
		return;
	if (text[0] == ' ')
		fputc(' ', out);
	if (length == 1 && text[0] == ' ')
		return;
	fputs(LEFT_OUT, out);
	if (text[length - 1] == ' ')
		fputc(' ', out);
}

/* Print the start of each word that @pattern matches. One LEFT_OUT replaces a run of others. */
static void print_known_words(FILE *out, const char *pattern, char *words)
{
	bool previous_was_unknown = false;

	while (words) {
		const char *word = strsep(&words, " ");
		int length = known_length(pattern, word);

		if (!word[0])
			continue;
		if (length == 0 && previous_was_unknown)
			continue;
		fprintf(out, " %.*s", length, word);
		if (word[length])
			fputs(LEFT_OUT, out);
		previous_was_unknown = length == 0;
	}
}

/* The length of the longest match of any of @patterns at the start of @line, or 0. */
static int longest_start(const char * const *patterns, const char *line)
{
	int longest = 0;

	for (int i = 0; patterns[i]; i++) {
		int length = known_length(patterns[i], line);

		longest = MAX(longest, length);
	}
	return longest;
}

/* Print the public parts of @line. If @row does not match, print nothing and return false. */
static bool print_by_patterns(FILE *out, const struct public_line *row, char *line)
{
	/* The offsets of each match count from the end of the match before it. */
	regmatch_t matches[ARRAY_SIZE(row->later)];
	int start_length = 0;
	int nr_matches = 0;
	char *rest;

	squeeze_blanks(line);
	if (row->starts) {
		start_length = longest_start(row->starts, line);
		if (start_length == 0)
			return false;
	}
	rest = line + start_length;
	for (int i = 0; i < ARRAY_SIZE(row->later) && row->later[i]; i++) {
		if (!find_pattern(row->later[i], rest, &matches[i]))
			return false;
		rest += matches[i].rm_eo;
		nr_matches++;
	}

	fwrite(line, 1, start_length, out);
	rest = line + start_length;
	for (int i = 0; i < nr_matches; i++) {
		print_left_out(out, rest, matches[i].rm_so);
		fwrite(rest + matches[i].rm_so, 1, matches[i].rm_eo - matches[i].rm_so, out);
		rest += matches[i].rm_eo;
	}
	if (row->words)
		print_known_words(out, row->words, rest);
	else
		print_left_out(out, rest, strlen(rest));
	return true;
}

/* Print the public form of the name in @line. If it has none, print nothing and return false. */
static bool print_name(FILE *out, const struct public_line *row, const char *line)
{
	const char *name = row->public_name(line);

	if (!name)
		return false;
	fputs(name, out);
	return true;
}

/* Print @line as the first matching row allows. If no row matches, print nothing. */
static void print_line(FILE *out, const struct public_line **rows, int nr_rows, char *line)
{
	for (int i = 0; i < nr_rows && line[0]; i++) {
		bool printed;

		if (rows[i]->public_name)
			printed = print_name(out, rows[i], line);
		else
			printed = print_by_patterns(out, rows[i], line);
		if (printed) {
			fputc('\n', out);
			return;
		}
	}
}

static char *filter_lines(const struct public_line **rows, int nr_rows, const char *text)
{
	char *copy __free(text) = copy_text(text);
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	char *rest = copy;
	char *public;

	while (rest) {
		char *line = strsep(&rest, "\n");

		print_line(out, rows, nr_rows, line);
	}
	public = close_text(&buffer);
	/* An answer does not end with a newline. */
	if (buffer.length)
		public[buffer.length - 1] = '\0';
	return public;
}

char *filter_answer(const char *query, const char *text)
{
	const struct public_line **rows = NULL;
	int nr_rows = 0;
	char *public;

	for (const struct public_line *row = public_lines; row->queries; row++) {
		if (!matches_any(row->queries, query, 0))
			continue;
		rows = or_exit(realloc(rows, (nr_rows + 1) * sizeof(*rows)));
		rows[nr_rows++] = row;
	}
	if (!nr_rows)
		return NULL;

	public = filter_lines(rows, nr_rows, text);
	free(rows);
	return public;
}
