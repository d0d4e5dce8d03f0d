// SPDX-License-Identifier: GPL-2.0-only
/* The domains and their caps, from xl's tables. */
#include <ctype.h>

#include "internal.h"

#define MAX_DOMAINS	0x7ff0

/* A name may have blanks, so the columns are counted from the end. */
static char *last_words(char *line, int count)
{
	char *at = strchr(line, '\0');

	while (count--) {
		while (at > line && isspace((unsigned char)at[-1]))
			at--;
		while (at > line && !isspace((unsigned char)at[-1]))
			at--;
	}
	return at;
}

void keep_last_words(FILE *out, char *text, int count)
{
	for_each_line(line, text)
		if (isdigit((unsigned char)*last_words(line, count)))
			fprintf(out, "%s\n", last_words(line, count));
}

static struct domain *domain_of(struct host *host, unsigned int id)
{
	static struct domain domains[MAX_DOMAINS];

	host->domains = domains;
	while (id < MAX_DOMAINS && host->nr_domains <= (int)id)
		domains[host->nr_domains++] = (struct domain) { .exists = false };
	return id < MAX_DOMAINS ? &domains[id] : NULL;
}

/* The id, the memory, the vCPUs, the state and the time; then the name, but not in a report. */
static void keep_list(FILE *out, char *text, size_t length __always_unused)
{
	strsep(&text, "\n");
	for_each_line(line, text) {
		char *figures = last_words(line, 5);
		int name = is_recording() ? 0 : figures - line;

		if (*line)
			fprintf(out, "%s %.*s\n", isdigit((unsigned char)*figures) ? figures : "?",
				name, line);
	}
}

/* A line that is not understood may be a guest, which would make waking parked threads unsafe. */
char *list_domains(struct host *host)
{
	char *text, state[WORD_SIZE];
	bool understood = true;
	unsigned int id;
	float time;
	int name;

	for (int i = 0; i < host->nr_domains; i++)
		host->domains[i].exists = false;
	if (run_tool(&text, keep_list, "xl list"))
		return text;
	for_each_line(line, text) {
		understood &= sscanf(line, "%5u %*u %*u %79s %f %n", &id, state, &time,
				     &name) == 3 && domain_of(host, id);
		if (!understood)
			break;
		host->domains[id].exists = true;
		host->domains[id].stopped = state[strspn(state, "rb-")];
		snprintf(host->domains[id].name, WORD_SIZE, "%s", line + name);
	}
	free(text);
	return understood && host->domains[0].exists ? NULL :
		or_exit(strdup("the output of xl list was not understood"));
}

static void keep_caps(FILE *out, char *text, size_t length __always_unused)
{
	keep_last_words(out, text, 3);
}

/* Each command lists the domains of its own scheduler's cpupools: the id, the weight, the cap. */
void read_caps(struct host *host)
{
	static const char * const schedulers[] = { "credit", "credit2" };
	unsigned int id, weight, cap;

	for (int i = 0; i < ARRAY_SIZE(schedulers); i++) {
		char *text __free(text) = NULL;

		run_tool(&text, keep_caps, textf("xl sched-%s", schedulers[i]));
		for_each_line(line, text) {
			if (sscanf(line, "%5u %7u %7u", &id, &weight, &cap) != 3 ||
			    !domain_of(host, id))
				continue;
			host->domains[id].scheduler = schedulers[i];
			host->domains[id].weight = weight;
			host->domains[id].cap_percent = cap;
		}
	}
}
