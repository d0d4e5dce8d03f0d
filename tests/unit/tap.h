/* SPDX-License-Identifier: GPL-2.0-only */
/* TAP for the C tests. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* For a property: one broken case ends the run, as a fuzzer expects. */
#define must(condition) ((condition) ? (void)0 : broken(#condition, __LINE__))

static int tap_count, tap_failed;

static inline void broken(const char *condition, int line)
{
	fprintf(stderr, "# line %d: not true: %s\n", line, condition);
	abort();
}

static inline void ok(bool good, const char *name)
{
	tap_failed += !good;
	printf("%s %d - ", good ? "ok" : "not ok", ++tap_count);
	for (; *name; name++)
		putchar(*name >= ' ' && *name != '#' ? *name : '?');
	putchar('\n');
}

static inline unsigned int seed(void)
{
	unsigned int value = getenv("SEED") ? atoi(getenv("SEED")) : 1541;

	printf("# SEED=%u\n", value);
	return value;
}

static inline int done_testing(void)
{
	printf("1..%d\n", tap_count);
	return !!tap_failed;
}
