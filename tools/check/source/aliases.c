// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hide the names that people choose, which may be private: the names of configuration files, and
 * the suffixes of kernel releases. While a report is made, the code in read/ sees an alias for each
 * such name. When that code opens a path that contains an alias, the real file is opened.
 */
#include "internal.h"

/* An alias must sort on the same side of this name as the real name does. */
#define OUR_FILE	"xen-msrshim.conf"
/* File names that need no alias: well-known names, and the aliases in a replayed report. */
#define PUBLIC_FILE	"(xen[-_]msrshim|xen-acpi-processor)(\\.conf)?|xen\\.cfg|[#~][0-9]{4}" \
			"(\\.conf|\\.cfg)?"
/* The part of a kernel release that needs no alias: a version, and well-known suffixes. */
#define PUBLIC_RELEASE	"[0-9]+(\\.[0-9]+){1,2}([-._+~]+([0-9]{1,6}|amd64|x86_64|generic|default|" \
			"lts|virt|xen|rt|cloud|aws|lowlatency|qubes|bpo|unsigned|" \
			"(deb|fc|el|rc|lp|xs|xcpng|local)[0-9]*))*\\+?"

const char * const private_folders[] = {
	MODPROBE_FOLDERS, "/etc/default/grub.d", MODULES_LOAD_FOLDERS, NULL
};

struct name {
	char *real;
	char *alias;	/* NULL until the alias is first needed */
	struct name *next;
};

static struct name *files;
static struct name *releases;

static struct name *find_name(struct name *list, const char *real)
{
	for (struct name *name = list; name; name = name->next)
		if (!strcmp(name->real, real))
			return name;
	return NULL;
}

static struct name *add_name(struct name **list, const char *real)
{
	struct name *name = or_exit(malloc(sizeof(*name)));

	*name = (struct name) { .real = copy_text(real), .next = *list };
	*list = name;
	return name;
}

void note_file_names(char *listing)
{
	while (listing) {
		const char *line = strsep(&listing, "\n");

		if (!find_name(files, line))
			add_name(&files, line);
	}
}

static const char *public_suffix(const char *name)
{
	const char *suffix = strrchr(name, '.');

	if (suffix && (!strcmp(suffix, ".conf") || !strcmp(suffix, ".cfg")))
		return suffix;
	return "";
}

/*
 * modprobe reads the files of all its folders in the order of their names, so aliases must keep
 * that order. An alias is therefore the name's rank, like "#0002.conf". Its first character is "#"
 * or "~", which sort before and after every letter. plain_name() accepts neither character, so no
 * step sends the user to an alias, which is not a file that exists.
 */
const char *file_alias(const char *real)
{
	struct name *name = find_name(files, real);
	int public_length = known_length(PUBLIC_FILE, real);
	char prefix = strcmp(real, OUR_FILE) < 0 ? '#' : '~';
	int rank = 1;

	if (real[public_length] == '\0')
		return real;
	if (!name)
		return NULL;
	if (name->alias)
		return name->alias;

	for (const struct name *other = files; other; other = other->next)
		if (strcmp(other->real, real) < 0)
			rank++;
	name->alias = format_text("%c%04d%s", prefix, rank, public_suffix(real));
	return name->alias;
}

/* The alias keeps the version, so that the newest kernel is still the newest. */
const char *release_alias(const char *real)
{
	int length = known_length(PUBLIC_RELEASE, real);
	struct name *name = find_name(releases, real);
	static int count;

	if (real[length] == '\0')
		return real;
	if (name)
		return name->alias;

	name = add_name(&releases, real);
	count++;
	if (length)
		name->alias = format_text("%.*s-local%d", length, real, count);
	else
		name->alias = format_text("0.0-local%d", count);
	return name->alias;
}

/* Return the real name for @alias, or @alias itself if @list has no such alias. */
static const char *real_name(const struct name *list, const char *alias)
{
	for (; list; list = list->next)
		if (list->alias && !strcmp(list->alias, alias))
			return list->real;
	return alias;
}

char *resolve_aliases(const char *path)
{
	char *copy __free(text) = copy_text(path);
	struct text_buffer buffer;
	FILE *out = open_text(&buffer);
	char *rest = copy;

	while (rest) {
		const char *part = strsep(&rest, "/");

		part = real_name(files, part);
		part = real_name(releases, part);
		fputs(part, out);
		if (rest)
			fputc('/', out);
	}
	return close_text(&buffer);
}
