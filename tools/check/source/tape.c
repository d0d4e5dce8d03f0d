// SPDX-License-Identifier: GPL-2.0-only
/* Asking the host, recording its answers, and playing them back. */
#include <ctype.h>
#include <sys/utsname.h>

#include "internal.h"

struct tape tape;

void start_recording(void)
{
	tape.mode = RECORDING;
}

bool is_recording(void)
{
	return tape.mode == RECORDING;
}

void add_answer(struct answer answer)
{
	size_t room = (2 * tape.count + 1) * sizeof(answer);

	/* The room doubles at each power of two. */
	if (!(tape.count & (tape.count - 1)))
		tape.answers = or_exit(realloc(tape.answers, room));
	answer.order = tape.count;
	tape.answers[tape.count++] = answer;
}

static int by_question(const void *a, const void *b)
{
	const struct answer *first = a, *second = b;

	return strverscmp(first->question, second->question) ?: first->order - second->order;
}

void sort_answers(void)
{
	if (tape.count)
		qsort(tape.answers, tape.count, sizeof(*tape.answers), by_question);
}

/* The answers to one question come in their order, and the last one then stays. */
static int play(char **text, const char *question)
{
	struct answer *first = tape.answers, *end = first + tape.count, *answer;

	for (struct answer *above = end; first < above;) {
		answer = first + (above - first) / 2;
		if (strverscmp(answer->question, question) < 0)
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

int ask(char **text, sift_fn *sift, const char *question, fetch_fn *fetch, const void *arg)
{
	size_t length, kept;
	FILE *out;
	int error;

	if (tape.mode == REPLAYING)
		return play(text, question);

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
	if (tape.mode == RECORDING)
		add_answer((struct answer) {
			or_exit(strdup(question)), or_exit(strdup(*text)), error, sift, 0, 0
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

	ask(&text, keep_all, "uname -r", fetch_release, NULL);
	return text;
}
