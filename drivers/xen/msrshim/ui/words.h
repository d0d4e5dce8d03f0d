/* SPDX-License-Identifier: GPL-2.0-only */
/* Parse the value of a parameter or a sysfs file. The errors are -EINVAL and -ERANGE. */
#ifndef MSRSHIM_WORDS_H
#define MSRSHIM_WORDS_H

#include <linux/types.h>

/* What msrshim_parse_epb() accepts, for use in messages. */
#define MSRSHIM_EPB_WORDS "0 to 15, performance, balance-performance, normal, balance-power or power"

bool msrshim_is_blank(const char *text);
int msrshim_parse_bool(const char *text, bool *value);
int msrshim_parse_number(const char *text, unsigned int base, unsigned int *value);
int msrshim_parse_epb(const char *text);

#endif
