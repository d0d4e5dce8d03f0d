// SPDX-License-Identifier: GPL-2.0-only
/* Lines that fit a terminal. */
#include <sys/ioctl.h>

#include "internal.h"

#define INDENT	"  "

int width_of(FILE *out)
{
	struct winsize size;

	/* A serial console may not know its size. */
	return ioctl(fileno(out), TIOCGWINSZ, &size) ? 0 : size.ws_col ?: 80;
}

/* Where the command, or the line to store, begins that ends @text; or else the end. */
static const char *command_in(const char *text)
{
	const char * const *words = WORDS("Run ", " run ", "root: ", "Write: ");
	const char *end = strchr(text, '\0'), *command = end;

	for (const char *at = text; at < end && end[-1] != '.'; at++)
		for (const char * const *word = words; *word; word++)
			if (starts_with(at, *word))
				command = at + strlen(*word);
	return command;
}

/* A command, at the end or in quotes, is never broken, so that it can be copied. */
void print_wrapped(FILE *out, int width, const char *label, const char *text)
{
	const char *command = command_in(text);
	int column = fprintf(out, "%s", label);
	char word[NOTE_SIZE];

	for (const char *at = text; *at; at += strspn(at, " ")) {
		int length = width && at < command ? word_length(at) ?: 1 : (int)strlen(at);

		if (at > text && column + 1 + length > width)
			column = fprintf(out, "\n" INDENT) - 1;
		else if (at > text)
			column += fprintf(out, " ");
		snprintf(word, sizeof(word), "%.*s", length, at);
		print_plain(out, word);
		column += length;
		at += length;
	}
	fputc('\n', out);
}
