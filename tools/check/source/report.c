// SPDX-License-Identifier: GPL-2.0-only
/*
 * The recorded answers as text. Between its first line and its last, that has:
 *
 *   QUESTION: an answer of one line
 *   QUESTION (error 13): Permission denied
 *   QUESTION:
 *   | an answer of
 *   | more lines
 *
 * A question that is not there had ENOENT for its answer. Other bytes than printable ASCII are
 * written as \xNN. The last line has the number of those lines and, from format 2 on, their
 * checksum. A replay takes the lines with single blanks and no indent, so the checksum ignores
 * how much white space there is. It does cover where a word or a line ends, as a verdict may
 * depend on that.
 */
#include "internal.h"

#define CRC32_POLYNOMIAL	0xedb88320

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

/* The CRC-32 of gzip and zlib. */
uint32_t add_to_checksum(uint32_t checksum, const char *line)
{
	uint32_t crc = ~checksum;

	for (; *line; line++)
		crc = add_byte(crc, *line);
	return ~add_byte(crc, '\n');
}

static void print_escaped(FILE *out, const char *text, size_t length, const char *special)
{
	for (const char *c = text; c < text + length; c++)
		if (*c < ' ' || *c > '~' || strchr(special, *c))
			fprintf(out, "\\x%02x", (unsigned char)*c);
		else
			fputc(*c, out);
}

static void print_answer(FILE *out, const struct answer *answer)
{
	const char *text = answer->text, *end;
	bool several = strchr(text, '\n');

	print_escaped(out, answer->question, strlen(answer->question), "\\:(|");
	if (answer->error)
		fprintf(out, " (error %d)", -answer->error);
	fputc(':', out);
	do {
		end = strchrnul(text, '\n');
		fprintf(out, "%s%s", several ? "\n|" : "", end > text ? " " : "");
		print_escaped(out, text, end - text, "\\");
		text = end + 1;
	} while (*end);
	fputc('\n', out);
}

static void print_answers(FILE *out)
{
	const struct answer *end = recorded.answers + recorded.count, *next;

	sort_answers(&recorded);
	for (const struct answer *first = recorded.answers; first < end; first = next) {
		const struct answer *last = first;

		/* A replay repeats the last answer by itself. */
		for (next = first; next < end && !strcmp(next->question, first->question); next++)
			if (next->error != last->error || strcmp(next->text, last->text))
				last = next;
		if (last == first && first->error == -ENOENT)
			continue;
		while (first <= last)
			print_answer(out, first++);
	}
}

void print_recording(FILE *out)
{
	char *text __free(text) = NULL;
	uint32_t checksum = 0;
	int lines = 0;
	size_t length;
	FILE *answers = or_exit(open_memstream(&text, &length));

	print_answers(answers);
	fclose(answers);

	fprintf(out, "\n" FIRST_LINE "%d\n", FORMAT);
	for_each_line(line, or_exit(text)) {
		squeeze_blanks(line);
		if (!line[0])
			continue;
		fprintf(out, "%s\n", line);
		checksum = add_to_checksum(checksum, line);
		lines++;
	}
	fprintf(out, LAST_LINE "%d lines, with checksum %08x.\n", lines, checksum);
}
