// SPDX-License-Identifier: GPL-2.0-only
/* The lines of modprobe.d, and the words of the kernel's command line, that are for the module. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "stored.h"

int word_length(const char *text)
{
	int length = 0;

	for (bool quoted = false; text[length] && (quoted || !strchr(BLANKS, text[length]));)
		quoted ^= text[length++] == '"';
	return length;
}

bool is_one_of(const char *text, int length, const char *words)
{
	char word[WORD_SIZE];

	snprintf(word, sizeof(word), " %.*s ", length, text);
	return strcasestr(words, word);
}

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

static void visit_file(const char *path, stored_fn *visit, void *arg)
{
	char text[STORED_SIZE], place[LINE_SIZE], *tail;
	struct stored line = { .place = place, .in_file = true };
	FILE *file = fopen(path, "re");
	size_t used = 0;

	line.unread = strcmp(strrchr(path, '.'), ".conf");
	for (int nr = 1; file && fgets(text + used, sizeof(text) - used, file); nr++) {
		if (!used)
			snprintf(place, sizeof(place), "line %d of %s", nr, without_root(path));
		used += strcspn(text + used, "\r\n");
		/* A line that ends in a backslash goes on in the next. */
		if (used && text[used - 1] == '\\') {
			used--;
			continue;
		}
		text[used] = '\0';
		used = 0;
		line.command = strtok_r(text, BLANKS, &tail);
		line.module = line.command ? strtok_r(NULL, BLANKS, &tail) : NULL;
		line.words = tail + strspn(tail, BLANKS);
		if (line.module && *line.command != '#' && is_like_our_name(line.module))
			visit(arg, &line);
	}
	if (file)
		fclose(file);
}

/* Each word about the module is a line, with the value that stands apart from it, if any. */
static void visit_command_line(stored_fn *visit, void *arg)
{
	struct stored line = { .place = "the kernel's command line", .command = "options" };
	char text[STORED_SIZE], *word = text;

	read_line(host_path("/proc/cmdline"), text, sizeof(text));
	while (*word) {
		char *end = word + word_length(word), *dot = word + strcspn(word, ".=" BLANKS);
		char *next = end + strspn(end, BLANKS);

		if (*dot == '.') {
			if (*next == '=')
				next += 1 + strspn(next + 1, BLANKS);
			if (next > end + strspn(end, BLANKS) || end[-1] == '=' ||
			    (!memchr(word, '=', end - word) && is_truth(next, word_length(next)))) {
				end = next + word_length(next);
				next = end + strspn(end, BLANKS);
			}
			*dot = '\0';
			*end = '\0';
			line.module = word;
			line.words = dot + 1;
			if (is_like_our_name(word))
				visit(arg, &line);
		}
		word = next;
	}
}

/* modprobe goes by the files' names, and of two with one name it reads only the first. */
static int by_name(const void *a, const void *b, void *paths)
{
	int first = *(const int *)a, second = *(const int *)b;

	return strcmp(basename(((char **)paths)[first]), basename(((char **)paths)[second])) ?:
	       first - second;
}

void visit_stored(stored_fn *visit, void *arg)
{
	glob_t found = { .gl_pathc = 0 };
	const char *last = "";

	find_paths(&found, "/etc/modprobe.d/*.conf");
	find_paths(&found, "/run/modprobe.d/*.conf");
	find_paths(&found, "/usr/local/lib/modprobe.d/*.conf");
	find_paths(&found, "/lib/modprobe.d/*.conf");
	find_paths(&found, "/etc/modprobe.d/xen[-_]msrshim");

	int order[found.gl_pathc + 1];

	for (size_t i = 0; i < found.gl_pathc; i++)
		order[i] = i;
	qsort_r(order, found.gl_pathc, sizeof(*order), by_name, found.gl_pathv);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[order[i]];

		if (strcmp(basename(path), last))
			visit_file(path, visit, arg);
		last = basename(path);
	}
	globfree(&found);
	visit_command_line(visit, arg);
}
