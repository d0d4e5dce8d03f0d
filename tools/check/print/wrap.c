// SPDX-License-Identifier: GPL-2.0-only
/* Findings and steps as lines that fit a terminal. */
#include <sys/ioctl.h>

#include "internal.h"

#define DEFAULT_WIDTH	80

int width_of(FILE *out)
{
	struct winsize size;

	if (ioctl(fileno(out), TIOCGWINSZ, &size))
		return 0;
	/* A serial console may not know its size. */
	return size.ws_col ?: DEFAULT_WIDTH;
}

/* A line that is being printed. */
struct line {
	FILE *out;
	int width, column;
	bool has_word;
};

static void print_word(struct line *line, const char *text, int length)
{
	char *word __free(text) = or_exit(strndup(text, length));

	if (line->has_word && line->width && line->column + 1 + length > line->width) {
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

/* Neither the command nor words in double quotes are broken, so that they can be copied. */
static void print_part(FILE *out, int width, const char *label, struct step_part part)
{
	struct line line = { .out = out, .width = width, .column = strlen(label) };

	fputs(label, out);
	for (const char *at = part.words; *at; at += strspn(at, " ")) {
		/* Text from outside may have a tab, which is then a word of its own. */
		int length = width ? MAX(word_length(at), 1) : (int)strlen(at);

		print_word(&line, at, length);
		at += length;
	}
	if (part.command)
		print_word(&line, part.command, strlen(part.command));
	fputc('\n', out);
}

void print_wrapped(FILE *out, int width, const char *label, const char *text)
{
	print_part(out, width, label, (struct step_part) { .words = text });
}

bool print_step(FILE *out, int width, const char *label, const struct host *host,
		const struct step *step)
{
	struct step_part parts[NR_STEP_PARTS];
	bool printed = false;

	step_parts(host, step, parts);
	for (int i = 0; i < NR_STEP_PARTS; i++) {
		if (!parts[i].words)
			continue;
		print_part(out, width, printed ? INDENT : label, parts[i]);
		printed = true;
	}
	return printed;
}

void print_finding(FILE *out, int width, const char *label, const struct host *host,
		   const struct finding *finding)
{
	print_wrapped(out, width, label, all_sentences(finding));
	print_step(out, width, INDENT, host, &finding->step);
}
