// SPDX-License-Identifier: GPL-2.0-only
/* What modprobe.d, modules-load.d and the kernel's command line say about the module. */
#include "internal.h"
#include "pool.h"

#define COMMAND_LINE	"the kernel's command line"
#define MAX_FOLDERS	5
/* Far more lines than any host has. A report from a stranger may have any number. */
#define MAX_STORED	256
#define UNIT_LINKS	"/etc/systemd/system/multi-user.target.wants"

/* The sift of the command line puts each word that blocks or loads the module in this form. */
#define BLOCKING_WORD	"module_blacklist=xen_msrshim"
#define LOADING_WORD	"modules_load=xen_msrshim"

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
	if (host->nr_stored == MAX_STORED)
		return;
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

/* An "install" line runs a command in place of the load. Most such commands do nothing. */
static bool blocks_loading(const char *command, const char *rest)
{
	if (!strcmp(command, "install"))
		return has_any(rest, WORDS("/bin/false", "/bin/true"));
	return !strcmp(command, "blacklist");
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
		else if (is_our_name(module) && blocks_loading(command, line + rest))
			add_stored(host, STORED_BLOCK, place, line + start, "");
	}
}

/* A list of modules has one name a line. In /etc/modules, settings may follow it. */
static void keep_our_name(FILE *out, char *text, size_t length __always_unused)
{
	char module[WORD_SIZE];

	for_each_line(line, text)
		if (sscanf(line, "%79s", module) == 1 && is_our_name(module))
			fprintf(out, "%s\n", module);
}

static void read_module_list(struct host *host, const char *folder, const char *name)
{
	char *text __free(text) = NULL;

	if (!read_file(&text, keep_our_name, "%s/%s", folder, name) && text[0])
		add_stored(host, STORED_LOAD, folder, text, "");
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

/* Whether @word is one of the @keys, then "=", and then a list that has the module. */
static bool lists_us(const char *word, const char *keys)
{
	char *copy __free(text) = or_exit(strdup(word));
	char *rest = copy;
	const char *key = strsep(&rest, "="), *module;

	if (!is_one_of(key, strlen(key), keys))
		return false;
	while ((module = strsep(&rest, ",")))
		if (is_our_name(module))
			return true;
	return false;
}

/* Keep each word that is about the module, on a line of its own. */
static void keep_our_words(FILE *out, char *text, size_t length __always_unused)
{
	for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
		const char *word = formatted("%.*s", word_length(text), text);
		int name_length = strcspn(word, ".=");
		const char *name = formatted("%.*s", name_length, word);

		if (lists_us(word, " modprobe.blacklist module_blacklist "))
			fputs(BLOCKING_WORD "\n", out);
		else if (lists_us(word, " modules_load modules-load "))
			fputs(LOADING_WORD "\n", out);
		else if (word[name_length] == '.' && is_like_our_name(name))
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

		if (!strcmp(word, BLOCKING_WORD))
			add_stored(host, STORED_BLOCK, COMMAND_LINE, word, "");
		else if (!strcmp(word, LOADING_WORD))
			add_stored(host, STORED_LOAD, COMMAND_LINE, word, "");
		else if (line)
			add_stored(host, kind_of_options(module), COMMAND_LINE, word, line);
	}
}

void read_stored(struct host *host)
{
	read_folders(host, WORDS("/etc/modprobe.d", "/run/modprobe.d", "/usr/local/lib/modprobe.d",
				 "/usr/lib/modprobe.d", "/lib/modprobe.d"), read_modprobe_file);
	read_command_line(host);
}

void read_next_boot(struct host *host)
{
	char *unit __free(text) = list_folder(UNIT_LINKS, "xen-msrshim-parked.service");

	host->setup.parked_unit_enabled = unit[0];
	host->setup.configuration_seen = !try_access(F_OK, "/etc/os-release") ||
					 !try_access(F_OK, "/usr/lib/modules-load.d");
	/* The folder in /run is left out, since a reboot empties it. */
	read_folders(host, WORDS("/etc/modules-load.d", "/usr/local/lib/modules-load.d",
				 "/usr/lib/modules-load.d", "/lib/modules-load.d"),
		     read_module_list);
	read_module_list(host, "/etc", "modules");
}
