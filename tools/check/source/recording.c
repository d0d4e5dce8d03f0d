// SPDX-License-Identifier: GPL-2.0-only
/* A list of answers: adding to it for a report, and looking answers up for a replay. */
#include "internal.h"

#define FIRST_CAPACITY	64

void add_answer(struct recording *recording, char *query, char *text, int error)
{
	if (recording->count == recording->capacity) {
		size_t size;

		recording->capacity = MAX(2 * recording->capacity, FIRST_CAPACITY);
		size = recording->capacity * sizeof(*recording->answers);
		recording->answers = or_exit(realloc(recording->answers, size));
	}
	recording->answers[recording->count] = (struct answer) {
		.query = query,
		.text = text,
		.error = error,
		.order = recording->count,
	};
	recording->count++;
}

static int compare_answers(const void *a, const void *b)
{
	const struct answer *first = a;
	const struct answer *second = b;
	int order = compare_versions(first->query, second->query);

	if (order)
		return order;
	return first->order - second->order;
}

void sort_answers(struct recording *recording)
{
	if (!recording->count)
		return;
	qsort(recording->answers, recording->count, sizeof(*recording->answers), compare_answers);
}

/* Binary search for the index of the first answer that does not sort before @query. */
static int find_first(const struct recording *recording, const char *query)
{
	int low = 0;
	int high = recording->count;

	while (low < high) {
		int middle = low + (high - low) / 2;

		if (compare_versions(recording->answers[middle].query, query) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_answer_to(const struct recording *recording, int index, const char *query)
{
	return index < recording->count && !strcmp(recording->answers[index].query, query);
}

const struct answer *next_answer(struct recording *recording, const char *query)
{
	int first = find_first(recording, query);
	int index;

	if (!is_answer_to(recording, first, query))
		return NULL;
	index = first + recording->answers[first].next;
	if (is_answer_to(recording, index + 1, query))
		recording->answers[first].next++;
	return &recording->answers[index];
}
