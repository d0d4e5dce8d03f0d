// SPDX-License-Identifier: GPL-2.0-only
/* Read what modprobe.d, modules-load.d and the kernel's command line say about the module. */
#include "internal.h"
#include "pool.h"

#define COMMAND_LINE	"the kernel's command line"
/* No host has nearly this many lines about the module, but a crafted report may have any number. */
#define MAX_STORED	256
#define UNIT_LINKS	"/etc/systemd/system/multi-user.target.wants"

/* extract_module_words() puts each word that blocks or loads the module into one of these forms. */
#define BLOCKING_WORD	"module_blacklist=xen_msrshim"
#define LOADING_WORD	"modules_load=xen_msrshim"

typedef void file_reader(struct host *host, const char *folder, const char *name);

/* A position in the sorted list of one folder's files. */
struct listing {
	char *names;		/* the whole list, to be freed */
	const char *current;	/* the next file to read, or NULL at the end */
	char *rest;		/* the names after @current */
};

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

/*
 * Take the next line off *@text, joined with any lines that a backslash continues it on. Return it
 * as a new string, and add the number of lines taken to *@nr_lines. If the text ends in a
 * backslash, the result is empty.
 */
static char *next_joined_line(char **text, int *nr_lines)
{
	char *whole __free(text) = NULL;

	while (*text) {
		const char *line = strsep(text, "\n");
		int length = strcspn(line, "\r");

		(*nr_lines)++;
		if (length == 0 || line[length - 1] != '\\')
			return format_text("%s%.*s", whole ? whole : "", length, line);
		add_text(&whole, "%.*s", length - 1, line);
	}
	return copy_text("");
}

/* Keep each line of a modprobe.d file that is about the module, after its line number. */
static void extract_module_lines(FILE *out, char *text)
{
	int nr_lines = 0;

	while (text) {
		char *line __free(text) = NULL;
		int line_number = nr_lines + 1;
		char command[WORD_SIZE], module[WORD_SIZE];

		line = next_joined_line(&text, &nr_lines);
		if (sscanf(line, "%79s %79s", command, module) != 2)
			continue;
		if (command[0] != '#' && is_like_our_name(module))
			fprintf(out, "%d %s\n", line_number, line);
	}
}

/* An "install" line runs a command in place of the load. /bin/false and /bin/true load nothing. */
static bool blocks_loading(const char *command, const char *arguments)
{
	if (!strcmp(command, "install"))
		return has_any(arguments, WORDS("/bin/false", "/bin/true"));
	return !strcmp(command, "blacklist");
}

/* Parse "NUMBER COMMAND MODULE ARGUMENTS", as extract_module_lines() prints it. */
static void parse_modprobe_line(struct host *host, const char *folder, const char *name,
				const char *line)
{
	char command[WORD_SIZE], module[WORD_SIZE];
	int line_number, text_offset, arguments_offset;
	const char *place, *text, *arguments;
	int fields;

	fields = sscanf(line, "%9d %n%79s %79s %n", &line_number, &text_offset, command, module,
			&arguments_offset);
	if (fields != 3)
		return;
	place = formatted("line %d of %s/%s", line_number, folder, plain_name(name));
	text = line + text_offset;
	arguments = line + arguments_offset;

	if (!strcmp(command, "options"))
		add_stored(host, kind_of_options(module), place, text, arguments);
	else if (is_our_name(module) && blocks_loading(command, arguments))
		add_stored(host, STORED_BLOCK, place, text, "");
}

static void read_modprobe_file(struct host *host, const char *folder, const char *name)
{
	char *text __free(text) = NULL;
	char *rest;

	extract_from_file(&text, extract_module_lines, "%s/%s", folder, name);
	rest = text;
	while (rest) {
		const char *line = strsep(&rest, "\n");

		parse_modprobe_line(host, folder, name, line);
	}
}

/* A list of modules to load has one name on each line. In /etc/modules, settings may follow it. */
static void extract_module_name(FILE *out, char *text)
{
	while (text) {
		const char *line = strsep(&text, "\n");
		char module[WORD_SIZE];

		if (sscanf(line, "%79s", module) != 1)
			continue;
		if (is_our_name(module))
			fprintf(out, "%s\n", module);
	}
}

static void read_module_list(struct host *host, const char *folder, const char *name)
{
	char *text __free(text) = NULL;
	int error;

	error = extract_from_file(&text, extract_module_name, "%s/%s", folder, name);
	if (!error && text[0])
		add_stored(host, STORED_LOAD, folder, text, "");
}

