// SPDX-License-Identifier: GPL-2.0-only
/*
 * Answer a query from the host or from a report, and record the answer if a report is being made.
 * "--replay OLD --report" does both: it replays one report and records another.
 */
#include <ctype.h>
#include <err.h>
#include <sys/utsname.h>

#include "internal.h"

static bool recording;
static struct recording recorded;
/* The report that is being replayed, or NULL. */
static struct recording *replayed;

void start_recording(void)
{
	recording = true;
}

bool is_recording(void)
{
	return recording;
}

struct recording *recorded_answers(void)
{
	return &recorded;
}

void replay_from(struct recording *report)
{
	replayed = report;
}

bool is_replaying(void)
{
	return replayed;
}

static int answer_not_found(char **text)
{
	*text = copy_text(strerror(ENOENT));
	return -ENOENT;
}

static int answer_from_report(const struct query *query, char **text)
{
	char *name __free(text) = resolve_aliases(query->name);
	const struct answer *answer = next_answer(replayed, name);

	if (!answer)
		return answer_not_found(text);
	*text = copy_text(answer->text);
	return answer->error;
}

/*
 * Remove empty lines at both ends of @text, and the blanks at the end of each line. Mail drops
 * such blanks from a report, so no verdict may depend on them.
 */
static void trim_lines(char *text)
{
	char *to = text;

	for (const char *from = text + strspn(text, "\n"); *from; from++) {
		if (*from == '\n') {
			while (to > text && strchr(" \t\r", to[-1]))
				to--;
		}
		*to++ = *from;
	}
	while (to > text && isspace((unsigned char)to[-1]))
		to--;
	*to = '\0';
}

static int answer_from_host(const struct query *query, char **text)
{
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	int error;

	error = query->fetch(out, query->arg);
	if (error && ftell(out) == 0)
		fputs(strerror(-error), out);
	*text = close_text(&buffer);

	if (!error && query->extract) {
		char *whole __free(text) = *text;

		out = open_text(&buffer);
		query->extract(out, whole);
		*text = close_text(&buffer);
	}
	trim_lines(*text);
	return error;
}

int run_query_unrecorded(const struct query *query, char **text)
{
	if (is_replaying())
		return answer_from_report(query, text);
	return answer_from_host(query, text);
}

/* Return a new string with what a report may hold of an answer, or NULL for an unlisted query. */
static char *public_answer(const char *query, const char *text, int error)
{
	char *public __free(text) = filter_answer(query, text);

	if (!public)
		return NULL;
	/* The C library's own message for the error is not private. */
	if (error && !strcmp(text, strerror(-error)))
		return copy_text(text);
	if (error && !public[0])
		return copy_text(LEFT_OUT);
	return copy_text(public);
}

/*
 * While a report is made, the caller too gets only the public part of the answer. So private text
 * cannot reach the report's verdict or the name of a later query, and a replay starts from
 * exactly the same answers.
 */
int run_query(const struct query *query, char **text)
{
	char *whole __free(text) = NULL;
	char *public;
	int error;

	if (!recording)
		return run_query_unrecorded(query, text);

	error = run_query_unrecorded(query, &whole);
	public = public_answer(query->name, whole, error);
	if (!public) {
		warnx("internal error: \"%s\" is not on the list of what a report may hold",
		      query->name);
		return answer_not_found(text);
	}
	add_answer(&recorded, copy_text(query->name), public, error);
	*text = copy_text(public);
	return error;
}

static int fetch_number(FILE *out, const void *arg)
{
	const long *number = arg;

	fprintf(out, "%ld", *number);
	return 0;
}

long record_number(const char *name, long value)
{
	char *text __free(text) = NULL;
	const struct query query = { .name = name, .fetch = fetch_number, .arg = &value };
	long number;

	run_query(&query, &text);
	number = parse_number(text);
	/* A report from an older release may lack the number. */
	if (number == NOT_KNOWN)
		return 0;
	return number;
}

static int fetch_release(FILE *out, const void *unused __always_unused)
{
	struct utsname system;

	uname(&system);
	fputs(system.release, out);
	return 0;
}

char *kernel_release(void)
{
	const struct query query = { .name = "uname -r", .fetch = fetch_release };
	char *text;

	run_query(&query, &text);
	return text;
}
