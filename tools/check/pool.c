// SPDX-License-Identifier: GPL-2.0-only
/* An allocator for memory that lasts until the program exits. */
#include "pool.h"

/* Each allocation is on a list, so that pool_release() can find it. */
struct block {
	struct block *previous;
	long data[];
};

static struct block *last_block;

void *pool_alloc(size_t size)
{
	struct block *block = or_exit(calloc(1, sizeof(*block) + size));

	block->previous = last_block;
	last_block = block;
	return block->data;
}

void pool_release(void)
{
	while (last_block) {
		struct block *block = last_block;

		last_block = block->previous;
		free(block);
	}
}

void *pool_grow(void *array, int count, size_t item_size)
{
	void *larger;

	if (count == 0)
		return pool_alloc(item_size);
	/* The capacity doubles each time, so an array is full when its count is a power of two. */
	if (!powerof2(count))
		return array;
	larger = pool_alloc(2 * count * item_size);
	memcpy(larger, array, count * item_size);
	return larger;
}

const char *vformatted(const char *format, va_list args)
{
	char *text __free(text) = vformat_text(format, args);
	size_t size = strlen(text) + 1;
	char *copy = pool_alloc(size);

	memcpy(copy, text, size);
	return copy;
}

const char *formatted(const char *format, ...)
{
	const char *text;
	va_list args;

	va_start(args, format);
	text = vformatted(format, args);
	va_end(args);
	return text;
}

const char *joined(const char *first, const char *separator, const char *second)
{
	if (!first)
		return second;
	if (!second)
		return first;
	return formatted("%s%s%s", first, separator, second);
}
