// SPDX-License-Identifier: GPL-2.0-only
/*
 * The recorded answers as text, and back. Between its first line and its last, that has:
 *
 *   QUESTION: an answer of one line
 *   QUESTION (error 13): Permission denied
 *   QUESTION:
 *   | an answer of
 *   | more lines
 *
 * A question that is not there had ENOENT for its answer. Other bytes than printable ASCII are
 * written as \xNN.
 */
#include <ctype.h>
#include <unistd.h>

#include "internal.h"

#define FORMAT		1
#define FIRST_LINE	"== What " PROGRAM " read, in format "
#define LAST_LINE	"== End of the report, after "

/* These names, and a bare number, tell nothing, and are words of the report. */
static void hide(char *text, const char *name)
{
	size_t length = strlen(name);

	if (!text || !name[strspn(name, "0123456789")] ||
	    is_one_of(name, length, " xen dom0 msrshim localhost all core socket "))
		return;
	for (char *at = text; (at = strstr(at, name)); at += length)
		if ((at == text || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)at[length]))
			memset(at, '*', length);
}

static void hide_everywhere(char *verdict, const char *name)
{
	hide(verdict, name);
	for (struct answer *answer = tape.answers; answer < tape.answers + tape.count; answer++) {
		hide(answer->sifted ? answer->text : NULL, name);
		/* Only there do people choose the names of files. */
		hide(strstr(answer->question, "modprobe.d/"), name);
		hide(strstr(answer->question, "modules/"), name);
		hide(strstr(answer->question, "grub.d/"), name);
	}
}

static void print_escaped(FILE *out, const char *text, size_t length, const char *special)
{
	for (const char *c = text; c < text + length; c++)
		if (*c != '\t' && (*c < ' ' || *c > '~' || strchr(special, *c)))
			fprintf(out, "\\x%02x", (unsigned char)*c);
		else
			fputc(*c, out);
}

/* Returns how many lines that took. */
static int print_answer(FILE *out, const struct answer *answer)
{
	const char *text = answer->text, *end;
	bool several = strchr(text, '\n');
	int lines = 1;

	print_escaped(out, answer->question, strlen(answer->question), "\\:(|");
	if (answer->error)
		fprintf(out, " (error %d)", -answer->error);
	fputc(':', out);
	do {
		end = strchrnul(text, '\n');
		fprintf(out, "%s%s", several ? "\n|" : "", end > text ? " " : "");
		print_escaped(out, text, end - text, "\\");
		lines += several;
		text = end + 1;
	} while (*end);
	fputc('\n', out);
	return lines;
}

void print_recording(FILE *out, char *verdict)
{
	const struct answer *end = tape.answers + tape.count, *next;
	char name[HOST_NAME_MAX + 1] = "";
	int lines = 0;

	if (tape.mode == RECORDING)
		gethostname(name, sizeof(name));
	hide_everywhere(verdict, name);
	name[strcspn(name, ".")] = '\0';
	hide_everywhere(verdict, name);
	sort_answers();

	fprintf(out, "%s\n" FIRST_LINE "%d\n", verdict, FORMAT);
	for (const struct answer *first = tape.answers; first < end; first = next) {
		const struct answer *last = first;

		/* A replay repeats the last answer by itself. */
		for (next = first; next < end && !strcmp(next->question, first->question); next++)
			if (next->error != last->error || strcmp(next->text, last->text))
				last = next;
		if (last == first && first->error == -ENOENT)
			continue;
		while (first <= last)
			lines += print_answer(out, first++);
	}
	fprintf(out, LAST_LINE "%d lines.\n", lines);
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
		if (*end > tape.answers[tape.count - 1].text)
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
	add_answer(answer);
	return true;
}

static const char *why_no_report(const char *text)
{
	if (strstr(text, LAST_LINE))
		return "the report's beginning is cut off";
	if (strstr(text, "== Versions"))
		return "the report is from release 1.2, which did not record what it read";
	return "it holds no report, or only the verdict; " PROGRAM " --report makes one";
}

const char *start_replay(char *text)
{
	char *rest = strstr(text, FIRST_LINE), *line, *end = NULL;
	int indent = 0, lines = 0;

	tape = (struct tape) { .mode = REPLAYING, .answers = tape.answers };
	if (!rest)
		return why_no_report(text);
	/* A quotation in a mail, or an indented block, has the same mark before each line. */
	while (rest - indent > text && strchr("> \t", rest[-indent - 1]))
		indent++;
	if (strtol(rest + strlen(FIRST_LINE), NULL, 10) != FORMAT)
		return "the report has a format that this release does not know; take a later one";
	if (!strstr(rest, LAST_LINE))
		return "the report's end is cut off";

	for (strsep(&rest, "\n"); (line = strsep(&rest, "\n"));) {
		size_t length = strlen(line);

		while (length && isspace((unsigned char)line[length - 1]))
			line[--length] = '\0';
		for (int i = 0; i < indent && *line && strchr("> \t", *line); i++)
			line++;
		if (starts_with(line, LAST_LINE))
			break;
		lines += !!*line;
		if (*line && !take_line(line, &end))
			break;
	}
	if (!line || !starts_with(line, LAST_LINE) || !lines ||
	    strtol(line + strlen(LAST_LINE), NULL, 10) != lines)
		return "lines of the report are missing or were wrapped; ask for it as a file";
	sort_answers();
	return NULL;
}
