// SPDX-License-Identifier: GPL-2.0-only
/* Parse a list of CPUs, as xl and Xen's log print it. */
#include "internal.h"

/* Add the CPU or the range "FIRST-LAST" at the start of @text. Return its end, or NULL. */
static const char *add_range(const char *text, size_t size, cpu_set_t *set)
{
	unsigned int first, last;
	int length;

	if (sscanf(text, "%5u%n", &first, &length) != 1)
		return NULL;
	text += length;
	if (sscanf(text, "-%5u%n", &last, &length) == 1)
		text += length;
	else
		last = first;

	for (unsigned int nr = first; nr <= last && nr < size * CHAR_BIT; nr++)
		CPU_SET_S(nr, size, set);
	return text;
}

void parse_cpu_list(const char *list, size_t size, cpu_set_t *set)
{
	const char *end;

	memset(set, 0, size);
	end = add_range(list, size, set);
	while (end && *end == ',')
		end = add_range(end + 1, size, set);
}
