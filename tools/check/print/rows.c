// SPDX-License-Identifier: GPL-2.0-only
/* A table with a row for each pCPU or, on a large host, for each group of like ones. */
#include "internal.h"

#define ALIKE_RATIO	0.2
/* For each number and its comma, with room to spare at the end. */
#define LIST_SIZE(n)	(8 * (n) + LINE_SIZE)

struct table {
	FILE *out;
	const struct host *host;
	const struct row *rows;
	const struct column *columns;
	bool grouped;
};

struct row *new_rows(const struct host *host)
{
	return or_exit(calloc(host->nr_pcpus + 1, sizeof(struct row)));
}

long whole_degrees(long temperature)
{
	return temperature == NOT_KNOWN ? NOT_KNOWN : temperature / 1000;
}

static bool speeds_alike(long a, long b)
{
	if (a == NOT_KNOWN || b == NOT_KNOWN)
		return a == b;
	return labs(a - b) <= a * ALIKE_RATIO;
}

static bool alike(const struct table *table, const struct row *a, const struct row *b)
{
	for (int i = 0; i < NR_COLUMNS; i++)
		if (table->columns[i].is_speed && !speeds_alike(a->numbers[i], b->numbers[i]))
			return false;
	return a->state == b->state && a->kind == b->kind && !strcmp(a->remark, b->remark);
}

static void print_cell(const struct table *table, int column, const char *text)
{
	const struct column *own = &table->columns[column];

	if (own->title)
		fprintf(table->out, " %*s", table->grouped ? own->grouped_width : own->width, text);
}

static void print_range(const struct table *table, int column, const int *members, int count)
{
	long least = NOT_KNOWN, most = NOT_KNOWN;
	char text[WORD_SIZE] = "";

	for (int i = 0; i < count; i++) {
		long value = table->rows[members[i]].numbers[column];

		if (value != NOT_KNOWN && (least == NOT_KNOWN || value < least))
			least = value;
		if (value > most)
			most = value;
	}
	if (least != most)
		append(text, sizeof(text), "%ld-", least);
	if (most != NOT_KNOWN)
		append(text, sizeof(text), "%ld%s", most, table->columns[column].unit);
	print_cell(table, column, text[0] ? text : "-");
}

/* How much of @list fits the first column. */
static int fitting_length(const char *list)
{
	int length = strnlen(list, LIST_WIDTH + 1);

	if (length <= LIST_WIDTH)
		return length;
	for (length = LIST_WIDTH; list[length] != ' '; length--)
		;
	return length;
}

static int first_width(const struct table *table)
{
	return table->grouped ? -LIST_WIDTH : 4;
}

/* @members are places in the host's list. */
static void print_row(const struct table *table, const int *members, int count)
{
	const struct row *first = &table->rows[members[0]];
	char list[LIST_SIZE(count)];
	const char *rest = list;
	int numbers[count];

	for (int i = 0; i < count; i++)
		numbers[i] = table->host->pcpus[members[i]].nr;
	list[0] = '\0';
	append_numbers(list, sizeof(list), numbers, count);

	fprintf(table->out, "%*.*s  %-11s  ", first_width(table), fitting_length(list), list,
		state_names[first->state]);
	for (int column = 0; column < NR_COLUMNS; column++)
		if (table->columns[column].title)
			print_range(table, column, members, count);
	fprintf(table->out, "%s%s\n", first->remark[0] ? "  " : "", first->remark);

	while (rest[fitting_length(rest)]) {
		rest += fitting_length(rest) + 1;
		fprintf(table->out, "%.*s\n", fitting_length(rest), rest);
	}
}

/* There are only so many kinds of row, however many pCPUs there are. */
static void print_groups(const struct table *table)
{
	int left = table->host->nr_pcpus, waiting[left], members[left];

	for (int i = 0; i < left; i++)
		waiting[i] = i;
	while (left > 0) {
		int count = 1, kept = 0;

		members[0] = waiting[0];
		for (int i = 1; i < left; i++) {
			if (alike(table, &table->rows[members[0]], &table->rows[waiting[i]]))
				members[count++] = waiting[i];
			else
				waiting[kept++] = waiting[i];
		}
		print_row(table, members, count);
		left = kept;
	}
}

void print_rows(FILE *out, const struct host *host, const struct row *rows,
		const struct column columns[NR_COLUMNS], bool verbose)
{
	const struct table table = {
		out, host, rows, columns, !verbose && host->nr_pcpus > MAX_SINGLE_ROWS
	};

	fprintf(out, "%*s  %-11s  ", first_width(&table), table.grouped ? "pCPUs" : "pCPU",
		"STATE");
	for (int column = 0; column < NR_COLUMNS; column++)
		print_cell(&table, column, columns[column].title);
	fputs("  REMARK\n", out);

	if (table.grouped)
		print_groups(&table);
	for (int i = 0; !table.grouped && i < host->nr_pcpus; i++)
		print_row(&table, &i, 1);
}
