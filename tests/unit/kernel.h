/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of Linux as the pure files use, so that they compile on the host. */
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <asm/types.h>

#define u8 __u8
#define u32 __u32
#define u64 __u64
#define BIT(n) (0x1UL << (n))
#define U32_MAX 0xffffffffU
#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#define check_add_overflow __builtin_add_overflow
#define check_mul_overflow __builtin_mul_overflow

static inline bool strstarts(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static inline bool sysfs_streq(const char *text, const char *word)
{
	return strstarts(text, word) && strstarts("\n", text + strlen(word));
}

static inline int scnprintf(char *buf, size_t size, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(buf, size, format, args);
	va_end(args);
	return strlen(buf);
}

static inline void strscpy(char *to, const char *from, size_t size)
{
	snprintf(to, size, "%s", from);
}

static inline int kstrtouint(const char *text, unsigned int base, unsigned int *result)
{
	char *end;
	unsigned long value = strtoul(text, &end, base);

	*result = value;
	return isdigit(*text) && value == *result && sysfs_streq(end, "") ? 0 : -EINVAL;
}
