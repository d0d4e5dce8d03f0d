// SPDX-License-Identifier: GPL-2.0-only
/* A table with a line for each pCPU or, on a large host, for each group of similar pCPUs. */
#include "internal.h"

/* This many lines still fit a terminal together with the verdict. More pCPUs are grouped. */
#define MAX_SINGLE_ROWS	16
/* Two speeds are similar if they differ by no more than this share of the first. */
#define SIMILAR_RATIO	0.2

/* Widths in characters: of one pCPU's number, of a group's list of numbers, and of a state. */
#define NUMBER_WIDTH	4
#define LIST_WIDTH	20
#define STATE_WIDTH	11

/* Room for a list of @count pCPU numbers with their commas, so that none is left out. */
#define LIST_SIZE(count)	(8 * (count) + LINE_SIZE)

/* A table that is being printed. */
struct table {
	FILE *out;
	const struct host *host;
	const struct row *rows;		/* one for each pCPU, in the order of host->pcpus */
	const struct column *columns;
	bool grouped;			/* similar pCPUs share a line */
};

/* The rows that share a line. */
struct group {
	int count;
	int *members;			/* indexes into table->rows, in rising order */
};

struct row *new_rows(const struct host *host)
{
	/* calloc() may return NULL for a size of 0. */
	return or_exit(calloc(host->nr_pcpus + 1, sizeof(struct row)));
}

void free_rows(const struct host *host, struct row *rows)
{
	for (int i = 0; i < host->nr_pcpus; i++)
		free(rows[i].remark);
	free(rows);
}

long whole_degrees(long millidegrees)
{
	if (millidegrees == NOT_KNOWN)
		return NOT_KNOWN;
	return millidegrees / 1000;
}

static bool speeds_are_similar(long a, long b)
{
	if (a == NOT_KNOWN || b == NOT_KNOWN)
		return a == b;
	return labs(a - b) <= a * SIMILAR_RATIO;
}

static bool rows_are_similar(const struct table *table, const struct row *a, const struct row *b)
{
	for (int i = 0; i < NR_COLUMNS; i++)
		if (table->columns[i].is_speed && !speeds_are_similar(a->numbers[i], b->numbers[i]))
			return false;
	return a->state == b->state && a->kind == b->kind && !strcmp(a->remark, b->remark);
}

/* Start a line with the first @length characters of @pcpus, and with @state. */
static void print_first_cells(const struct table *table, const char *pcpus, int length,
			      const char *state)
{
	if (table->grouped)
		fprintf(table->out, "%-*.*s", LIST_WIDTH, length, pcpus);
	else
		fprintf(table->out, "%*.*s", NUMBER_WIDTH, length, pcpus);
	fprintf(table->out, "  %-*s  ", STATE_WIDTH, state);
}

static void print_cell(const struct table *table, const struct column *column, const char *text)
{
	int width = table->grouped ? column->grouped_width : column->width;

	fprintf(table->out, " %*s", width, text);
}

/* Print the group's number in the column at @index, or the range of its numbers. */
static void print_range(const struct table *table, const struct group *group, int index)
{
	char *text __free(text) = NULL;
	const struct column *column = &table->columns[index];
	long least = NOT_KNOWN;
	long most = NOT_KNOWN;

	for (int i = 0; i < group->count; i++) {
		long value = table->rows[group->members[i]].numbers[index];

		least = least_known(least, value);
		most = greatest_known(most, value);
	}

	if (most == NOT_KNOWN)
		text = copy_text("-");
	else if (least == most)
		text = format_text("%ld%s", most, column->unit);
	else
		text = format_text("%ld-%ld%s", least, most, column->unit);
	print_cell(table, column, text);
}

/* How many characters of @list fit the first column. A longer list is broken at a blank. */
static int fitting_length(const char *list)
{
	int length = strnlen(list, LIST_WIDTH + 1);

	if (length <= LIST_WIDTH)
		return length;
	length = LIST_WIDTH;
	while (list[length] != ' ')
		length--;
	return length;
}

/* The numbers of the group's pCPUs, like "0-3, 8". The caller frees the list. */
static char *list_pcpus(const struct table *table, const struct group *group)
{
	int numbers[group->count];

	for (int i = 0; i < group->count; i++)
		numbers[i] = table->host->pcpus[group->members[i]].nr;
	return format_numbers(numbers, group->count, LIST_SIZE(group->count));
}

static void print_group(const struct table *table, const struct group *group)
{
	char *list __free(text) = list_pcpus(table, group);
	const struct row *first = &table->rows[group->members[0]];
	int length = fitting_length(list);
	const char *rest = list;

	print_first_cells(table, list, length, state_names[first->state]);
	for (int i = 0; i < NR_COLUMNS; i++)
		if (table->columns[i].title)
			print_range(table, group, i);
	if (first->remark[0])
		fprintf(table->out, "  %s", first->remark);
	fputc('\n', table->out);

	/* A long list of pCPUs goes on in the first column of further lines. */
	while (rest[length]) {
		rest += length + 1;
		length = fitting_length(rest);
		fprintf(table->out, "%.*s\n", length, rest);
	}
}

/* Move the first row of @left, and each row that is similar to it, into @group. */
static void take_group(const struct table *table, struct group *left, struct group *group)
{
	const struct row *first = &table->rows[left->members[0]];
	int kept = 0;

	group->members[0] = left->members[0];
	group->count = 1;
	for (int i = 1; i < left->count; i++) {
		int member = left->members[i];

		if (rows_are_similar(table, first, &table->rows[member]))
			group->members[group->count++] = member;
		else
			left->members[kept++] = member;
	}
	left->count = kept;
}

/* Each group takes one pass over the rows. The number of groups does not grow with the host. */
static void print_grouped_rows(const struct table *table)
{
	int count = table->host->nr_pcpus;
	int left_members[count];
	int group_members[count];
	struct group left = { .count = count, .members = left_members };
	struct group group = { .members = group_members };

	for (int i = 0; i < count; i++)
		left.members[i] = i;
	while (left.count > 0) {
		take_group(table, &left, &group);
		print_group(table, &group);
	}
}

static void print_single_rows(const struct table *table)
{
	for (int i = 0; i < table->host->nr_pcpus; i++) {
		struct group single = { .count = 1, .members = &i };

		print_group(table, &single);
	}
}

static void print_titles(const struct table *table)
{
	const char *title = table->grouped ? "pCPUs" : "pCPU";

	print_first_cells(table, title, strlen(title), "STATE");
	for (int i = 0; i < NR_COLUMNS; i++)
		if (table->columns[i].title)
			print_cell(table, &table->columns[i], table->columns[i].title);
	fputs("  REMARK\n", table->out);
}

void print_rows(FILE *out, const struct host *host, const struct row *rows,
		const struct column columns[NR_COLUMNS], bool verbose)
{
	const struct table table = {
		.out = out,
		.host = host,
		.rows = rows,
		.columns = columns,
		.grouped = !verbose && host->nr_pcpus > MAX_SINGLE_ROWS,
	};

	print_titles(&table);
	if (table.grouped)
		print_grouped_rows(&table);
	else
		print_single_rows(&table);
}
