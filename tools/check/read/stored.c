// SPDX-License-Identifier: GPL-2.0-only
/* The lines of modprobe.d, and the words of the kernel's command line, that are for the module. */
#include "internal.h"
#include "pool.h"

#define COMMAND_LINE	"the kernel's command line"
#define MAX_FOLDERS	5

typedef void file_reader(struct host *host, const char *folder, const char *name);

static bool is_our_name(const char *name)
{
	return !strcmp(name, "xen-msrshim") || !strcmp(name, "xen_msrshim");
}

static bool is_like_our_name(const char *name)
{
	return strcasestr(name, "msrshim");
}

static void add_stored(struct host *host, enum stored_kind kind, const char *place,
		       const char *text, const char *words)
{
	host->stored = pool_grow(host->stored, host->nr_stored, sizeof(*host->stored));
	host->stored[host->nr_stored++] = (struct stored) {
		.kind = kind,
		.place = place,
		.text = formatted("%s", text),
		.words = formatted("%s", words),
	};
}

static enum stored_kind kind_of_options(const char *module)
{
	return is_our_name(module) ? STORED_OPTIONS : STORED_MISSPELT;
}

/* Keep each line for the module, after its number. A backslash joins a line to the next. */
static void keep_our_lines(FILE *out, char *text, size_t length __always_unused)
{
	char command[WORD_SIZE], module[WORD_SIZE];
	const char *continued = "";
	int nr = 0, first = 1;

	for_each_line(line, text) {
		int end = strcspn(line, "\r");

		nr++;
		if (end && line[end - 1] == '\\') {
			continued = formatted("%s%.*s", continued, end - 1, line);
			continue;
		}
		line[end] = '\0';
		if (continued[0])
			line = (char *)formatted("%s%s", continued, line);
		if (sscanf(line, "%79s %79s", command, module) == 2 && command[0] != '#' &&
		    is_like_our_name(module))
			fprintf(out, "%d %s\n", first, line);
		continued = "";
		first = nr + 1;
	}
}

static void read_modprobe_file(struct host *host, const char *folder, const char *name)
{
	char command[WORD_SIZE], module[WORD_SIZE], *text __free(text) = NULL;
	int nr, start, rest;

	read_file(&text, keep_our_lines, "%s/%s", folder, name);
	for_each_line(line, text) {
		const char *place;

		if (sscanf(line, "%9d %n%79s %79s %n", &nr, &start, command, module, &rest) != 3)
			continue;
		place = formatted("line %d of %s/%s", nr, folder, plain_name(name));
		if (!strcmp(command, "options"))
			add_stored(host, kind_of_options(module), place, line + start, line + rest);
	}
}

/*
 * Read the .conf files of @folders as modprobe and systemd do: in the order of their names, and
 * of two files with one name only the one in the earlier folder.
 */
static void read_folders(struct host *host, const char * const *folders, file_reader *read_one)
{
	char *lists[MAX_FOLDERS], *rests[MAX_FOLDERS], *names[MAX_FOLDERS];
	const char *last = "";
	int count;

	for (count = 0; folders[count]; count++) {
		lists[count] = list_folder(folders[count], "*.conf");
		rests[count] = lists[count];
		names[count] = strsep(&rests[count], "\n");
	}
	for (;;) {
		int first = -1;

		for (int i = 0; i < count; i++)
			if (names[i] && (first < 0 || strcmp(names[i], names[first]) < 0))
				first = i;
		if (first < 0)
			break;
		if (names[first][0] && strcmp(names[first], last))
			read_one(host, folders[first], names[first]);
		last = names[first];
		names[first] = strsep(&rests[first], "\n");
	}
	for (int i = 0; i < count; i++)
		free(lists[i]);
}

/* Keep each word that sets a parameter of the module, on a line of its own. */
static void keep_our_words(FILE *out, char *text, size_t length __always_unused)
{
	for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
		char *word __free(text) = or_exit(strndup(text, word_length(text)));
		size_t name_length = strcspn(word, ".=");
		char *name __free(text) = or_exit(strndup(word, name_length));

		if (word[name_length] == '.' && is_like_our_name(name))
			fprintf(out, "%s\n", word);
		text += strlen(word);
	}
}

static void read_command_line(struct host *host)
{
	char *text __free(text) = NULL;

	if (read_file(&text, keep_our_words, "/proc/cmdline"))
		return;
	for_each_line(line, text) {
		const char *word = formatted("%s", line), *module = strsep(&line, ".");

		if (line)
			add_stored(host, kind_of_options(module), COMMAND_LINE, word, line);
	}
}

void read_stored(struct host *host)
{
	read_folders(host, WORDS("/etc/modprobe.d", "/run/modprobe.d", "/usr/local/lib/modprobe.d",
				 "/usr/lib/modprobe.d", "/lib/modprobe.d"), read_modprobe_file);
	read_command_line(host);
}
