/* SPDX-License-Identifier: GPL-2.0-only */
/* Making text, and keeping text from outside harmless. */
#ifndef CHECK_TEXT_H
#define CHECK_TEXT_H

#include "host.h"

#define __printf(text, first) __attribute__((format(printf, text, first)))
#define __always_unused __attribute__((unused))
/* On a pointer to text: free that when it goes out of scope. */
#define __free(what)	__attribute__((cleanup(free_##what)))

#define BLANKS		" \t\r\n"
#define WORDS(...)	((const char * const []){ __VA_ARGS__, NULL })

/* Declares @line, and cuts @text up. */
#define for_each_line(line, text) \
	for (char *line##_rest = (text), *(line); ((line) = strsep(&line##_rest, "\n"));)

void free_text(char **text);
/* Returns @memory, unless there was none to be had. */
void *or_exit(void *memory);

/* Decimal or 0x, or else NOT_KNOWN. */
long parse_number(const char *text);
/* Whether @text has one of @words, in any case. */
bool has_any(const char *text, const char * const *words);
/* Whether the @length characters of @text are one of @words, each of which is between blanks. */
bool is_one_of(const char *text, int length, const char *words);

/* Like strcmp(), but a run of digits is one number. strverscmp() differs between C libraries. */
int compare_versions(const char *a, const char *b);

/* A new string of any length, which the caller frees. */
__printf(1, 2) char *format_text(const char *format, ...);
char *vformat_text(const char *format, va_list args);

/* Add to the string in @buffer. What does not fit is cut off. Returns @buffer. */
__printf(3, 4) char *append(char *buffer, size_t size, const char *format, ...);

/* The same, after @separator unless the string is empty. */
#define append_after(separator, buffer, size, format, ...) \
	append(buffer, size, "%s" format, (buffer)[0] ? separator : "", ##__VA_ARGS__)
/* A new string of up to TEXT_SIZE bytes, which lasts until the end of the block. */
#define NEW_TEXT	((char [TEXT_SIZE]) { "" })
#define textf(...)	append(NEW_TEXT, TEXT_SIZE, __VA_ARGS__)

/*
 * Add rising @numbers, like "0-3, 8" or "1, 3, ..., 63". A list that does not fit ends with
 * how many are left out.
 */
void append_numbers(char *buffer, size_t size, const int *numbers, int count);

/* Blanks in double quotes belong to the word. */
int word_length(const char *text);
bool starts_with(const char *text, const char *start);

struct named_msr {
	unsigned int msr;
	const char *name;
};

/* The MSRs that the driver knows by name. The last entry has no name. */
extern const struct named_msr named_msrs[];

/* Return the name of @msr, or NULL if the driver has no name for it. */
const char *msr_name(unsigned int msr);

/* Add the names of the LIMIT_ bits in @limits. */
void append_limits(char *buffer, size_t size, long limits, bool cool);

/* Print @text as a string that both JSON and Prometheus take. */
void print_quoted(FILE *out, const char *text);
/* Print @text so that it stays on one line, for a terminal or a monitoring plugin. */
void print_plain(FILE *out, const char *text);

#endif
