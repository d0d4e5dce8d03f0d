// SPDX-License-Identifier: GPL-2.0-only
/*
 * The pCPUs of each cpupool. xl pads a pool's name to 19 columns, and puts no blank after a longer
 * one. Such a name may end in digits, so its own line cannot tell where the list begins.
 */
#include "internal.h"

#define NAME_COLUMNS	19
/* Plain "xl cpupool-list" follows the name with "%3d %9s       y       %4d". */
#define FIGURE_COLUMNS	32

/* Returns the list in @line, or NULL. Both tables have the pool in the same @row. */
static const char *after_long_name(const char *line, int row)
{
	char *table __free(text) = NULL;

	if (run_tool_for_sift(&table, "xl cpupool-list"))
		return NULL;
	for_each_line(plain, table) {
		int length = (int)strlen(plain) - FIGURE_COLUMNS;

		if (!row-- && length > 0 && !strncmp(line, plain, length))
			return line + length;
	}
	return NULL;
}

/* The second table is asked for only if the name may fill its columns. */
static const char *find_list(const char *line, int row)
{
	if (strlen(line) < NAME_COLUMNS)
		return strrchr(line, ' ');
	if (starts_with(line + NAME_COLUMNS - 2, "  "))
		return line + NAME_COLUMNS;
	return after_long_name(line, row);
}

void keep_pools(FILE *out, char *text, size_t length __always_unused)
{
	int row = 0;

	strsep(&text, "\n");
	for_each_line(line, text) {
		const char *list = find_list(line, ++row);

		if (!list)
			continue;
		list += strspn(list, " ");
		if (list[0] && !list[strspn(list, "0123456789,-")])
			fprintf(out, "%s\n", list);
	}
}
