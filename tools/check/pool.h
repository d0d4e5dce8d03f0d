/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An allocator for memory that lasts until the program exits. A run makes one verdict, so its
 * findings and their sentences are never freed one by one. The live view (--interval) can run
 * for ever, so its loop must not allocate here.
 */
#ifndef CHECK_POOL_H
#define CHECK_POOL_H

#include "text.h"

/* Return @size bytes that are filled with zeros. Exit if memory runs out. */
void *pool_alloc(size_t size);

/* Free every allocation. This is for a test program that makes many verdicts. */
void pool_release(void);

/* Return @array, which has @count items, or a larger copy, with room for one more item. */
void *pool_grow(void *array, int count, size_t item_size);

/* Like asprintf(), but return the string, which the caller does not free. */
__printf(1, 2) const char *formatted(const char *format, ...);
const char *vformatted(const char *format, va_list args);

/* Concatenate the three strings. If @first or @second is NULL, return just the other. */
const char *joined(const char *first, const char *separator, const char *second);

#endif
