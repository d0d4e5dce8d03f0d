// SPDX-License-Identifier: GPL-2.0-only
/* The module's settings: those in force, and the words in the stored ones that are in doubt. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define BLANKS		" \t\r\n"
#define CMDLINE_SIZE	8192

/* A line about the module. */
struct stored {
	const char *place;
	const char *command;	/* "options", "blacklist" or the like */
	char *words;		/* after the module's name */
};

typedef void stored_fn(void *arg, struct stored line);

/* A line that ends in a backslash goes on in the next. Returns how many lines were read. */
static int read_joined(FILE *file, char *line, size_t size)
{
	size_t used = 0;
	int lines = 0;

	while (used < size - 1 && fgets(line + used, size - used, file)) {
		lines++;
		used += strcspn(line + used, "\r\n");
		line[used] = '\0';
		if (!used || line[used - 1] != '\\')
			break;
		line[--used] = '\0';
	}
	return lines;
}

static void visit_file(const char *path, stored_fn *visit, void *arg)
{
	char line[CMDLINE_SIZE], place[LINE_SIZE];
	FILE *file = fopen(path, "re");

	if (!file)
		return;
	for (int nr = 1, lines; (lines = read_joined(file, line, sizeof(line))); nr += lines) {
		char *tail, *command = strtok_r(line, BLANKS, &tail);
		const char *name = command ? strtok_r(NULL, BLANKS, &tail) : NULL;

		snprintf(place, sizeof(place), "line %d of %s", nr, without_root(path));
		if (name && *command != '#' && after_name(name) && !*after_name(name))
			visit(arg, (struct stored) { place, command, tail });
	}
	fclose(file);
}

static void visit_files(const char *name, stored_fn *visit, void *arg)
{
	static const char * const folders[] = { "/etc", "/run", "/usr/local/lib", "/lib" };
	glob_t found = { .gl_pathc = 0 };

	for (int i = 0; i < ARRAY_SIZE(folders); i++) {
		char pattern[LINE_SIZE];

		snprintf(pattern, sizeof(pattern), "%s/modprobe.d/%s", folders[i], name);
		find_paths(&found, pattern);
	}
	for (size_t i = 0; i < found.gl_pathc; i++)
		visit_file(found.gl_pathv[i], visit, arg);
	globfree(&found);
}

/* Cut the first word off @text. Blanks in double quotes belong to it. */
static char *next_word(char **text)
{
	char *word = *text + strspn(*text, BLANKS), *end = word;

	for (bool quoted = false; *end && (quoted || !strchr(BLANKS, *end)); end++)
		quoted ^= *end == '"';
	*text = end + (*end != '\0');
	*end = '\0';
	return *word ? word : NULL;
}

static bool is_switch_word(const char *text)
{
	static const char * const words[] = {
		"y", "n", "yes", "no", "on", "off", "t", "f", "true", "false", "1", "0"
	};
	size_t length;

	text += *text == '"';
	length = strlen(text) - (*text && strchr(text, '\0')[-1] == '"');
	for (int i = 0; i < ARRAY_SIZE(words); i++)
		if (strlen(words[i]) == length && !strncasecmp(text, words[i], length))
			return true;
	return false;
}

/* Give the words of the kernel's command line that are ours, as modprobe.d would have them. */
static void visit_command_line(stored_fn *visit, void *arg)
{
	char line[CMDLINE_SIZE], ours[CMDLINE_SIZE] = "", *tail = line;
	const char *word, *last = "=";
	bool value_may_follow = false;

	read_line(host_path("/proc/cmdline"), line, sizeof(line));
	for (; (word = next_word(&tail)); last = word) {
		const char *setting = after_name(word);

		if (setting && *setting == '.') {
			append(ours, sizeof(ours), " %s", setting + 1);
			value_may_follow = !strchr(word, '=');
		} else if (value_may_follow &&
			   (*word == '=' || !strcmp(last, "=") || is_switch_word(word))) {
			append(ours, sizeof(ours), " %s", word);
			value_may_follow = !strcmp(word, "=");
		} else {
			value_may_follow = false;
		}
	}
	if (ours[0])
		visit(arg, (struct stored) { "the kernel's command line", "options", ours + 1 });
}

static void visit_stored(stored_fn *visit, void *arg)
{
	visit_files("*.conf", visit, arg);
	visit_command_line(visit, arg);
}

