// SPDX-License-Identifier: GPL-2.0-only
/* Read the domains and their caps from xl's tables. */
#include <ctype.h>

#include "internal.h"

/* Xen reserves the ids from this one on (DOMID_FIRST_RESERVED). */
#define MAX_DOMAINS	0x7ff0

/* After the name, "xl list" has the id, the memory, the number of vCPUs, the state and the time. */
#define LIST_COLUMNS	5
/* After the name, "xl sched-credit" and "xl sched-credit2" have the id, the weight and the cap. */
#define CAP_COLUMNS	3

/* A domain's name may have blanks, so columns are counted from the end of the line. */
static const char *last_columns(const char *line, int count)
{
	const char *start = line + strlen(line);

	for (int i = 0; i < count; i++) {
		while (start > line && isspace((unsigned char)start[-1]))
			start--;
		while (start > line && !isspace((unsigned char)start[-1]))
			start--;
	}
	return start;
}

void print_last_columns(FILE *out, char *table, int count)
{
	while (table) {
		const char *line = strsep(&table, "\n");
		const char *columns = last_columns(line, count);

		/* The first of these columns is a domain's id, except in a heading. */
		if (isdigit((unsigned char)columns[0]))
			fprintf(out, "%s\n", columns);
	}
}

/* Return the entry for @id, and extend @host->domains up to it. Return NULL for an invalid id. */
static struct domain *get_domain(struct host *host, unsigned int id)
{
	static struct domain domains[MAX_DOMAINS];

	host->domains = domains;
	if (id >= MAX_DOMAINS)
		return NULL;
	while (host->nr_domains <= (int)id) {
		domains[host->nr_domains] = (struct domain) { .exists = false };
		host->nr_domains++;
	}
	return &domains[id];
}

/*
 * Move each domain's name behind the other columns, or drop it if a report is being made. In a row
 * that has no id where one belongs, "?" replaces those columns.
 */
static void extract_domain_list(FILE *out, char *text)
{
	/* Skip the heading. */
	strsep(&text, "\n");
	while (text) {
		const char *line = strsep(&text, "\n");
		const char *columns = last_columns(line, LIST_COLUMNS);
		int name_length = columns - line;

		if (!line[0])
			continue;
		if (!isdigit((unsigned char)columns[0]))
			columns = "?";
		if (is_recording())
			name_length = 0;
		fprintf(out, "%s %.*s\n", columns, name_length, line);
	}
}

/* Return whether @line, from extract_domain_list(), was understood. */
static bool parse_domain(struct host *host, const char *line)
{
	struct domain *domain;
	char state[WORD_SIZE];
	unsigned int id;
	int name_offset;
	float time;

	if (sscanf(line, "%5u %*u %*u %79s %f %n", &id, state, &time, &name_offset) != 3)
		return false;
	domain = get_domain(host, id);
	if (!domain)
		return false;

	domain->exists = true;
	/* Any flag but r (running) and b (blocked) means paused, shut down, crashed or dying. */
	domain->stopped = strspn(state, "rb-") < strlen(state);
	store_text(domain->name, sizeof(domain->name), line + name_offset);
	return true;
}

/* A line that is not understood may be a guest, which would make waking parked threads unsafe. */
static bool parse_domain_list(struct host *host, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");

		if (!parse_domain(host, line))
			return false;
	}
	return host->domains[0].exists;
}

char *list_domains(struct host *host)
{
	char *text __free(text) = NULL;
	int error;

	for (int i = 0; i < host->nr_domains; i++)
		host->domains[i].exists = false;

	error = extract_from_tool(&text, extract_domain_list, "xl list");
	if (error)
		return copy_text(text);
	if (!parse_domain_list(host, text))
		return copy_text("the output of xl list was not understood");
	return NULL;
}

static void extract_caps(FILE *out, char *text)
{
	print_last_columns(out, text, CAP_COLUMNS);
}

/* "xl sched-NAME" lists only the domains in the cpupools that use that scheduler. */
static void read_scheduler_caps(struct host *host, const char *scheduler)
{
	char *command __free(text) = format_text("xl sched-%s", scheduler);
	char *text __free(text) = NULL;
	char *rest;

	extract_from_tool(&text, extract_caps, command);
	rest = text;
	while (rest) {
		const char *line = strsep(&rest, "\n");
		unsigned int id, weight, cap;
		struct domain *domain;

		if (sscanf(line, "%5u %7u %7u", &id, &weight, &cap) != 3)
			continue;
		domain = get_domain(host, id);
		if (!domain)
			continue;
		domain->scheduler = scheduler;
		domain->weight = weight;
		domain->cap_percent = cap;
	}
}

void read_caps(struct host *host)
{
	read_scheduler_caps(host, "credit");
	read_scheduler_caps(host, "credit2");
}
