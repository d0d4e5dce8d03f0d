/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Memory that lasts until the program exits. A run makes one verdict, so its findings and their
 * sentences are never freed one by one. The live view runs without end, and must not use this.
 */
#ifndef CHECK_POOL_H
#define CHECK_POOL_H

#include "text.h"

/* The memory is filled with zeros. */
void *pool_alloc(size_t size);

/* Free all of that memory, for a program that makes many verdicts. */
void pool_release(void);

/* Returns @array, or a larger copy of it, with room for one item more than its @count. */
void *pool_grow(void *array, int count, size_t item_size);

/* As sprintf(), for a text of any length. */
__printf(1, 2) const char *formatted(const char *format, ...);
const char *vformatted(const char *format, va_list args);

/* Returns @first, @separator and @second. If one of the two is NULL, returns the other. */
const char *joined(const char *first, const char *separator, const char *second);

#endif
