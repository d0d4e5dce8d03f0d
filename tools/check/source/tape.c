// SPDX-License-Identifier: GPL-2.0-only
/* Asking the host, recording its answers, and playing them back. */
#include <ctype.h>
#include <err.h>
#include <sys/utsname.h>

#include "internal.h"

struct tape recorded, played;
bool replaying;
static bool recording;

void start_recording(void)
{
	recording = true;
}

bool is_recording(void)
{
	return recording;
}

void add_answer(struct tape *tape, struct answer answer)
{
	size_t room = (2 * tape->count + 1) * sizeof(answer);

	/* The room doubles at each power of two. */
	if (!(tape->count & (tape->count - 1)))
		tape->answers = or_exit(realloc(tape->answers, room));
	answer.order = tape->count;
	tape->answers[tape->count++] = answer;
}

static int by_question(const void *a, const void *b)
{
	const struct answer *first = a, *second = b;

	return compare_versions(first->question, second->question) ?: first->order - second->order;
}

void sort_answers(struct tape *tape)
{
	if (tape->count)
		qsort(tape->answers, tape->count, sizeof(*tape->answers), by_question);
}

/* The answers to one question come in their order, and the last one then stays. */
static int play(char **text, const char *question)
{
	struct answer *first = played.answers, *end = first + played.count, *answer;

	for (struct answer *above = end; first < above;) {
		answer = first + (above - first) / 2;
		if (compare_versions(answer->question, question) < 0)
			first = answer + 1;
		else
			above = answer;
	}
	if (first == end || strcmp(first->question, question)) {
		*text = or_exit(strdup(strerror(ENOENT)));
		return -ENOENT;
	}
	answer = first + first->used;
	first->used += answer + 1 < end && !strcmp(answer[1].question, question);
	*text = or_exit(strdup(answer->text));
	return answer->error;
}

/* Mail drops the blanks at the ends of lines, so nothing may depend on them. */
static void trim_lines(char *text)
{
	char *to = text;

	for (const char *from = text + strspn(text, "\n"); *from; *to++ = *from++)
		while (*from == '\n' && to > text && strchr(" \t\r", to[-1]))
			to--;
	while (to > text && isspace((unsigned char)to[-1]))
		to--;
	*to = '\0';
}

void keep_all(FILE *out, char *text, size_t length)
{
	fwrite(text, 1, length, out);
}

int ask_off_record(char **text, sift_fn *sift, const char *question, fetch_fn *fetch,
		   const void *arg)
{
	size_t length, kept;
	FILE *out;
	int error;

	if (replaying) {
		char *real __free(text) = resolve_aliases(question);

		return play(text, real);
	}

	out = or_exit(open_memstream(text, &length));
	error = fetch(out, arg);
	if (error && !ftell(out))
		fputs(strerror(-error), out);
	fclose(out);
	if (sift && !error) {
		char *whole __free(text) = or_exit(*text);

		out = or_exit(open_memstream(text, &kept));
		sift(out, whole, length);
		fclose(out);
	}
	trim_lines(or_exit(*text));
	return error;
}

/*
 * For a report, the reader too gets only what may go into it. So no other text can reach the
 * report's verdict or a later question, and a replay starts from the very same answers.
 */
int ask(char **text, sift_fn *sift, const char *question, fetch_fn *fetch, const void *arg)
{
	int error = ask_off_record(text, sift, question, fetch, arg);
	char *public;

	if (!recording)
		return error;

	public = filter_answer(question, *text);
	if (!public) {
		warnx("internal error: \"%s\" is not on the list of what a report may hold", question);
		free(*text);
		*text = or_exit(strdup(strerror(ENOENT)));
		return -ENOENT;
	}
	if (error && !strcmp(*text, strerror(-error))) {
		free(public);
		public = or_exit(strdup(*text));
	} else if (error && !public[0]) {
		free(public);
		public = or_exit(strdup(LEFT_OUT));
	}
	free(*text);
	*text = or_exit(strdup(public));
	add_answer(&recorded, (struct answer) {
		.question = or_exit(strdup(question)),
		.text = public,
		.error = error,
	});
	return error;
}

static int fetch_number(FILE *out, const void *number)
{
	fprintf(out, "%ld", *(const long *)number);
	return 0;
}

long own_number(const char *name, long value)
{
	char *text __free(text) = NULL;

	ask(&text, NULL, name, fetch_number, &value);
	return parse_number(text) == NOT_KNOWN ? 0 : parse_number(text);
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
	char *text;

	ask(&text, NULL, "uname -r", fetch_release, NULL);
	return text;
}
