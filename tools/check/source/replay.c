// SPDX-License-Identifier: GPL-2.0-only
/* Parse a report, as it arrives by mail or from a forum. report.c describes the format. */
#include "internal.h"

#define UTF_8_NO_BREAK_SPACE	"\xc2\xa0"
#define LATIN_1_NO_BREAK_SPACE	0xa0
#define WRAPPED			"lines of the report are missing or were wrapped" AS_FILE
#define FROM_1_2 \
	"the report is from release 1.2, which did not record the data that a replay needs"
#define TOO_NEW \
	"the report has a format that this release does not know; use a newer release"

/* The answers are decoded in place, so the strings of @report point into @report_text. */
static struct recording report;
static char *report_text;

static void replace_no_break_spaces(char *text)
{
	for (char *c = text; *c; c++) {
		/* After a byte above ASCII, 0xa0 can be a part of another UTF-8 character. */
		bool after_ascii = c == text || !(c[-1] & 0x80);

		if (starts_with(c, UTF_8_NO_BREAK_SPACE))
			memset(c, ' ', strlen(UTF_8_NO_BREAK_SPACE));
		else if ((unsigned char)*c == LATIN_1_NO_BREAK_SPACE && after_ascii)
			*c = ' ';
	}
}

/*
 * Return a copy of @text without the harmless changes that mail and forums make: the ">" of a
 * quotation, CRLF line ends, empty lines, and other kinds or amounts of white space.
 */
static char *normalise(const char *text)
{
	char *copy __free(text) = copy_text(text);
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	char *rest = copy;

	replace_no_break_spaces(copy);
	while (rest) {
		char *line = strsep(&rest, "\r\n");

		line += strspn(line, "> \t");
		squeeze_blanks(line);
		if (line[0])
			fprintf(out, "%s\n", line);
	}
	return close_text(&buffer);
}

static const char *skip_one_blank(const char *text)
{
	return text[0] == ' ' ? text + 1 : text;
}

/*
 * Parse "QUERY: TEXT" or "QUERY (error N): TEXT" into a new answer. Return the end of the answer's
 * text, or NULL if @line has neither form.
 */
static char *parse_query_line(char *line)
{
	char *colon = strchr(line, ':');
	char *bracket, *text;
	int error = 0;

	if (!colon)
		return NULL;
	*colon = '\0';
	text = colon + 1;

	bracket = strstr(line, " (");
	if (bracket) {
		if (sscanf(bracket, " (error %4d)", &error) != 1)
			return NULL;
		*bracket = '\0';
	}
	unescape(line, line);
	add_answer(&report, line, text, -abs(error));
	return unescape(text, skip_one_blank(text));
}

/* Add the line "| TEXT" to the last answer, whose text ends at @end. Return the new end. */
static char *parse_continuation_line(const char *line, char *end)
{
	const struct answer *answer = &report.answers[report.count - 1];

	if (end > answer->text)
		*end++ = '\n';
	return unescape(end, skip_one_blank(line + strlen("|")));
}

/*
 * Parse @body, the lines between the report's first line and its last. @totals is what follows
 * LAST_LINE. Return NULL, or why the report cannot be used.
 */
static const char *parse_body(char *body, const char *totals, long format)
{
	const char *damage = diagnose_text(body);
	unsigned int stated_checksum;
	char *answer_end = NULL;
	uint32_t checksum = 0;
	int nr_lines = 0;

	if (damage)
		return damage;
	while (body) {
		char *line = strsep(&body, "\n");

		if (!line[0])
			continue;
		nr_lines++;
		checksum = add_to_checksum(checksum, line);
		if (line[0] == '|' && answer_end)
			answer_end = parse_continuation_line(line, answer_end);
		else
			answer_end = parse_query_line(line);
		if (!answer_end)
			return WRAPPED;
	}
	if (nr_lines == 0 || strtol(totals, NULL, 10) != nr_lines)
		return WRAPPED;
	sort_answers(&report);

	if (format == 1)
		return diagnose_format_1(&report);
	if (sscanf(totals, "%*s lines, with checksum %8x", &stated_checksum) != 1)
		return "the report's checksum is cut off or was wrapped" AS_FILE;
	if (checksum != stated_checksum)
		return "the report's checksum is wrong, so its text was changed" AS_FILE;
	return NULL;
}

/* Return the message for the damage that @text shows, or @fallback if it shows none. */
static const char *damage_or(const char *text, const char *fallback)
{
	const char *damage = diagnose_text(text);

	return damage ? damage : fallback;
}

static const char *why_no_first_line(const char *text)
{
	/* This part of FIRST_LINE has no character that mail or markup rewrites. */
	if (strstr(text, "read, in format"))
		return damage_or(text, "the report's first line was changed" AS_FILE);
	if (strstr(text, LAST_LINE))
		return "the report's beginning is cut off, or was wrapped";
	if (strstr(text, "== Versions"))
		return FROM_1_2;
	return "the file holds no report; make one with " PROGRAM " --report";
}

static bool occurs_twice(const char *text, const char *part)
{
	const char *first = strstr(text, part);

	return first && strstr(first + 1, part);
}

/* Find the report in the normalised @text, and parse it. Return NULL, or why that failed. */
static const char *parse_report(char *text)
{
	char *first_line = strstr(text, FIRST_LINE);
	char *last_line = strstr(text, LAST_LINE);
	long format;
	char *body;

	if (!first_line)
		return why_no_first_line(text);
	if (occurs_twice(text, FIRST_LINE) || occurs_twice(text, LAST_LINE))
		return "the file holds more than one report; put each in a file of its own";

	format = strtol(first_line + strlen(FIRST_LINE), NULL, 10);
	if (format < 1 || format > REPORT_FORMAT)
		return TOO_NEW;

	/* normalise() has ended every line with a newline. */
	body = strchr(first_line, '\n');
	if (!last_line || last_line < body)
		return damage_or(first_line, "the report's end is cut off, or was wrapped");
	if (last_line[-1] != '\n')
		return damage_or(body,
				 "the report's lines were joined, or each has a prefix" AS_FILE);
	last_line[-1] = '\0';
	return parse_body(body, last_line + strlen(LAST_LINE), format);
}

const char *start_replay(const char *bytes, size_t length)
{
	const char *damage = diagnose_file(bytes, length);

	/* A fuzzer replays many reports in one process, so drop any earlier report. */
	report.count = 0;
	replay_from(&report);
	if (damage)
		return damage;

	free(report_text);
	report_text = normalise(bytes);
	return parse_report(report_text);
}
