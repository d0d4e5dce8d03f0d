/* SPDX-License-Identifier: GPL-2.0-only */
/* String helpers: parsing, building strings of any length, and printing untrusted text safely. */
#ifndef CHECK_TEXT_H
#define CHECK_TEXT_H

#include "host.h"

#define __printf(text, first) __attribute__((format(printf, text, first)))
#define __always_unused __attribute__((unused))
/* As in Linux: "char *name __free(text)" is freed when the variable goes out of scope. */
#define __free(what)	__attribute__((cleanup(free_##what)))

#define BLANKS		" \t\r\n"
/* An array of the given strings, followed by NULL. */
#define WORDS(...)	((const char * const []){ __VA_ARGS__, NULL })

void free_text(char **text);
/* Return @memory, which is the result of an allocation. Exit if the allocation failed. */
void *or_exit(void *memory);

/* Parse all of @text as a decimal number, or as a hex number after 0x. Else return NOT_KNOWN. */
long parse_number(const char *text);
bool starts_with(const char *text, const char *start);
/* Whether @text contains one of @words, ignoring case. */
bool has_any(const char *text, const char * const *words);
/* Whether @list has @word, ignoring case. Each listed word is between blanks, as in " y yes ". */
bool is_listed(const char *word, const char *list);
/* The length of the first word of @text. Blanks inside double quotes belong to the word. */
int word_length(const char *text);

/* Like strcmp(), but a run of digits is one number. strverscmp() differs between C libraries. */
int compare_versions(const char *a, const char *b);

/* These return a new string, which the caller frees. They exit if memory runs out. */
char *copy_text(const char *text);
char *copy_first_line(const char *text);
__printf(1, 2) char *format_text(const char *format, ...);
char *vformat_text(const char *format, va_list args);

/* Add to the end of the allocated string *@text, which may be NULL at first. */
__printf(2, 3) void add_text(char **text, const char *format, ...);
/* Like add_text(), but put @separator first, unless *@text is NULL or empty. */
__printf(3, 4) void add_separated(char **text, const char *separator, const char *format, ...);

/* Copy @text to an array of @size bytes. A text that is too long ends with "..." there. */
void store_text(char *array, size_t size, const char *text);

/* A string that is built by printing to @stream. */
struct text_buffer {
	FILE *stream;
	char *text;
	size_t length;	/* valid after close_text() */
};

/* Start an empty string, and return the stream to print to. @buffer must not move afterwards. */
FILE *open_text(struct text_buffer *buffer);
/* Close the stream and return the string, which the caller frees. */
char *close_text(struct text_buffer *buffer);

/*
 * Return a new string that lists the ascending @numbers, like "0-3, 8" or "1, 3, ..., 63". It
 * takes at most @max_size bytes. A list that would be longer ends like "and 12 more".
 */
char *format_numbers(const int *numbers, int count, size_t max_size);

/* Return a new string that names the LIMIT_ bits in @limits, like "overheating, PROCHOT". */
char *limit_names(long limits);
/* Like limit_names(), for a CPU whose temperature is too low to speak of overheating. */
char *limit_names_while_cool(long limits);

struct named_msr {
	unsigned int msr;
	const char *name;
};

/* The MSRs that the driver knows by name. The last entry has no name. */
extern const struct named_msr named_msrs[];

/* Return the name of @msr, or NULL if the driver has no name for it. */
const char *msr_name(unsigned int msr);

/* Print @text as a quoted string that is valid both in JSON and as a Prometheus label. */
void print_quoted(FILE *out, const char *text);
/* Print @text so that it stays on one line, for a terminal or a monitoring plugin. */
void print_plain(FILE *out, const char *text);

#endif