static void advance(struct listing *listing)
{
	listing->current = strsep(&listing->rest, "\n");
}

/* Return the index of the first listing whose current name sorts lowest, or -1 if all ended. */
static int lowest_listing(const struct listing *listings, int count)
{
	int lowest = -1;

	for (int i = 0; i < count; i++) {
		if (!listings[i].current)
			continue;
		if (lowest < 0 || strcmp(listings[i].current, listings[lowest].current) < 0)
			lowest = i;
	}
	return lowest;
}

/*
 * Read the .conf files of the @count @folders as modprobe and systemd do: in the order of their
 * names, whatever their folder. A file hides any file of the same name in a later folder.
 */
static void read_folders(struct host *host, const char * const *folders, int count,
			 file_reader *read_one)
{
	struct listing listings[count];
	const char *previous = "";

	for (int i = 0; i < count; i++) {
		listings[i].names = list_folder(folders[i], "*.conf");
		listings[i].rest = listings[i].names;
		advance(&listings[i]);
	}
	for (;;) {
		int lowest = lowest_listing(listings, count);
		const char *name;

		if (lowest < 0)
			break;
		name = listings[lowest].current;
		if (name[0] && strcmp(name, previous))
			read_one(host, folders[lowest], name);
		previous = name;
		advance(&listings[lowest]);
	}
	for (int i = 0; i < count; i++)
		free(listings[i].names);
}

/* Whether @word is "KEY=MODULE,MODULE...", with one of the @keys, and with this module. */
static bool lists_module(const char *word, const char *keys)
{
	char *copy __free(text) = copy_text(word);
	char *rest = copy;
	const char *key = strsep(&rest, "=");

	if (!is_listed(key, keys))
		return false;
	while (rest) {
		const char *module = strsep(&rest, ",");

		if (is_our_name(module))
			return true;
	}
	return false;
}

/* Whether @word is "MODULE.PARAMETER...", for this module or one with a similar name. */
static bool sets_parameter(const char *word)
{
	char *module __free(text) = NULL;
	int length = strcspn(word, ".=");

	if (word[length] != '.')
		return false;
	module = format_text("%.*s", length, word);
	return is_like_our_name(module);
}

/* Keep each word of the kernel's command line that is about the module, on a line of its own. */
static void extract_module_words(FILE *out, char *text)
{
	text += strspn(text, BLANKS);
	while (*text) {
		char *word __free(text) = format_text("%.*s", word_length(text), text);

		if (lists_module(word, " modprobe.blacklist module_blacklist "))
			fputs(BLOCKING_WORD "\n", out);
		else if (lists_module(word, " modules_load modules-load "))
			fputs(LOADING_WORD "\n", out);
		else if (sets_parameter(word))
			fprintf(out, "%s\n", word);
		text += strlen(word);
		text += strspn(text, BLANKS);
	}
}

static void parse_command_line_word(struct host *host, const char *word)
{
	char *copy __free(text) = copy_text(word);
	char *setting = copy;
	const char *module = strsep(&setting, ".");

	if (!strcmp(word, BLOCKING_WORD))
		add_stored(host, STORED_BLOCK, COMMAND_LINE, word, "");
	else if (!strcmp(word, LOADING_WORD))
		add_stored(host, STORED_LOAD, COMMAND_LINE, word, "");
	else if (setting)
		add_stored(host, kind_of_options(module), COMMAND_LINE, word, setting);
}

static void read_command_line(struct host *host)
{
	char *text __free(text) = NULL;
	char *rest;
	int error;

	error = extract_from_file(&text, extract_module_words, "/proc/cmdline");
	if (error)
		return;
	rest = text;
	while (rest) {
		const char *word = strsep(&rest, "\n");

		parse_command_line_word(host, word);
	}
}

void read_stored(struct host *host)
{
	static const char * const folders[] = { MODPROBE_FOLDERS };

	read_folders(host, folders, ARRAY_SIZE(folders), read_modprobe_file);
	read_command_line(host);
}

void read_next_boot(struct host *host)
{
	char *unit __free(text) = list_folder(UNIT_LINKS, "xen-msrshim-parked.service");
	static const char * const folders[] = { MODULES_LOAD_FOLDERS };

	host->setup.parked_unit_enabled = unit[0] != '\0';
	host->setup.configuration_seen = file_exists("/etc/os-release") ||
					 file_exists("/usr/lib/modules-load.d");
	read_folders(host, folders, ARRAY_SIZE(folders), read_module_list);
	read_module_list(host, "/etc", "modules");
}
