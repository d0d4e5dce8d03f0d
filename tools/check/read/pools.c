// SPDX-License-Identifier: GPL-2.0-only
/*
 * Extract each cpupool's list of pCPUs from "xl cpupool-list -c".
 *
 * xl pads a pool's name to 19 columns, and puts no blank after a longer name. Such a name may end
 * in digits, so its line does not show where the list begins. Plain "xl cpupool-list" does show
 * the name's length, because there the columns after the name have a fixed width.
 */
#include "internal.h"

#define NAME_WIDTH	19
/* Plain "xl cpupool-list" follows the name with "%3d %9s       y       %4d". */
#define FIGURES_WIDTH	32

/* Return the line of @text with the number @row, counting from 0, or NULL. */
static const char *find_row(char *text, int row)
{
	for (int i = 0; i < row; i++)
		strsep(&text, "\n");
	return strsep(&text, "\n");
}

/* Return the list of pCPUs in @line, or NULL. Both tables have the pool in the same @row. */
static const char *list_after_long_name(const char *line, int row)
{
	char *table __free(text) = NULL;
	const char *plain_line;
	int error, name_length;

	error = run_tool_unrecorded(&table, "xl cpupool-list");
	if (error)
		return NULL;
	plain_line = find_row(table, row);
	if (!plain_line)
		return NULL;

	name_length = (int)strlen(plain_line) - FIGURES_WIDTH;
	if (name_length <= 0 || strncmp(line, plain_line, name_length))
		return NULL;
	return line + name_length;
}

static const char *find_list(const char *line, int row)
{
	if (strlen(line) < NAME_WIDTH)
		return strrchr(line, ' ');
	/* Two blanks before the list are padding. A single blank may be a part of a long name. */
	if (starts_with(line + NAME_WIDTH - 2, "  "))
		return line + NAME_WIDTH;
	return list_after_long_name(line, row);
}

static bool is_cpu_list(const char *text)
{
	return text[0] && strspn(text, "0123456789,-") == strlen(text);
}

void extract_pool_cpus(FILE *out, char *text)
{
	/* Skip the heading, which is row 0. */
	strsep(&text, "\n");
	for (int row = 1; text; row++) {
		const char *line = strsep(&text, "\n");
		const char *list = find_list(line, row);

		if (!list)
			continue;
		list += strspn(list, " ");
		if (is_cpu_list(list))
			fprintf(out, "%s\n", list);
	}
}