static void add_place(void *setup, struct stored line)
{
	char *places = ((struct setup *)setup)->settings;

	append(places, LINE_SIZE, "%s%s", places[0] ? " or " : "", line.place);
}

void find_settings(struct setup *setup)
{
	visit_stored(add_place, setup);
}

static void print_place(void *out, struct stored line)
{
	fprintf(out, "%s: %s %s\n", line.place, line.command, line.words);
}

void print_stored_settings(FILE *out)
{
	visit_stored(print_place, out);
}

static void add_doubt(struct host *host, const char *words, const char *place,
		      const struct setting *setting)
{
	struct doubt *doubt = &host->doubts[host->nr_doubts];

	if (host->nr_doubts == MAX_DOUBTS)
		return;
	host->nr_doubts++;
	snprintf(doubt->words, LINE_SIZE, "%.*s", WORD_SIZE, words);
	snprintf(doubt->place, LINE_SIZE, "%s", place);
	doubt->setting = setting;
}

static const struct setting *setting_named_by(const struct host *host, const char *word)
{
	char name[WORD_SIZE];

	word += *word == '"';
	snprintf(name, sizeof(name), "%.*s", (int)strcspn(word, "="), word);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return find_setting(host, name);
}

static bool is_switch(const struct setting *setting)
{
	return !strcmp(setting->value, "Y") || !strcmp(setting->value, "N");
}

static void examine_words(void *host, struct stored line)
{
	const char *word = strcmp(line.command, "options") ? NULL : next_word(&line.words);

	while (word && *word != '#') {
		const struct setting *setting = setting_named_by(host, word);
		const char *value = strchr(word, '='), *last = word;
		char words[LINE_SIZE] = "";
		bool doubtful;

		/* The kernel itself takes dyndbg and async_probe for any module. */
		if (setting)
			doubtful = value && is_switch(setting) && !is_switch_word(value + 1);
		else
			doubtful = strncmp(word, "dyndbg", 6) && strncmp(word, "async_probe", 11);

		append(words, sizeof(words), "%s", word);
		while ((word = next_word(&line.words)) &&
		       (*word == '=' || !strcmp(last, "=") || is_switch_word(word))) {
			append(words, sizeof(words), " %s", word);
			doubtful = true;
			last = word;
		}
		if (doubtful)
			add_doubt(host, words, line.place, setting);
	}
}

/* modprobe reads only files whose names end in .conf. */
static void examine_unread(void *host, struct stored line)
{
	if (!strcmp(line.command, "options"))
		add_doubt(host, line.words + strspn(line.words, BLANKS), line.place, NULL);
}

/* The lines about a load come before the one in which the module names its hook. */
struct log_search {
	struct host *host;
	bool load_has_ended;
};

static void examine_log_line(void *arg, const char *line)
{
	struct log_search *search = arg;
	const char *text = after_name(line);
	char word[WORD_SIZE];
	bool unknown, lax;

	if (!text)
		return;
	unknown = sscanf(text, ": unknown parameter '%79[^']", word) == 1;
	lax = strstr(text, " is in doubt, ") && sscanf(text, ": %79s", word) == 1;
	if (!unknown && !lax && strncmp(text, ": hook ", strlen(": hook ")))
		return;
	if (search->load_has_ended)
		search->host->nr_doubts = 0;
	search->load_has_ended = !unknown && !lax;
	if (unknown || lax)
		add_doubt(search->host, word, "at the module's load",
			  setting_named_by(search->host, word));
}

void read_settings(struct host *host)
{
	struct log_search search = { .host = host };
	glob_t found = { .gl_pathc = 0 };

	find_paths(&found, PARAMETERS "/*");
	for (size_t i = 0; i < found.gl_pathc && i < MAX_SETTINGS; i++) {
		struct setting *setting = &host->settings[host->nr_settings];

		snprintf(setting->name, sizeof(setting->name), "%s",
			 strrchr(found.gl_pathv[i], '/') + 1);
		if (!read_line(found.gl_pathv[i], setting->value, sizeof(setting->value)))
			host->nr_settings++;
	}
	globfree(&found);
	if (!host->nr_settings)
		return;

	visit_stored(examine_words, host);
	visit_files("xen[-_]msrshim", examine_unread, host);
	/* What was typed after modprobe shows only in the log. */
	if (!host->nr_doubts)
		visit_kernel_log(examine_log_line, &search);
}
