/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of modprobe.d, and the words of the kernel's command line, that are for the module. */
#ifndef CHECK_STORED_H
#define CHECK_STORED_H

#include <stdbool.h>

#define BLANKS	" \t\r\n"

struct stored {
	const char *place;
	const char *command;	/* "options", "blacklist" or the like */
	const char *module;	/* as it was spelt */
	const char *words;
	bool in_file;
	bool unread;		/* modprobe reads only files whose names end in .conf */
};

typedef void stored_fn(void *arg, const struct stored *line);

/* In the order in which modprobe joins them. Lines with a misspelt module are among them. */
void visit_stored(stored_fn *visit, void *arg);
bool is_our_name(const char *name);
/* Blanks in double quotes belong to the word. */
int word_length(const char *text);
/* Whether the @length characters of @text are one of @words, each of which is between blanks. */
bool is_one_of(const char *text, int length, const char *words);
bool is_yes(const char *text, int length);
bool is_truth(const char *text, int length);

#endif
