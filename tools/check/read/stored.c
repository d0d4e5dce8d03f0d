// SPDX-License-Identifier: GPL-2.0-only
/* The lines of modprobe.d, and the words of the kernel's command line, that are for the module. */
#include <ctype.h>

#include "internal.h"

bool is_yes(const char *text, int length)
{
	return is_one_of(text, length, " y yes on t true 1 ");
}

bool is_truth(const char *text, int length)
{
	return is_yes(text, length) || is_one_of(text, length, " n no off f false 0 ");
}

bool is_our_name(const char *name)
{
	return !strcmp(name, "xen-msrshim") || !strcmp(name, "xen_msrshim");
}

/* It has our name's letters, in any order, but for two. */
static bool is_like_our_name(const char *name)
{
	char left[] = "xenmsrshim", *found;
	int wrong = strlen(left);

	for (const char *c = name; *c; c++) {
		found = strchr(left, tolower((unsigned char)*c));
		wrong += found ? -1 : !strchr("-_", *c);
		if (found)
			*found = ' ';
	}
	return wrong <= 2 || strcasestr(name, "msrshim");
}

/* Keep each line for the module, after its number. */
static void keep_our_lines(FILE *out, char *text, size_t length __always_unused)
{
	char joined[STORED_SIZE] = "", command[WORD_SIZE], module[WORD_SIZE];
	int nr = 0, first = 1;

	for_each_line(line, text) {
		int end = strcspn(line, "\r");
		bool goes_on = end && line[end - 1] == '\\';

		nr++;
		append(joined, sizeof(joined), "%.*s", end - goes_on, line);
		if (goes_on)
			continue;
		if (sscanf(joined, "%79s %79s", command, module) == 2 && *command != '#' &&
		    is_like_our_name(module))
			fprintf(out, "%d %s\n", first, joined);
		joined[0] = '\0';
		first = nr + 1;
	}
}

static void visit_file(const char *folder, const char *name, stored_fn *visit, void *arg)
{
	char command[WORD_SIZE], module[WORD_SIZE], place[LINE_SIZE], *text __free(text) = NULL;
	struct stored stored = { place, command, module, .in_file = true };
	int nr, length;

	stored.unread = strcmp(strrchr(name, '.') ?: "", ".conf");
	read_file(&text, keep_our_lines, "%s/%s", folder, name);
	for_each_line(line, text) {
		if (sscanf(line, "%9d %79s %79s %n", &nr, command, module, &length) != 3)
			continue;
		snprintf(place, sizeof(place), "line %d of %s/%s", nr, folder, plain_name(name));
		stored.words = line + length;
		visit(arg, &stored);
	}
}

/* Keep each word for the module as a line, with the value that stands apart from it, if any. */
static void keep_our_words(FILE *out, char *word, size_t length __always_unused)
{
	for (char *next; *word; word = next) {
		char *end = word + word_length(word), *dot = word + strcspn(word, ".=" BLANKS);
		char module[WORD_SIZE] = "";

		next = end + strspn(end, BLANKS);
		append(module, sizeof(module), "%.*s", (int)(dot - word), word);
		if (*dot != '.' || !is_like_our_name(module))
			continue;
		if (*next == '=' || (!memchr(word, '=', end - word) &&
				     is_truth(next, word_length(next)))) {
			next += *next == '=' ? 1 + strspn(next + 1, BLANKS) : 0;
			end = next + word_length(next);
			next = end + strspn(end, BLANKS);
		}
		fprintf(out, "%.*s\n", (int)(end - word), word);
	}
}

static void visit_command_line(stored_fn *visit, void *arg)
{
	char *text __free(text) = NULL;
	struct stored stored = { .place = "the kernel's command line", .command = "options" };

	read_file(&text, keep_our_words, "/proc/cmdline");
	for_each_line(line, text) {
		stored.module = strsep(&line, ".");
		stored.words = line;
		if (line)
			visit(arg, &stored);
	}
}

/* modprobe goes by the files' names, and of two with one name it reads only the first. */
void visit_stored(stored_fn *visit, void *arg)
{
	static const char * const folders[] = {
		"/etc/modprobe.d", "/run/modprobe.d", "/usr/local/lib/modprobe.d", "/lib/modprobe.d"
	};
	char *lists[ARRAY_SIZE(folders)], *rest[ARRAY_SIZE(folders)], *names[ARRAY_SIZE(folders)];
	const char *last = "";

	for (int i = 0; i < ARRAY_SIZE(folders); i++) {
		lists[i] = list_folder(folders[i], "*.conf|xen[-_]msrshim");
		rest[i] = lists[i];
		names[i] = strsep(&rest[i], "\n");
	}
	for (;;) {
		int first = 0;

		for (int i = 1; i < ARRAY_SIZE(folders); i++)
			if (names[i] && (!names[first] || strcmp(names[i], names[first]) < 0))
				first = i;
		if (!names[first])
			break;
		if (*names[first] && strcmp(names[first], last))
			visit_file(folders[first], names[first], visit, arg);
		last = names[first];
		names[first] = strsep(&rest[first], "\n");
	}
	for (int i = 0; i < ARRAY_SIZE(folders); i++)
		free(lists[i]);
	visit_command_line(visit, arg);
}
