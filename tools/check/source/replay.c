// SPDX-License-Identifier: GPL-2.0-only
/* Reading a report back, as people send it. report.c describes the format. */
#include <ctype.h>

#include "internal.h"

#define NO_BREAK_SPACE	"\xc2\xa0"
#define WRAPPED		"lines of the report are missing or were wrapped" AS_FILE

/*
 * Returns a copy of @text without what mail and forums add harmlessly: the marks of a quotation,
 * other line ends, empty lines, and other kinds or amounts of white space.
 */
static char *normalise(const char *text)
{
	char *copy __free(text) = or_exit(strdup(text));
	char *rest = copy, *normal;
	size_t length;
	FILE *out = or_exit(open_memstream(&normal, &length));

	for (char *c = copy; *c; c++) {
		/* In Latin-1 it is one byte. In UTF-8 that byte can be a part of another letter. */
		if (starts_with(c, NO_BREAK_SPACE))
			memset(c, ' ', strlen(NO_BREAK_SPACE));
		else if (*c == '\xa0' && (c == copy || !(c[-1] & 0x80)))
			*c = ' ';
	}
	for (char *line; (line = strsep(&rest, "\r\n"));) {
		line += strspn(line, "> \t");
		squeeze_blanks(line);
		if (line[0])
			fprintf(out, "%s\n", line);
	}
	fclose(out);
	return or_exit(normal);
}

/* @to may be at or before @from, in the same text. Returns the end of the copy. */
static char *unescape(char *to, const char *from)
{
	while (*from) {
		bool escaped = starts_with(from, "\\x") && isxdigit((unsigned char)from[2]) &&
			       isxdigit((unsigned char)from[3]);

		*to++ = escaped ? strtol((char []) { from[2], from[3], 0 }, NULL, 16) : *from;
		from += escaped ? 4 : 1;
	}
	*to = '\0';
	return to;
}

/* The answers stay in the report's own text. @end is where the last one ends so far. */
static bool take_line(char *line, char **end)
{
	char *text = strchr(line, ':'), *bracket;
	struct answer answer = { .question = line };

	if (*line == '|' && *end) {
		if (*end > played.answers[played.count - 1].text)
			*(*end)++ = '\n';
		*end = unescape(*end, line + 1 + (line[1] == ' '));
		return true;
	}
	if (!text)
		return false;
	*text++ = '\0';
	bracket = strstr(line, " (");
	if (bracket && sscanf(bracket, " (error %4d)", &answer.error) != 1)
		return false;
	if (bracket)
		*bracket = '\0';
	unescape(line, line);
	answer.error = -abs(answer.error);
	answer.text = text;
	*end = unescape(text, text + (*text == ' '));
	add_answer(&played, answer);
	return true;
}

/* @body has the lines between the first and the last, and @totals what the last says of them. */
static const char *take_body(char *body, const char *totals, long format)
{
	const char *damage = diagnose_text(body);
	unsigned int wanted_checksum;
	uint32_t checksum = 0;
	char *end = NULL;
	int lines = 0;

	if (damage)
		return damage;
	for_each_line(line, body) {
		if (!line[0])
			continue;
		lines++;
		checksum = add_to_checksum(checksum, line);
		if (!take_line(line, &end))
			return WRAPPED;
	}
	if (!lines || strtol(totals, NULL, 10) != lines)
		return WRAPPED;
	sort_answers(&played);

	if (format == 1)
		return diagnose_format_1(&played);
	if (sscanf(totals, "%*s lines, with checksum %8x", &wanted_checksum) != 1)
		return "the report's checksum is cut off or was wrapped" AS_FILE;
	if (checksum != wanted_checksum)
		return "the report's checksum is wrong, so its text was changed" AS_FILE;
	return NULL;
}

static const char *why_no_report(const char *text)
{
	const char *damage = diagnose_text(text);

	/* Those words have no character that anything rewrites. */
	if (strstr(text, "read, in format"))
		return damage ?: "the report's first line was changed" AS_FILE;
	if (strstr(text, LAST_LINE))
		return "the report's beginning is cut off, or was wrapped";
	if (strstr(text, "== Versions"))
		return "the report is from release 1.2, which did not record the data that a replay needs";
	return "the file holds no report; make one with " PROGRAM " --report";
}

const char *start_replay(const char *bytes, size_t length)
{
	const char *damage = diagnose_file(bytes, length);
	char *first, *body, *last;
	static char *text;
	long format;

	replaying = true;
	played.count = 0;
	if (damage)
		return damage;
	free(text);
	text = normalise(bytes);

	first = strstr(text, FIRST_LINE);
	if (!first)
		return why_no_report(text);
	last = strstr(text, LAST_LINE);
	if (strstr(first + 1, FIRST_LINE) || (last && strstr(last + 1, LAST_LINE)))
		return "the file holds more than one report; put each in a file of its own";
	format = strtol(first + strlen(FIRST_LINE), NULL, 10);
	if (format < 1 || format > FORMAT)
		return "the report has a format that this release does not know; use a newer release";
	body = strchr(first, '\n');
	if (!last || last < body)
		return diagnose_text(first) ?: "the report's end is cut off, or was wrapped";
	if (last[-1] != '\n')
		return diagnose_text(body) ?:
		       "the report's lines were joined, or each has a prefix" AS_FILE;
	last[-1] = '\0';
	return take_body(body, last + strlen(LAST_LINE), format);
}
