/* SPDX-License-Identifier: GPL-2.0-only */
/* Single values as people type them. Each function is pure; an error is -EINVAL or -ERANGE. */
#ifndef MSRSHIM_WORDS_H
#define MSRSHIM_WORDS_H

#include <linux/types.h>

#define MSRSHIM_EPB_WORDS "0 to 15, performance, balance-performance, normal, balance-power or power"

bool msrshim_is_blank(const char *text);
int msrshim_parse_bool(const char *text, bool *value);
int msrshim_parse_number(const char *text, unsigned int base, unsigned int *value);
int msrshim_parse_epb(const char *text);

#endif
