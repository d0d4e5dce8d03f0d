/* SPDX-License-Identifier: GPL-2.0-only */
/* Making text, and keeping text from outside harmless. */
#ifndef CHECK_TEXT_H
#define CHECK_TEXT_H

#include <stdio.h>

#include "host.h"

#define __printf(text, first) __attribute__((format(printf, text, first)))

/* Add to the string in @buffer. What does not fit is cut off. */
__printf(3, 4) void append(char *buffer, size_t size, const char *format, ...);

/*
 * Add rising @numbers, like "0-3, 8" or "1, 3, ..., 63". A list that does not fit ends with
 * how many are left out.
 */
void append_numbers(char *buffer, size_t size, const int *numbers, int count);
/* The same for the pCPUs whose place in @chosen is true. */
void append_pcpus(char *buffer, size_t size, const struct host *host, const bool *chosen);

bool starts_with(const char *text, const char *start);

/* The register's name, or NULL. */
const char *msr_name(unsigned int msr);
/* Add its number and its name. */
void append_msr(char *buffer, size_t size, unsigned int msr);

/* Add the names of the LIMIT_ bits in @limits. */
void append_limits(char *buffer, size_t size, long limits, bool cool);

/* Print @text as a string that both JSON and Prometheus take. */
void print_quoted(FILE *out, const char *text);
/* Print @text so that it stays on one line, for a terminal or a monitoring plugin. */
void print_plain(FILE *out, const char *text);

#endif
