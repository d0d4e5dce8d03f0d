// SPDX-License-Identifier: GPL-2.0-only
/* Print findings and steps as lines that fit a terminal. */
#include <sys/ioctl.h>

#include "internal.h"

#define DEFAULT_WIDTH	80

int width_of(FILE *out)
{
	struct winsize size;

	if (ioctl(fileno(out), TIOCGWINSZ, &size))
		return NO_WRAP;
	/* A serial console may not know its size. */
	if (!size.ws_col)
		return DEFAULT_WIDTH;
	return size.ws_col;
}

/* A line that is being printed. */
struct line {
	FILE *out;
	int width;	/* the most characters on a line, or NO_WRAP */
	int column;	/* how many characters the line has so far */
	bool has_word;	/* the line has more than its label, so a blank precedes the next word */
};

static bool has_room_for(const struct line *line, int length)
{
	return line->width == NO_WRAP || line->column + 1 + length <= line->width;
}

/* How many characters at the start of @text must stay on one line. */
static int unbroken_length(const struct line *line, const char *text)
{
	if (line->width == NO_WRAP)
		return strlen(text);
	/* Text from the host may have a tab, which then counts as a word of one character. */
	return MAX(word_length(text), 1);
}

static void print_word(struct line *line, const char *text, int length)
{
	char *word __free(text) = or_exit(strndup(text, length));

	if (line->has_word && !has_room_for(line, length)) {
		fputs("\n" INDENT, line->out);
		line->column = strlen(INDENT);
	} else if (line->has_word) {
		fputc(' ', line->out);
		line->column++;
	}
	print_plain(line->out, word);
	line->column += length;
	line->has_word = true;
}

/* A command, and text in double quotes, are never broken, so that they can be copied. */
static void print_part(FILE *out, int width, const char *label, struct step_part part)
{
	struct line line = { .out = out, .width = width, .column = strlen(label) };
	const char *rest = part.words;

	fputs(label, out);
	while (*rest) {
		int length = unbroken_length(&line, rest);

		print_word(&line, rest, length);
		rest += length;
		rest += strspn(rest, " ");
	}
	if (part.command)
		print_word(&line, part.command, strlen(part.command));
	fputc('\n', out);
}

void print_wrapped(FILE *out, int width, const char *label, const char *text)
{
	print_part(out, width, label, (struct step_part) { .words = text });
}

void print_step(FILE *out, int width, const char *label, const struct host *host,
		const struct step *step)
{
	struct step_part parts[NR_STEP_PARTS];

	step_parts(host, step, parts);
	for (int i = 0; i < NR_STEP_PARTS; i++) {
		if (!parts[i].words)
			continue;
		print_part(out, width, label, parts[i]);
		/* Only the first part gets the label. */
		label = INDENT;
	}
}

void print_finding(FILE *out, int width, const char *label, const struct host *host,
		   const struct finding *finding)
{
	print_wrapped(out, width, label, all_sentences(finding));
	print_step(out, width, INDENT, host, &finding->step);
}
