// SPDX-License-Identifier: GPL-2.0-only
/*
 * The text format of recorded answers. Between FIRST_LINE and LAST_LINE, a report has:
 *
 *   QUERY: an answer of one line
 *   QUERY (error 13): Permission denied
 *   QUERY:
 *   | an answer of
 *   | several lines
 *
 * A query that is not listed failed with ENOENT. A byte that is not printable ASCII is written as
 * \xNN. The last line gives the number of lines in between and, from format 2 on, their checksum.
 *
 * The checksum is taken over the lines with single blanks and no indent, so it ignores how much
 * white space there is. It does cover where a word or a line ends, as a verdict may depend on that.
 */
#include <ctype.h>

#include "internal.h"

#define CRC32_POLYNOMIAL	0xedb88320
#define ESCAPE_LENGTH		4

/* The printable characters that are escaped too, because the parser gives them a meaning. */
#define SPECIAL_IN_QUERY	"\\:(|"
#define SPECIAL_IN_ANSWER	"\\"

static uint32_t add_byte(uint32_t crc, unsigned char byte)
{
	crc ^= byte;
	for (int bit = 0; bit < CHAR_BIT; bit++) {
		if (crc & 1)
			crc = (crc >> 1) ^ CRC32_POLYNOMIAL;
		else
			crc >>= 1;
	}
	return crc;
}

/* This is the CRC-32 of gzip and zlib. */
uint32_t add_to_checksum(uint32_t checksum, const char *line)
{
	uint32_t crc = ~checksum;

	for (; *line; line++)
		crc = add_byte(crc, *line);
	return ~add_byte(crc, '\n');
}

bool starts_with_escape(const char *text)
{
	return starts_with(text, "\\x") && isxdigit((unsigned char)text[2]) &&
	       isxdigit((unsigned char)text[3]);
}

char *unescape(char *to, const char *from)
{
	while (*from) {
		if (starts_with_escape(from)) {
			const char digits[] = { from[2], from[3], '\0' };

			*to = strtol(digits, NULL, 16);
			from += ESCAPE_LENGTH;
		} else {
			*to = *from;
			from++;
		}
		to++;
	}
	*to = '\0';
	return to;
}

static void print_escaped(FILE *out, const char *text, const char *special)
{
	for (const char *c = text; *c; c++) {
		if (*c < ' ' || *c > '~' || strchr(special, *c))
			fprintf(out, "\\x%02x", (unsigned char)*c);
		else
			fputc(*c, out);
	}
}

static void print_answer(FILE *out, const struct answer *answer)
{
	char *copy __free(text) = copy_text(answer->text);
	bool has_several_lines = strchr(copy, '\n');
	char *rest = copy;

	print_escaped(out, answer->query, SPECIAL_IN_QUERY);
	if (answer->error)
		fprintf(out, " (error %d)", -answer->error);
	fputc(':', out);

	while (rest) {
		const char *line = strsep(&rest, "\n");

		if (has_several_lines)
			fputs("\n|", out);
		if (line[0])
			fputc(' ', out);
		print_escaped(out, line, SPECIAL_IN_ANSWER);
	}
	fputc('\n', out);
}

static bool are_equal(const struct answer *a, const struct answer *b)
{
	return a->error == b->error && !strcmp(a->text, b->text);
}

/* Print the @count answers to one query, except for those that a replay supplies by itself. */
static void print_query(FILE *out, const struct answer *answers, int count)
{
	/* A replay repeats the last answer. */
	while (count > 1 && are_equal(&answers[count - 1], &answers[count - 2]))
		count--;
	/* A replay answers an unlisted query with ENOENT. */
	if (count == 1 && answers[0].error == -ENOENT)
		return;

	for (int i = 0; i < count; i++)
		print_answer(out, &answers[i]);
}

static char *format_answers(struct recording *recording)
{
	const struct answer *answers = recording->answers;
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	int first = 0;

	sort_answers(recording);
	while (first < recording->count) {
		int end = first + 1;

		while (end < recording->count && !strcmp(answers[end].query, answers[first].query))
			end++;
		print_query(out, &answers[first], end - first);
		first = end;
	}
	return close_text(&buffer);
}

void print_recording(FILE *out)
{
	char *body __free(text) = format_answers(recorded_answers());
	uint32_t checksum = 0;
	char *rest = body;
	int nr_lines = 0;

	fprintf(out, "\n" FIRST_LINE "%d\n", REPORT_FORMAT);
	while (rest) {
		char *line = strsep(&rest, "\n");

		squeeze_blanks(line);
		if (!line[0])
			continue;
		fprintf(out, "%s\n", line);
		checksum = add_to_checksum(checksum, line);
		nr_lines++;
	}
	fprintf(out, LAST_LINE "%d lines, with checksum %08x.\n", nr_lines, checksum);
}
